"""The nested CLAUDE.md files and path-scoped rules that a conversation has loaded.

The client loads one when the agent works on a file that it covers, and a compaction drops it.
"""

from __future__ import annotations

import json

from recipes._runtime import Event, log, state

MAX_FILES = 12


def remember(event: Event) -> None:
    if event.loaded_file and not event.subagent:
        # Several load at once, so each is a line of its own.
        log.append(_file(event), {"path": event.loaded_file})


def latest(event: Event) -> list[str]:
    """Newest first."""
    try:
        with open(_file(event), "rb") as lines:
            paths = [json.loads(line)["path"] for line in lines]
    except (OSError, ValueError):
        return []
    return list(dict.fromkeys(reversed(paths)))[:MAX_FILES]


def _file(event: Event) -> str:
    return state.path(event.session, "instructions.jsonl")
