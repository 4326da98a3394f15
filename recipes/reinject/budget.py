"""Fits sections of text into the client's limit on context."""

from __future__ import annotations

from recipes._runtime.text import length

_CUT = "[The rest of this part is cut to fit.]"
_FLOOR = 100


def fit(sections: list[tuple[str, str]], limit: int) -> str:
    """Join (title, body) pairs, most important first, cutting from the end and saying so."""
    sections = [(title, body) for title, body in sections if body]
    whole = "\n\n".join(f"{title}:\n{body}" for title, body in sections)
    if length(whole) <= limit:
        return whole
    # Every part keeps its title and a line or so: a branch's name is not worth losing.
    room = limit - sum(length(f"{title}:\n\n{_CUT}\n\n") for title, _ in sections)
    room -= sum(min(length(body), _FLOOR) for _, body in sections)
    parts = []
    for title, body in sections:
        room += min(length(body), _FLOOR)
        kept = _start(body, room)
        room -= length(kept)
        parts.append(f"{title}:\n{body}" if kept == body else f"{title}:\n{kept}\n{_CUT}")
    return "\n\n".join(parts)


def _start(text: str, room: int) -> str:
    """The longest start that fits, ending at a line's end unless that loses most of it."""
    if length(text) <= room:
        return text
    start = text.encode("utf-16-le", "replace")[: 2 * max(room, 0)].decode("utf-16-le", "ignore")
    lines = start.rpartition("\n")[0]
    return lines if len(lines) > len(start) // 2 else start
