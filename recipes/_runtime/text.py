"""Reads text, fits it to an agent or a terminal, and finds merge conflict markers in it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from itertools import groupby

# Claude Code replaces a longer text by a short preview.
MAX_CHARACTERS = 10_000
MAX_LISTED = 10
MAX_LINE = 400
CUT = "\n[cut to fit]"
_ESCAPES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])"
_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f]"
_LIBRARY_FRAME = r"\s+at .*(?:node_modules|node:internal)"


def decode(data: bytes) -> str:
    """Return a user's bytes as text, without a byte-order mark."""
    return data.decode("utf-8-sig", "replace")


def read(path: str, limit: int = -1) -> str:
    """Return a user's file as text, or its first `limit` bytes. Raises OSError."""
    with open(path, "rb") as file:
        return decode(file.read(limit))


def read_or_empty(path: str, limit: int = -1) -> str:
    return decode(bytes_or_empty(path, limit))


def bytes_or_empty(path: str, limit: int = -1) -> bytes:
    """Return b"" for all but a readable regular file. Opening a named pipe would hang."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return b""
    with open(path, "rb") as file:
        return file.read(limit)


def plain(printed: bytes) -> str:
    """Return a tool's output as a terminal shows it, without colour, repeats or overlong lines."""
    lines = []
    for raw in re.sub(_ESCAPES, "", printed.decode("utf-8", "replace")).split("\n"):
        line = re.sub(_CONTROLS, "", raw.rstrip().rpartition("\r")[2])
        if len(line) > MAX_LINE:
            line = f"{line[: MAX_LINE // 2]} ... {line[-MAX_LINE // 2 :]}"
        if not re.match(_LIBRARY_FRAME, line):
            lines.append(line)
    return "\n".join(line for line, _ in groupby(lines)).strip("\n")


def length(text: str) -> int:
    """Return a text's length as agents count it, in UTF-16 units: an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def byte_length(text: str) -> int:
    """Return a text's length as Codex counts it."""
    return len(text.encode("utf-8", "replace"))


def cut(text: str, room: int = MAX_CHARACTERS - 1, measure: Callable[[str], int] = length) -> str:
    """Return the text, or as much of its start as fits. Half a surrogate pair becomes `?`.

    A cut comes at the end of a line, unless that would lose much of the text.
    """
    text = text.encode("utf-8", "replace").decode()
    if measure(text) <= room:
        return text
    start = text[: max(room, 0)]
    while start and (excess := measure(start + CUT) - room) > 0:
        # No character counts for more than four.
        start = start[: -max(excess // 4, 1)]
    lines = start.rpartition("\n")[0]
    loses_little = len(start) - len(lines) < min(len(lines), MAX_LINE)
    return (lines if loses_little else start) + CUT


def printable(text: str, keep: str = "") -> str:
    """Return the text with its control characters escaped, but for those in `keep`."""
    shown = (char if char.isprintable() or char in keep else ascii(char)[1:-1] for char in text)
    return "".join(shown)


def listed(names: list[str], limit: int = MAX_LISTED) -> str:
    """Return the first names, and how many more there are."""
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return printable(", ".join(names[:limit])) + more


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def has_conflict_markers(content: bytes) -> bool:
    """Look for either marker, since a half-resolved conflict may have only one left."""
    return any(b"\n" + sign * 7 in b"\n" + content for sign in (b"<", b">"))
