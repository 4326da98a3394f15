"""Posts an alert to the address that the user gave."""

from __future__ import annotations

import base64
import html
import json
import re
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from recipes.notify.display import Alert

TIMEOUT_SECONDS = 15
_HOSTS = {
    "ntfy": r"ntfy",
    "slack": r"\.slack\.com$",
    "discord": r"(?:^|\.)discord(?:app)?\.com$",
    "telegram": r"^api\.telegram\.org$",
    "teams": r"\.(?:webhook\.office|logic\.azure|api\.powerplatform)\.com$",
}


class _NoRedirects(HTTPRedirectHandler):
    """urllib would follow a redirect with a GET that has no body, and call that a success."""

    def redirect_request(self, *arguments: object) -> None:
        return None


def post(url: str, shape: str, token: str, alert: Alert) -> str:
    """Return why the post failed, or an empty string. The reason never quotes the address."""
    try:
        address = urlsplit(url)
        if address.scheme not in ("http", "https"):
            return "its address does not start with http:// or https://"
        shape = shape_of(url) if shape == "auto" else shape
        chat = parse_qs(address.query).get("chat_id", [""])[0]
        if shape == "telegram" and not chat:
            return "its address must end in /sendMessage?chat_id=YOUR_CHAT"
        body, headers = _ntfy(alert) if shape == "ntfy" else _json(shape, alert, chat)
        headers.update({"User-Agent": "hookgen", **_authorization(address, shape, token)})
        without_login = address._replace(netloc=address.netloc.rpartition("@")[2]).geturl()
        request = Request(without_login, body, headers)
        build_opener(_NoRedirects).open(request, timeout=TIMEOUT_SECONDS).close()
    except HTTPError as error:
        moved = ", so give the address that it redirects to" if error.code < 400 else ""
        return f"the server answered {error.code}{moved}"
    except OSError as error:
        return str(getattr(error, "reason", error))
    except (ValueError, HTTPException):
        return "its address, its token or the server's answer is malformed"
    return ""


def _authorization(address: SplitResult, shape: str, token: str) -> dict[str, str]:
    if address.username is not None:
        login = unquote(f"{address.username}:{address.password or ''}")
        return {"Authorization": f"Basic {base64.b64encode(login.encode()).decode()}"}
    # A Teams workflow that anyone may call has a signed address, and refuses a token.
    is_signed = shape == "teams" and "sig" in parse_qs(address.query)
    return {"Authorization": f"Bearer {token}"} if token and not is_signed else {}


def shape_of(url: str) -> str:
    host = urlsplit(url).hostname or ""
    return next((shape for shape, sign in _HOSTS.items() if re.search(sign, host)), "json")


def _ntfy(alert: Alert) -> tuple[bytes, dict[str, str]]:
    title = alert.title
    if not title.isascii():
        title = f"=?UTF-8?B?{base64.b64encode(title.encode()).decode()}?="
    return alert.message.encode(), {"Title": title, "Content-Type": "text/plain; charset=utf-8"}


def _json(shape: str, alert: Alert, chat: str) -> tuple[bytes, dict[str, str]]:
    """Build the service's JSON, so that the text is not read as markup or as @everyone."""
    text = f"{alert.title}: {alert.message}"
    card = {
        "type": "AdaptiveCard",
        "version": "1.2",
        "body": [{"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": text}]}],
    }
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
    bodies: dict[str, object] = {
        "slack": {"text": html.escape(text, quote=False)},
        "discord": {
            "content": re.sub(r"[\\*_~`|<\[]", r"\\\g<0>", text),
            "allowed_mentions": {"parse": []},
        },
        "telegram": {"chat_id": chat, "text": text},
        # A Power Automate flow has the same hosts as Teams, and may expect the plain fields.
        "teams": {**alert._asdict(), "type": "message", "attachments": [attachment]},
        "json": alert._asdict(),
    }
    return json.dumps(bodies[shape]).encode(), {"Content-Type": "application/json"}
