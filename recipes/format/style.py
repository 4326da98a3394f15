"""Tells whether a formatter would fight the style that a project or a file already has."""

from __future__ import annotations

import os
from collections import Counter

from recipes._runtime import process, state
from recipes._tools import signs
from recipes._tools import source as sources
from recipes._tools.runner import Runner
from recipes._tools.source import Source
from recipes.format.formatter import CAPABLE, CHOSEN, DISPUTED, LIKELY, USUAL, Formatter

CANDIDATES = 12
MAJORITY = 3
MIN_LINES = 10
MAX_BYTES = 100_000
# A file is in another style when formatting would change more than this share of its lines.
FOREIGN_SHARE = 0.1
_LAYOUT = b" \t\r\n\"'(){},;\\"


def project_differs(formatter: Formatter, source: Source, runner: Runner) -> bool:
    """Whether the committed files of this type speak against the formatter. Judged once."""
    if formatter.basis == CHOSEN or not formatter.filter:
        return False
    suffix = os.path.splitext(source.path)[1]
    key = state.key(formatter.name, formatter.basis, formatter.folder, suffix)
    record = state.path(runner.event.session, f"format-style-{key}")
    differs = state.read(record)
    if differs is None:
        foreign, native = _votes(formatter, source.top, suffix or ".sh", runner)
        verdicts = {
            LIKELY: foreign >= MAJORITY,
            CAPABLE: foreign >= MAJORITY,
            USUAL: foreign > native,
            DISPUTED: foreign >= native,
        }
        differs = verdicts[formatter.basis]
        state.write(record, differs)
    return bool(differs)


def was_unformatted(
    formatter: Formatter, source: Source, before: bytes | None, runner: Runner
) -> bool:
    """If the text before the edit does not parse, the committed one decides."""
    for text in (before, source.committed()):
        if text is None or not text.strip():
            continue
        done = formatter.filtered(runner, source.path, text)
        if done.status == 0:
            return done.stdout.splitlines() != text.splitlines()
    return False


def old_lines_changed(source: Source, before: bytes | None, formatted: bytes) -> bool:
    """The same question, asked afterwards, for a formatter that only works in place."""
    return bool(_untouched(source, before) - _lines(formatted))


def file_differs(source: Source, before: bytes | None, formatted: bytes) -> bool:
    """Whether the lines that the edit left alone are in another style than the formatter's."""
    old = _untouched(source, before)
    return sum(old.values()) >= MIN_LINES and _is_foreign(old, formatted)


def differ_in_layout_only(one: bytes, other: bytes) -> bool:
    """Order counts as layout, since formatters sort imports."""
    return Counter(one.translate(None, _LAYOUT)) == Counter(other.translate(None, _LAYOUT))


def _votes(formatter: Formatter, top: str, suffix: str, runner: Runner) -> tuple[int, int]:
    """How many of a few committed files are in another style, and how many in the formatter's."""
    listed = process.git(formatter.folder, "ls-files", "-z", "--full-name", "--", f"*{suffix}")
    not_ours = set(signs.knowledge("places")["foreign"])
    names = [one for one in (listed or "").split("\0")[:-1] if not_ours.isdisjoint(one.split("/"))]
    foreign = native = 0
    for name in names[:: len(names) // CANDIDATES + 1]:
        text = sources.committed(top, name) or b""
        lines = _lines(text)
        if sum(lines.values()) < MIN_LINES or len(text) > MAX_BYTES or sources.is_generated(text):
            continue
        done = formatter.filtered(runner, os.path.join(top, name), text)
        if done.status == 0:
            is_foreign = _is_foreign(lines, done.stdout)
            foreign, native = foreign + is_foreign, native + (not is_foreign)
        if MAJORITY in (foreign, native):
            break
    return foreign, native


def _is_foreign(lines: Counter[bytes], formatted: bytes) -> bool:
    return sum((lines - _lines(formatted)).values()) > FOREIGN_SHARE * sum(lines.values())


def _untouched(source: Source, before: bytes | None) -> Counter[bytes]:
    old = source.committed() if before is None else before
    return _lines(old or b"") & _lines(source.content)


def _lines(text: bytes) -> Counter[bytes]:
    return Counter(line for line in text.splitlines() if line.strip())
