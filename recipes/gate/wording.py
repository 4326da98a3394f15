"""Shows a repository's names and commands to the user."""

from __future__ import annotations

MAX_NAMED = 10


def listed(names: list[str]) -> str:
    more = f" and {len(names) - MAX_NAMED} more" if names[MAX_NAMED:] else ""
    return printable(", ".join(names[:MAX_NAMED]), keep="") + more


def printable(text: str, keep: str = "\n\t") -> str:
    """The text with control characters escaped, so that it cannot steer the terminal."""
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)
