"""Whether background work will wake the agent again, so that a stop is not the end."""

from __future__ import annotations

import re

from recipes._runtime import Event, state

# A command counts only if it is known to end. Any other may be a server.
_ENDING = r"(?:\b|py|vi)(?:tests?|r?spec|build|\w*lint|check|bench|install|tsc|mypy|tox|jest|sleep)"
_ENDLESS = r"\b(?:dev|serve|server|runserver|start|watch|watchAll|preview|while|infinity)\b"


def has_work(event: Event, request: float) -> bool:
    """A command that was started for an earlier prompt holds nothing back."""
    file = state.path(event.session, "background-commands.json")
    before = state.read(file) or {}
    requests = {task.id: before.get(task.id, request) for task in event.background}
    state.write(file, requests)
    for task in event.background:
        if task.kind not in ("shell", "monitor"):
            return True
        if task.kind == "shell" and requests[task.id] == request and _ends(task.command):
            return True
    return False


def _ends(command: str) -> bool:
    last = command.rpartition("&&")[2]
    return bool(re.search(rf"{_ENDING}(?![\w/])", last)) and not re.search(_ENDLESS, command)
