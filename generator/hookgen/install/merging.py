"""Joins two changed versions of one value: two commands at once, or two branches."""

import re
from collections.abc import Callable
from typing import Any

ABSENT: Any = object()
_CONFLICT = re.compile(
    r"(?ms)^<{7}(?: [^\n]*)?\n(.*?)(?:^\|{7}[^\n]*\n.*?)?^={7}\r?\n(.*?)^>{7}[^\n]*\n?"
)


def merged(
    base: Any,
    ours: Any,
    theirs: Any,
    on_clash: Callable[[str], None] = lambda place: None,
    place: str = "",
) -> Any:
    """Apply both sides' changes to `base`. In a clash, ours wins unless `on_clash` raises."""
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    if isinstance(ours, dict) and isinstance(theirs, dict):
        base = base if isinstance(base, dict) else {}
        values = {
            key: merged(
                base.get(key, ABSENT),
                ours.get(key, ABSENT),
                theirs.get(key, ABSENT),
                on_clash,
                f"{place}.{key}".removeprefix("."),
            )
            for key in {**ours, **theirs}
        }
        return {key: value for key, value in values.items() if value is not ABSENT}
    if isinstance(ours, list) and isinstance(theirs, list):
        base = base if isinstance(base, list) else []
        kept = [item for item in ours if item in theirs or item not in base]
        return kept + [item for item in theirs if item not in ours and item not in base]
    on_clash(place)
    return ours


def sides(text: str) -> tuple[str, str]:
    """Return our version and theirs of a text that has git's conflict markers."""
    return _CONFLICT.sub(r"\1", text), _CONFLICT.sub(r"\2", text)
