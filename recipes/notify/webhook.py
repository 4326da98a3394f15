"""Posts an alert to the address that the user gave."""

from __future__ import annotations

import base64
import json
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from recipes.notify.desktop import escaped

TIMEOUT_SECONDS = 15


def post(url: str, shape: str, alert: dict[str, str]) -> str:
    """Why the post failed, or an empty string. The address is a secret, and is never repeated."""
    try:
        if urlsplit(url).scheme not in ("http", "https"):
            return "its address does not start with http:// or https://"
        body, headers = _request(url, shape, alert)
        urlopen(Request(url, body, {"User-Agent": "hookgen", **headers}), timeout=TIMEOUT_SECONDS)
    except HTTPError as error:
        return f"the server answered {error.code}"
    except OSError as error:
        return str(getattr(error, "reason", error))
    except (ValueError, HTTPException):
        return "its address or the server's answer is malformed"
    return ""


def _request(url: str, shape: str, alert: dict[str, str]) -> tuple[bytes, dict[str, str]]:
    host = urlsplit(url).hostname or ""
    if shape == "ntfy" or (shape == "auto" and "ntfy" in host):
        title = alert["title"]
        if not title.isascii():
            title = f"=?UTF-8?B?{base64.b64encode(title.encode()).decode()}?="
        headers = {"Title": title, "Content-Type": "text/plain; charset=utf-8"}
        return alert["message"].encode(), headers
    if shape == "slack" or (shape == "auto" and host.endswith(".slack.com")):
        # Unescaped, `<!channel>` in a message would ping everyone.
        alert = {"text": escaped(f"{alert['title']}: {alert['message']}")}
    return json.dumps(alert).encode(), {"Content-Type": "application/json"}
