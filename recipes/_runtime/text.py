"""How much text an agent takes from a hook."""

from __future__ import annotations

# Claude Code replaces a longer text by a short preview.
MAX_CHARACTERS = 10_000
_CUT = "\n[cut to fit]"


def length(text: str) -> int:
    """A text's length as agents count it, in UTF-16 units: an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def cut(text: str, room: int = MAX_CHARACTERS - 1) -> str:
    """The text, or as much of its start as fits."""
    if text.isascii() and len(text) <= room:
        return text
    units = text.encode("utf-16-le", "replace")
    if len(units) // 2 <= room:
        return units.decode("utf-16-le")
    return units[: 2 * max(room - len(_CUT), 0)].decode("utf-16-le", "ignore") + _CUT
