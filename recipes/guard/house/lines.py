"""Finds the lines that a change adds."""

from __future__ import annotations

import os
from collections import Counter

from recipes._runtime import text
from recipes._runtime.terms import File

MAX_BYTES = 2_000_000


def added(old: str, new: str) -> list[str]:
    """Return the lines that `new` has more of than `old`. A moved or indented line is not new."""
    left = Counter(line.strip() for line in old.splitlines())
    found = []
    for line in new.splitlines():
        left[line.strip()] -= 1
        if left[line.strip()] < 0:
            found.append(line)
    return found


def added_by(file: File) -> list[str]:
    """Return the whole lines that a file tool is about to add."""
    old = text_of(file.path)
    # An edit with no old text goes into a notebook's cell, not into the file's text.
    new = file.after(old) if all(edit[0] for edit in file.edits) else None
    if new is not None:
        return added(old, text.decode(new.encode(errors="replace")))
    return [line for before, after, _ in file.edits for line in added(before, after)]


def text_of(path: str) -> str:
    """Return a file's text, or nothing if it is missing, binary or too large."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return ""
    with open(path, "rb") as file:
        return decoded(file.read(MAX_BYTES + 1))


def decoded(content: bytes) -> str:
    return "" if b"\0" in content or len(content) > MAX_BYTES else text.decode(content)
