"""Whether background work will wake the agent again, so that a stop is not the end."""

from __future__ import annotations

from recipes._runtime import Event, state

# A command counts only if it is known to end. Any other may be a server.
_ENDING = r"(?:\b|py|vi)(?:tests?|r?spec|build|\w*lint|check|bench|install|tsc|mypy|tox|jest|sleep)"
_ENDLESS = r"\b(?:dev|serve|server|runserver|start|watch|watchAll|preview|while|infinity)\b"


def has_work(event: Event, request: float) -> bool:
    """A command that was started for an earlier prompt holds nothing back."""
    import re

    file = state.path(event.session, "background-commands.json")
    before = state.read(file) or {}
    keys = {
        state.key(task.command): task.command for task in event.background if task.kind == "shell"
    }
    requests = {key: before.get(key, request) for key in keys}
    state.write(file, requests)
    commands = [command for key, command in keys.items() if requests[key] == request]
    return any(task.kind not in ("shell", "monitor") for task in event.background) or any(
        re.search(rf"{_ENDING}(?![\w/])", command.rpartition("&&")[2])
        and not re.search(_ENDLESS, command)
        for command in commands
    )
