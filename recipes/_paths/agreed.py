"""The paths that the user let Claude change in a conversation, by saying yes when the guard asked.

No event reports the answer. It was yes if the call's end arrives, with the id of the question.
"""

from __future__ import annotations

import os

from recipes._runtime import Event, state, worktree


def note_question(event: Event, paths: list[str]) -> None:
    if paths and event.call_id:
        state.write(_file(event, "asked", event.call_id), paths)


def note_end_of_call(event: Event) -> None:
    for path in state.read(_file(event, "asked", event.call_id)) or ():
        state.write(_file(event, "agreed", path), True)


def has(event: Event, path: str) -> bool:
    """Whether the user said yes to this absolute path."""
    return bool(event.session) and os.path.exists(_file(event, "agreed", path))


def covers(event: Event, path: str) -> bool:
    """Whether the user said yes to this path or to a folder that holds it."""
    return any(has(event, place) for place in worktree.parents(os.path.realpath(path)))


def _file(event: Event, kind: str, subject: str) -> str:
    return state.path(event.session, f"{kind}-{state.key(subject)}")
