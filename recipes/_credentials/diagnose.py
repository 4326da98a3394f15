"""Finds out whether one of the user's patterns can take too long. Only `doctor` runs this."""

from __future__ import annotations

import re

from recipes._credentials import PATTERN_SECONDS
from recipes._runtime import limit

_REPEATS = 1000


def is_slow(pattern: str) -> bool:
    """Time `pattern` on long repeats of its own text, which make a bad pattern backtrack."""
    pieces = re.findall(
        r"[\w-]+|[^\w()\[\]{}|^$*+?]", re.sub(r"\\[A-Za-z]|\{[\d,]*\}|\\", "", pattern)
    )
    # The slow part may be reached only after the pattern's literal start has matched.
    start = re.split(
        r"(?<!\\)[(\[{|.*+?]|\\[A-Za-z]", re.sub(r"^(?:\(\?\w+\)|\^|\\b)+", "", pattern)
    )
    openings = {"", start[0].replace("\\", ""), *pieces}
    units = {"a", "A", "0", " ", "a ", *pieces, *"".join(pieces)}
    expression = re.compile(pattern)
    for text in (f"{opening}{unit * _REPEATS}\0" for opening in openings for unit in units):
        try:
            with limit.seconds(PATTERN_SECONDS):
                expression.search(text)
        except limit.TooSlow:
            return True
    return False
