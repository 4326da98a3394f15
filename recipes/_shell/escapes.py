"""Backslash escapes, as `$'...'`, `printf` and backticks read them."""

from __future__ import annotations

import re

_LETTERS = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"))
_ESCAPE = r"(?s)\\([0-7]{1,3}|x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}|c.|.)"


def decode(text: str) -> str:
    """The text with each C-style escape replaced by its character."""
    return re.sub(_ESCAPE, _character, text)


def strip(text: str, escaped: str) -> str:
    """The text without the backslash before each of those characters."""
    return re.sub(r"(?s)\\(.)", lambda match: match[1] if match[1] in escaped else match[0], text)


def _character(match: re.Match[str]) -> str:
    kind, rest = match[1][0], match[1][1:]
    if kind in "01234567":
        return chr(int(match[1], 8) % 256)
    if not rest:
        return _LETTERS.get(kind, match[0])
    return chr(ord(rest) % 32 if kind == "c" else min(int(rest, 16), 0x10FFFF))
