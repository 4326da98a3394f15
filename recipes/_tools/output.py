"""Turns what a tool printed into plain text."""

from __future__ import annotations

import re
from itertools import groupby

MAX_LINE = 400
_ESCAPES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])"
_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f]"
_LIBRARY_FRAME = r"\s+at .*(?:node_modules|node:internal)"


def plain(printed: bytes) -> str:
    """The text as a terminal would leave it, without colour, repeats or overlong lines."""
    lines = []
    for raw in re.sub(_ESCAPES, "", printed.decode("utf-8", "replace")).split("\n"):
        line = re.sub(_CONTROLS, "", raw.rstrip().rpartition("\r")[2])
        if len(line) > MAX_LINE:
            line = f"{line[: MAX_LINE // 2]} ... {line[-MAX_LINE // 2 :]}"
        if not re.match(_LIBRARY_FRAME, line):
            lines.append(line)
    return "\n".join(line for line, _ in groupby(lines)).strip("\n")
