"""Chooses an alert's channels, and serves the slow ones from a detached process."""

from __future__ import annotations

import json
import os
import sys
from typing import NamedTuple

from recipes._runtime import Event, Options, process, state
from recipes.notify import display
from recipes.notify.display import Alert

MAX_CHARACTERS = 200
TIMEOUT_SECONDS = 30
CHANNELS = ("desktop", "sound", "command", "webhook")
_START = (
    "import sys; sys.path.append(sys.argv[1]); from recipes.notify.delivery import main; main()"
)


class Job(NamedTuple):
    """channels: the command of each that is in use, or the webhook's address, format and token."""

    alert: Alert
    sequence: str
    channels: dict[str, list[str] | str]


def plan(event: Event, options: Options, kind: str, text: str) -> Job:
    project = _plain(os.path.basename(event.project))
    alert = Alert(kind, project, f"{event.agent_title}: {project}", _plain(text))
    sequence, is_shown = display.in_terminal(event, options["terminal"], alert)
    channels: dict[str, list[str] | str] = {}
    on_desktop = not is_shown if options["desktop"] == "auto" else options["desktop"]
    if on_desktop and (command := display.desktop_command(alert)):
        channels["desktop"] = command
    if options["sound"]:
        channels["sound"] = display.player(options["sound"])
    if options.get("command"):
        channels["command"] = options["command"]
    url = options.get("webhook_url", True)
    if url := os.environ.get("HOOKGEN_WEBHOOK_URL") if url is True else url:
        token = options.get("webhook_token") or os.environ.get("HOOKGEN_WEBHOOK_TOKEN", "")
        channels["webhook"] = [url.strip(), options["webhook_format"], token.strip()]
    return Job(alert, sequence, channels)


def start(event: Event, job: Job) -> str:
    """Send the alert from a detached process. Returns the failures of earlier alerts, once."""
    failures_file = state.path(event.session, "alert-failures.json")
    failures = state.read(failures_file) or {}
    if job.channels:
        child = [sys.executable, "-I", "-S", "-c", _START, event.folder, failures_file]
        process.detach(child, json.dumps(job).encode())
    # The client drops the messages of some events, so each kind of event reports a failure once.
    return "\n".join(
        f"hookgen: an alert did not reach your {channel}: {cause}. To try it, run: hookgen notify"
        for channel, cause in failures.items()
        if state.first_time(event.session, f"{event.name} {channel} {cause}")
    )


def main() -> None:
    alert, sequence, channels = json.load(sys.stdin.buffer)
    results = send(Job(Alert(*alert), sequence, channels))
    # The desktop is tried unasked, even where nobody is logged in to one.
    results.pop("desktop", None)
    if failures := {channel: cause for channel, cause in results.items() if cause}:
        state.write(sys.argv[2], failures)


def send(job: Job) -> dict[str, str]:
    """Serve the channels side by side. Returns why each failed, or an empty string."""
    from concurrent.futures import ThreadPoolExecutor

    from recipes.notify import webhook

    def serve(channel: str) -> str:
        if channel == "webhook":
            url, shape, token = list(job.channels[channel])
            return webhook.post(url, shape, token, job.alert)
        return _run(job.channels[channel], job.alert._asdict())

    with ThreadPoolExecutor() as pool:
        return dict(zip(job.channels, pool.map(serve, job.channels)))


def _run(command: list[str] | str, alert: dict[str, str]) -> str:
    if not command:
        return "no program that plays sounds is installed"
    variables = {f"HOOKGEN_{name.upper()}": text for name, text in alert.items()}
    # Not in the project, whose files must not stand in for the user's programs.
    home = os.path.expanduser("~")
    done = process.run(
        command, home, TIMEOUT_SECONDS, stdin=json.dumps(alert).encode(), env=variables
    )
    if done.status is None:
        return f"it was ended after {TIMEOUT_SECONDS} seconds"
    return f"its program exited with status {done.status}" if done.status else ""


def _plain(text: str) -> str:
    """Return one short line without control characters, which could end an escape sequence."""
    printable = "".join(c if c.isprintable() else " " for c in text[: 4 * MAX_CHARACTERS])
    return " ".join(printable.split())[:MAX_CHARACTERS]
