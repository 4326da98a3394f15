"""Sends to the desktop and the webhook from a detached process, so neither holds Claude up."""

from __future__ import annotations

import json
import os
import sys
import threading

from recipes._runtime import Event, Options, process, state
from recipes.notify import desktop

_START = (
    "import sys; sys.path.append(sys.argv[1]); from recipes.notify.delivery import main; main()"
)
_LOCAL_CONFIG = os.path.join(".claude", "hookgen.local.json")


def start(event: Event, alert: dict[str, str], options: Options, *, on_desktop: bool) -> str:
    """Hand the alert over. Returns what the user has not yet heard about a failed webhook."""
    failure_file = state.path(event.session, "webhook-failure.json")
    failure = state.read(failure_file)
    url = options.get("webhook_url", True)
    if url is True:
        url = os.environ.get("HOOKGEN_WEBHOOK_URL", "")
    elif url and process.git(event.project, "ls-files", "--", _LOCAL_CONFIG):
        url, failure = "", f"git tracks {_LOCAL_CONFIG}. Run: git rm --cached {_LOCAL_CONFIG}"
    on_desktop = on_desktop and desktop.command(alert) is not None
    if url or on_desktop:
        job = {
            "alert": alert,
            "desktop": on_desktop,
            "url": url,
            "shape": options.get("webhook_format", "auto"),
            "failure_file": failure_file,
        }
        child = [sys.executable, "-I", "-S", "-c", _START, event.folder]
        process.detach(child, json.dumps(job).encode())
    if failure and state.first_time(event.session, f"webhook {failure}"):
        return f"hookgen: an alert did not reach your webhook: {failure}"
    return ""


def main() -> None:
    job = json.load(sys.stdin.buffer)
    if job["desktop"] and (shown := desktop.command(job["alert"])):
        arguments, stdin = shown
        where = os.path.abspath(os.sep)
        threading.Thread(target=lambda: process.run(arguments, where, 30, stdin=stdin)).start()
    if job["url"]:
        from recipes.notify import webhook

        if failure := webhook.post(job["url"].strip(), job["shape"], job["alert"]):
            state.write(job["failure_file"], failure)
