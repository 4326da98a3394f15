"""Tells the user that the agent needs them, has finished a long turn, or has failed."""

from __future__ import annotations

import re
import time

from recipes._journal import Journal
from recipes._runtime import Decision, Event, Options, state

# Delay `finished` only for a background command that is known to end. Any other may be a server.
_ENDING = r"(?:\b|py|vi)(?:tests?|r?spec|build|\w*lint|check|bench|install|tsc|mypy|tox|jest|sleep)"
_ENDLESS = r"\b(?:dev|serve|server|runserver|start|watch|watchAll|preview|while|infinity)\b"


def run(event: Event, options: Options) -> Decision | None:
    if event.name == "Interrupt":
        # Esc ends the request with no Stop. A later wake-up must not announce it as finished.
        state.write(_file(event, "request"), _requested(event))
        return None
    if event.name == "Stop":
        kind, text = _finished(event, options)
    elif event.name == "StopFailure":
        kind, text = "failed", f"Stopped by an API error: {event.error or 'unknown'}"
    else:
        kind, text = _waiting(event)
    if not kind or not options[kind]:
        return None
    from recipes.notify import delivery

    if kind in ("finished", "failed"):
        state.write(_file(event, "turn"), event.turn)
    if kind == "finished":
        state.write(_file(event, "request"), _requested(event))
    job = delivery.plan(event, options, kind, text)
    return Decision(rule=kind, terminal=job.sequence, message=delivery.start(event, job))


def _waiting(event: Event) -> tuple[str, str]:
    """Return the alert's kind and text. There is no `idle` after `finished` or `failed`."""
    text = event.message or f"{event.agent_title} needs you"
    if not event.is_idle:
        return "permission", text
    was_told = event.turn and state.read(_file(event, "turn")) == event.turn
    return ("" if was_told else "idle"), text


def _finished(event: Event, options: Options) -> tuple[str, str]:
    """Return the alert's kind and text. Time counts from the user's prompt, across wake-ups."""
    request = _requested(event)
    # At Stop, a block and any context both send the agent back to work.
    if event.so_far.verdict or event.so_far.context or request is None:
        return "", ""
    seconds = max(time.time() - request, 0)
    if seconds < options["min_seconds"] or state.read(_file(event, "request")) == request:
        return "", ""
    if event.background and _will_wake_agent(event, request):
        return "", ""
    minutes, rest = divmod(round(seconds), 60)
    duration = f"{minutes} min {rest} s" if minutes else f"{rest} s"
    return "finished", f"Finished after {duration}"


def _will_wake_agent(event: Event, request: float) -> bool:
    """Return True if background work will end. A command from an earlier prompt does not count."""
    file = state.path(event.session, "background-commands.json")
    before = state.read(file) or {}
    requests = {task.id: before.get(task.id, request) for task in event.background}
    state.write(file, requests)
    for task in event.background:
        if task.kind not in ("shell", "monitor"):
            return True
        last = task.command.rpartition("&&")[2]
        ends = re.search(rf"{_ENDING}(?![\w/])", last) and not re.search(_ENDLESS, task.command)
        if task.kind == "shell" and requests[task.id] == request and ends:
            return True
    return False


def _requested(event: Event) -> float | None:
    turn = event.shared(Journal).turn
    return turn.requested if turn else None


def _file(event: Event, what: str) -> str:
    """Return the file that names the last turn or request that needs no further alert."""
    return state.path(event.session, f"alerted-{what}.json")
