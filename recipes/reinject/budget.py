"""Fits sections of text into the client's limit on context."""

from __future__ import annotations

from collections.abc import Callable

_CUT = "[The rest of this part is cut to fit.]"
_FLOOR = 100


def fit(sections: list[tuple[str, str]], limit: int, length: Callable[[str], int]) -> str:
    """Join (title, body) pairs, most important first, cutting from the end and saying so."""
    sections = [(title, body) for title, body in sections if body]
    whole = "\n\n".join(f"{title}:\n{body}" for title, body in sections)
    if length(whole) <= limit:
        return whole
    # Every part keeps its title and its first line or so.
    room = limit - sum(length(f"{title}:\n\n{_CUT}\n\n") for title, _ in sections)
    room -= sum(min(length(body), _FLOOR) for _, body in sections)
    parts = []
    for title, body in sections:
        room += min(length(body), _FLOOR)
        kept = _start(body, room, length)
        room -= length(kept)
        parts.append(f"{title}:\n{body}" if kept == body else f"{title}:\n{kept}\n{_CUT}")
    return "\n\n".join(parts)


def _start(text: str, room: int, length: Callable[[str], int]) -> str:
    """The longest start that fits, ending at a line's end unless that loses most of it."""
    if length(text) <= room:
        return text
    start = text[: max(room, 0)]
    while start and (excess := length(start) - room) > 0:
        # No character counts for more than four.
        start = start[: -max(excess // 4, 1)]
    lines = start.rpartition("\n")[0]
    return lines if len(lines) > len(start) // 2 else start
