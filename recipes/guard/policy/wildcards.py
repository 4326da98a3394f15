"""Matches a shell pattern against the disk, with a bound on the work."""

from __future__ import annotations

import os
from fnmatch import fnmatchcase

MAX_MATCHES = 500


def matches(pattern: str) -> list[str]:
    if len(pattern) > 4096 or os.path.lexists(pattern):
        return []
    drive, rest = os.path.splitdrive(pattern)
    found = [drive + "/"]
    for segment in filter(None, rest.replace(os.sep, "/").split("/")):
        if any(mark in segment for mark in "*?[("):
            found = [path for folder in found for path in _inside(folder, segment)][:MAX_MATCHES]
        else:
            found = [os.path.join(folder, segment) for folder in found]
    ending = "/" if pattern.endswith("/") else ""
    return [path + ending for path in found if os.path.lexists(path + ending)]


def _inside(folder: str, segment: str) -> list[str]:
    try:
        names = sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []
    shown = (name for name in names if segment.startswith(".") or not name.startswith("."))
    pattern = segment.replace("[^", "[!")
    return [os.path.join(folder, name) for name in shown if _fits(name, pattern)]


def _fits(name: str, pattern: str) -> bool:
    """As fnmatch, with one of bash's extended groups, such as `!(a|b)` or `*.@(js|css)`."""
    opening, _, rest = pattern.partition("(")
    choices, closed, after = rest.partition(")")
    if not (closed and opening.endswith(("!", "@", "+", "?", "*"))):
        return fnmatchcase(name, pattern)
    before = opening[:-1]
    is_listed = any(fnmatchcase(name, before + choice + after) for choice in choices.split("|"))
    if opening.endswith("!"):
        return not is_listed and fnmatchcase(name, f"{before}*{after}")
    # To zsh, `*(N)` is `*` with a qualifier.
    is_qualified = opening.endswith("*") and not after and "|" not in choices and len(choices) < 4
    return is_listed or (is_qualified and fnmatchcase(name, opening))
