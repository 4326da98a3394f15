"""Tells work that was edited or moved from work that is gone."""

from __future__ import annotations

import re
from collections import Counter

MAX_BYTES = 2_000_000


def lines_of(text: bytes | None) -> set[bytes]:
    return set(map(bytes.strip, (text or b"").split(b"\n"))) - {b""}


def is_text(data: bytes | None) -> bool:
    return data is not None and len(data) <= MAX_BYTES and b"\0" not in data


def survives(work: set[bytes], present: set[bytes], new: set[bytes]) -> bool:
    """Whether at least half of the words in the lines `work` are still there.

    A line survives whole among the lines that are `present`. A formatter or a rename rewrites
    lines, so the words of the others may also stand in the lines that are `new`.
    """
    all_words = _words(work)
    missing = _words(work - present) - _words(new)
    return bool(all_words) and sum(missing.values()) * 2 <= sum(all_words.values())


def _words(lines: set[bytes]) -> Counter[bytes]:
    return Counter(
        word for line in lines for word in re.findall(rb"[\w\x80-\xff]+", line) or [line]
    )
