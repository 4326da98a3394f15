"""Tells from a file's lines whether an edit was made, when the edit's end never came.

The user may have refused the edit, and then changed the file by hand.
"""

from __future__ import annotations

from recipes._runtime import File, state, text

MAX_BYTES = 1_000_000
MAX_LINES = 50


def new_lines(file: File) -> list[str]:
    """Return a hash of each line that the edit would add. Empty if none, or if that is unknown."""
    old = text.read_or_empty(file.path, MAX_BYTES)
    existing = set(_lines(old))
    added = [line for line in _lines(file.after(old) or "") if line not in existing]
    return [state.key(line) for line in added[:MAX_LINES]]


def was_refused(file: str, hashes: list[str]) -> bool:
    """Whether the file has none of the lines that `new_lines` found before the edit."""
    lines = _lines(text.read_or_empty(file, MAX_BYTES))
    return bool(hashes) and set(hashes).isdisjoint(map(state.key, lines))


def _lines(content: str) -> list[str]:
    """Drop all spaces, since the agent or another hook's formatter may change those."""
    lines = ["".join(line.split()) for line in content.splitlines()]
    return [line for line in lines if line]
