"""What format remembers within a conversation. Edits run in parallel, so each has its own file."""

from __future__ import annotations

import os

from recipes._runtime import Event, state
from recipes._turn import marks

_WAITING = "format-waiting-"


def settle(event: Event, file: str) -> None:
    """Note that the file has been dealt with, so that Stop does not run its formatter again."""
    state.write(_record(event, "format-settled-", file), marks.status(file)[0])


def is_settled(event: Event, file: str) -> bool:
    return bool(state.read(_record(event, "format-settled-", file)) == marks.status(file)[0])


def wait_for_stop(event: Event, file: str) -> None:
    state.write(_record(event, _WAITING, file), [file, marks.status(file)[0]])


def take_waiting(event: Event) -> list[str]:
    """The files that edits left for Stop, where nobody has written to them since."""
    folder = state.path(event.session, "")
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    files = []
    for record in (folder + name for name in names if name.startswith(_WAITING)):
        file, status = state.read(record) or ("", "")
        state.remove(record)
        if status == marks.status(file)[0]:
            files.append(file)
    return files


def claudes(event: Event) -> dict[str, marks.Mark]:
    """Files whose uncommitted work is all from earlier turns, and none of it the user's."""
    return state.read(state.path(event.session, "format-claudes")) or {}


def keep_as_claudes(event: Event, files: list[str]) -> None:
    kept = {**claudes(event), **marks.of_files("", files[: marks.MAX_READ_FILES])}
    state.write(state.path(event.session, "format-claudes"), kept)


def forget_what_the_user_changed(event: Event) -> None:
    known = claudes(event)
    kept = {file: mark for file, mark in known.items() if marks.holds(file, mark)}
    if kept != known:
        state.write(state.path(event.session, "format-claudes"), kept)


def _record(event: Event, kind: str, file: str) -> str:
    return state.path(event.session, kind + state.key(file))
