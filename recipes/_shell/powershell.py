"""Lets the bash parser read a simple line of PowerShell."""

from __future__ import annotations

import re

# A here-string, a block comment, an escape, a Windows path's separator and the call operator.
_NOT_BASH = r"""(?s)@'\r?\n.*?\n'@|@"\r?\n.*?\n"@|<#.*?#>|`\r?.|\\|(?<![&>])&(?= )"""


def as_bash(line: str) -> str:
    """Return a line of the same length, so that the parser's offsets hold for the original."""
    return re.sub(_NOT_BASH, _stand_in, line)


def _stand_in(match: re.Match[str]) -> str:
    text = match[0]
    if text[0] == "@":
        return "'" + text[1:-1].replace("'", " ") + "'"
    if text == "\\":
        return "/"
    is_escape = text[0] == "`" and not text.endswith("\n")
    return ("_" if is_escape else " ") * len(text)
