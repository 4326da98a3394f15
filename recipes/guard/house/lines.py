"""Finds the lines that a change adds."""

from __future__ import annotations

import os

from recipes._runtime.facts import File


def added_by(file: File) -> list[str]:
    """The whole lines that a file tool is about to add."""
    old = text_of(file.path)
    # An edit with no old text goes into a notebook's cell, not into the file's text.
    new = file.after(old) if all(edit[0] for edit in file.edits) else None
    return added_in_pieces(file) if new is None else added(old, new)


def added_in_pieces(file: File) -> list[str]:
    """What a call adds, as far as the call alone shows it."""
    pieces = [(old, new) for old, new, _ in file.edits] or [("", file.content or "")]
    return [line for old, new in pieces for line in added(old, new)]


def added(old: str, new: str) -> list[str]:
    from recipes._turn import texts

    return texts.added(old, new.removeprefix("\ufeff"))


def text_of(path: str) -> str:
    """Empty for a file that is missing, binary or too large."""
    from recipes._turn import marks, texts

    return texts.decoded(marks.content(os.path.realpath(path))) or ""
