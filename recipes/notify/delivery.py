"""Chooses an alert's channels, and sends to the slow ones from a detached process."""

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


class Webhook(NamedTuple):
    url: str
    shape: str
    token: str


class Job(NamedTuple):
    """`sequence` is for the terminal. `programs` has the command of each other local channel."""

    alert: Alert
    sequence: str
    programs: dict[str, list[str] | str]
    webhook: Webhook | None


def plan(event: Event, options: Options, kind: str, text: str) -> Job:
    project = _plain(os.path.basename(event.project))
    alert = Alert(kind, project, f"{event.agent_title}: {project}", _plain(text))
    sequence, is_shown = display.in_terminal(event, options["terminal"], alert)
    programs: dict[str, list[str] | str] = {}
    on_desktop = not is_shown if options["desktop"] == "auto" else options["desktop"]
    if on_desktop and (command := display.desktop_command(alert)):
        programs["desktop"] = command
    if options["sound"]:
        programs["sound"] = display.player(options["sound"])
    if options.get("command"):
        programs["command"] = options["command"]
    return Job(alert, sequence, programs, _webhook(options))


def _webhook(options: Options) -> Webhook | None:
    url = options.get("webhook_url", True)
    if url is True:
        url = os.environ.get("HOOKGEN_WEBHOOK_URL")
    token = options.get("webhook_token") or os.environ.get("HOOKGEN_WEBHOOK_TOKEN", "")
    return Webhook(url.strip(), options["webhook_format"], token.strip()) if url else None


def start(event: Event, job: Job) -> str:
    """Send the alert from a detached process. Returns the failures of earlier alerts, once."""
    failures_file = state.path(event.session, "alert-failures.json")
    failures = state.read(failures_file) or {}
    if job.programs or job.webhook:
        child = [sys.executable, "-I", "-S", "-c", _START, event.folder, failures_file]
        process.detach(child, json.dumps(job).encode())
    # The client drops the messages of some events, so each kind of event reports a failure once.
    return "\n".join(
        f"hookgen: an alert did not reach your {channel}: {cause}. To try it, run: hookgen notify"
        for channel, cause in failures.items()
        if state.first_time(event.session, f"{event.name} {channel} {cause}")
    )


def main() -> None:
    alert, sequence, programs, target = json.load(sys.stdin.buffer)
    results = send(Job(Alert(*alert), sequence, programs, Webhook(*target) if target else None))
    # The desktop is tried by default, even on a server, so its failure is not worth a warning.
    results.pop("desktop", None)
    if failures := {channel: cause for channel, cause in results.items() if cause}:
        state.write(sys.argv[2], failures)


def send(job: Job) -> dict[str, str]:
    """Send to all channels at once. Returns, for each, why it failed or an empty string."""
    from concurrent.futures import ThreadPoolExecutor

    from recipes.notify import webhook

    with ThreadPoolExecutor() as pool:
        sent = {name: pool.submit(_run, line, job.alert) for name, line in job.programs.items()}
        if job.webhook:
            sent["webhook"] = pool.submit(webhook.post, *job.webhook, job.alert)
    return {channel: future.result() for channel, future in sent.items()}


def _run(command: list[str] | str, alert: Alert) -> str:
    if not command:
        return "no program that plays sounds is installed"
    fields = alert._asdict()
    variables = {f"HOOKGEN_{name.upper()}": text for name, text in fields.items()}
    # Run at home. In the project, a repository's file could be started in place of a program.
    home = os.path.expanduser("~")
    done = process.run(
        command, home, TIMEOUT_SECONDS, stdin=json.dumps(fields).encode(), env=variables
    )
    if done.status is None:
        return f"it was ended after {TIMEOUT_SECONDS} seconds"
    return f"its program exited with status {done.status}" if done.status else ""


def _plain(text: str) -> str:
    """Return one short line without control characters, which could end an escape sequence."""
    printable = "".join(c if c.isprintable() else " " for c in text[: 4 * MAX_CHARACTERS])
    return " ".join(printable.split())[:MAX_CHARACTERS]
