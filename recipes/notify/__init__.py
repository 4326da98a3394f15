"""Tells the user that Claude needs them, or has finished a long turn."""

from __future__ import annotations

import os

from recipes import _turn
from recipes._runtime import Decision, Event, Options, state

MAX_CHARACTERS = 200


def run(event: Event, options: Options) -> Decision | None:
    kind, text = _finished(event, options) if event.name == "Stop" else _waiting(event)
    if not kind or not options.get(kind, True):
        return None
    from recipes.notify import delivery, terminal

    if kind == "finished":
        state.write(state.path(event.session, "alerted.json"), event.payload.get("prompt_id"))
    project = plain(os.path.basename(event.project))
    alert = {
        "kind": kind,
        "project": project,
        "title": f"Claude Code: {project}",
        "message": plain(text),
    }
    choice = options.get("terminal", "auto")
    desktop = options.get("desktop", "auto")
    if desktop == "auto":
        desktop = not terminal.shows_alerts(choice)
    problem = delivery.start(event, alert, options, on_desktop=desktop)
    return Decision(rule=kind, terminal=terminal.sequence(choice, alert), message=problem)


def plain(text: str) -> str:
    """One short line with no control characters, which could end an escape sequence early."""
    printable = "".join(c if c.isprintable() else " " for c in text[: 4 * MAX_CHARACTERS])
    return " ".join(printable.split())[:MAX_CHARACTERS]


def _waiting(event: Event) -> tuple[str, str]:
    text = event.payload.get("message") or "Claude needs you"
    if event.payload.get("notification_type") != "idle_prompt":
        return "permission", text
    alerted = state.read(state.path(event.session, "alerted.json"))
    return ("" if alerted and alerted == event.payload.get("prompt_id") else "idle"), text


def _finished(event: Event, options: Options) -> tuple[str, str]:
    # At Stop, a block and any context both send Claude back to work.
    if event.so_far.verdict or event.so_far.context:
        return "", ""
    seconds = _turn.seconds(event)
    if seconds is None or seconds < options.get("min_seconds", 30):
        return "", ""
    minutes, rest = divmod(round(seconds), 60)
    return "finished", f"Finished after {f'{minutes} min ' if minutes else ''}{rest} s"
