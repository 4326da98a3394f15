"""Writes to a source file, but never over text that was not read: the user may save at any time."""

from __future__ import annotations

import os

from recipes._runtime import state


def replace(path: str, old: bytes | None, new: bytes) -> bool:
    """Write `new` if the file still holds `old` or, for None, is still gone.

    Writing in place keeps the file's links, owner and mode. On a full disk `old` stays.
    """
    try:
        with open(path, "x+b" if old is None else "r+b", buffering=0) as file:
            kept = old = old or b""
            if file.read() != old:
                return False
            try:
                file.seek(0)
                if file.write(new) == len(new):
                    kept = new
            finally:
                if kept != new:
                    file.seek(0)
                    file.write(old)
                file.truncate(len(kept))
    except (FileNotFoundError, FileExistsError, PermissionError):
        return False
    return kept == new


def keep_copy(session: str, path: str, content: bytes) -> str:
    """Store a text that cannot be put back, and return where. Empty on a full disk."""
    name = state.key(path, content.decode("latin-1"))
    copy = state.path(session, f"format-copy-{name}{os.path.splitext(path)[1]}")
    try:
        with open(state.open_private(copy, os.O_TRUNC), "wb") as file:
            file.write(content)
    except OSError:
        return ""
    return copy
