"""Cuts what a check printed down to what helps with the repair."""

from __future__ import annotations

import re
from itertools import groupby

MAX_CHARACTERS = 3000
MAX_LINE = 400
MAX_EARLIER = 1000
MAX_SUMMARY_LINE = 200
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LIBRARY_FRAME = re.compile(r"\s+at .*(?:node_modules|node:internal)")
_NAMES_A_FAULT = re.compile(r"\bFAIL|\bERROR\b|\berror\b[:\[ ]|Error\b|\bpanic|^E  |^not ok|[✕✖●]")
_FILE = r"[\w./\\-]\.[A-Za-z]\w*"
_NAMES_A_PLACE = re.compile(
    rf"{_FILE}(?::\d|\(\d|::|\"?,? line \d| \w+$)|^(?:FAIL\w* +)?\S*{_FILE}(?:$| - )"
)
_LIBRARY = re.compile(r"site-packages|node_modules|https?://")
_TALLY = re.compile(r"(?i)\b[1-9]\d* (?:errors?|failed|failing|failures?|problems?|offenses?)\b")


def plain(printed: bytes) -> str:
    """The text as a terminal would leave it, without colour, repeats or overlong lines."""
    lines = []
    for raw in _ESCAPES.sub("", printed.decode("utf-8", "replace")).split("\n"):
        line = _CONTROLS.sub("", raw.rstrip().rpartition("\r")[2])
        if len(line) > MAX_LINE:
            line = f"{line[: MAX_LINE // 2]} ... {line[-MAX_LINE // 2 :]}"
        if not _LIBRARY_FRAME.match(line):
            lines.append(line)
    return "\n".join(line for line, _ in groupby(lines)).strip("\n")


def useful(text: str) -> str:
    """The end, led by the faults before it: a coverage table can push them all out of sight."""
    if len(text) <= MAX_CHARACTERS:
        return text
    tail = end(text, MAX_CHARACTERS - MAX_EARLIER)
    if any_fault(tail):
        return f"[earlier output left out]\n{end(text, MAX_CHARACTERS)}"
    faults = "\n".join(line for line in text.split("\n") if _NAMES_A_FAULT.search(line))
    return f"{end(faults, MAX_EARLIER)}\n[earlier output left out]\n{tail}".lstrip("\n")


def summary(text: str) -> list[str]:
    """Three lines for a person: the last that name a file, and the count of faults or the end."""
    trimmed = (line.strip(" \t=━─⎯")[:MAX_SUMMARY_LINE] for line in text.split("\n"))
    lines = [line for line in trimmed if re.search(r"\w", line)]
    lines = [line for line in lines if not line.startswith(("npm error", "npm ERR!"))] or lines
    places = [line for line in lines if _NAMES_A_PLACE.search(line) and not _LIBRARY.search(line)]
    if not places:
        return lines[-3:]
    tallies = [line for line in lines if _TALLY.search(line)]
    return list(dict.fromkeys([*places[-2:], (tallies or lines)[-1]]))


def end(text: str, characters: int) -> str:
    """The last whole lines that fit."""
    if len(text) <= characters:
        return text
    return text[-characters:].partition("\n")[2] or text[-characters:]


def any_fault(text: str) -> bool:
    return any(_NAMES_A_FAULT.search(line) for line in text.split("\n"))
