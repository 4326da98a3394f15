"""Shows the user's own text, which may hold anything, safely in a terminal."""

from __future__ import annotations

MAX_NAMED = 10


def shown(text: str) -> str:
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in text)


def named(paths: list[str]) -> str:
    more = f" and {len(paths) - MAX_NAMED:,} more" if len(paths) > MAX_NAMED else ""
    return ", ".join(map(shown, paths[:MAX_NAMED])) + more


def counted(number: int, noun: str = "file") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
