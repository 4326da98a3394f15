"""Chooses an alert's channels, and serves the slow ones from a detached process."""

from __future__ import annotations

import json
import os
import sys
from typing import NamedTuple

from recipes._runtime import Event, Options, process, state
from recipes.notify import desktop, terminal
from recipes.notify.desktop import Alert

MAX_CHARACTERS = 200
TIMEOUT_SECONDS = 30
CHANNELS = ("desktop", "sound", "command", "webhook")
_START = (
    "import sys; sys.path.append(sys.argv[1]); from recipes.notify.delivery import main; main()"
)


class Job(NamedTuple):
    """An alert, its escape sequence, and for each of `CHANNELS` what to do, if anything."""

    alert: Alert
    sequence: str
    desktop: list[str]
    sound: str | bool
    command: list[str] | str
    webhook: str
    webhook_format: str
    webhook_token: str


def plan(event: Event, options: Options, kind: str, text: str) -> Job:
    project = _plain(os.path.basename(event.project))
    title = f"{event.agent_title}: {project}"
    alert = Alert(kind, project, title, _plain(text))
    # Only Claude Code prints a hook's escape sequence.
    choice = event.agent == "claude" and options["terminal"]
    is_shown = terminal.shows_alerts(choice)
    if choice in ("auto", True) and event.name == "Notification" and terminal.client_alerts(event):
        choice, is_shown = False, True
    on_desktop = not is_shown if options["desktop"] == "auto" else options["desktop"]
    url = options.get("webhook_url", True)
    return Job(
        alert,
        terminal.sequence(choice, alert),
        desktop.command(alert) if on_desktop else [],
        options["sound"],
        options.get("command", ""),
        os.environ.get("HOOKGEN_WEBHOOK_URL", "") if url is True else url or "",
        options["webhook_format"],
        options.get("webhook_token") or os.environ.get("HOOKGEN_WEBHOOK_TOKEN", ""),
    )


def start(event: Event, job: Job) -> str:
    """Hand the alert over. Returns what the user has not yet heard about an earlier one."""
    failures_file = state.path(event.session, "alert-failures.json")
    failures = state.read(failures_file) or {}
    if any(getattr(job, channel) for channel in CHANNELS):
        child = [sys.executable, "-I", "-S", "-c", _START, event.folder, failures_file]
        process.detach(child, json.dumps(job).encode())
    # The client drops the messages of some events, so each event has one try.
    return "\n".join(
        f"hookgen: an alert did not reach your {channel}: {cause}. To try it, run: hookgen notify"
        for channel, cause in failures.items()
        if state.first_time(event.session, f"{event.name} {channel} {cause}")
    )


def main() -> None:
    alert, *channels = json.load(sys.stdin.buffer)
    results = send(Job(Alert(*alert), *channels))
    # The desktop is tried unasked, even where nobody is logged in to one.
    results.pop("desktop", None)
    if failures := {channel: cause for channel, cause in results.items() if cause}:
        state.write(sys.argv[2], failures)


def send(job: Job) -> dict[str, str]:
    """Serve the channels side by side. Returns why each failed, or an empty string."""
    from concurrent.futures import ThreadPoolExecutor

    channels = [channel for channel in CHANNELS if getattr(job, channel)]
    with ThreadPoolExecutor() as pool:
        return dict(zip(channels, pool.map(lambda channel: _send_to(channel, job), channels)))


def _send_to(channel: str, job: Job) -> str:
    alert = job.alert._asdict()
    if channel == "webhook":
        from recipes.notify import webhook

        return webhook.post(
            job.webhook.strip(), job.webhook_format, job.webhook_token.strip(), job.alert
        )
    command = desktop.player(job.sound) if channel == "sound" else getattr(job, channel)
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
    """One short line with no control characters, which could end an escape sequence early."""
    printable = "".join(c if c.isprintable() else " " for c in text[: 4 * MAX_CHARACTERS])
    return " ".join(printable.split())[:MAX_CHARACTERS]
