"""What a check reports. Ids are a promise to scripts: docs/doctor.md lists them all."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

Level = Literal["error", "warning", "note"]
LEVELS: tuple[Level, ...] = ("error", "warning", "note")
Id = Literal[
    "file-dropped",
    "file-not-read",
    "hooks-disabled",
    "managed-hooks-only",
    "subfolder",
    "client-too-old",
    "client-unknown",
    "plugin-missing",
    "bad-setting",
    "bad-handler",
    "wrong-nesting",
    "repeated-key",
    "mistyped-event",
    "unknown-event",
    "unknown-key",
    "matcher-never-matches",
    "matcher-unknown",
    "matcher-ignored",
    "if-never-holds",
    "handler-type",
    "async-cannot-block",
    "timeout-in-milliseconds",
    "url-not-allowed",
    "header-variable-not-allowed",
    "script-missing",
    "script-not-executable",
    "script-crlf",
    "script-ignored",
    "program-missing",
    "needs-bash",
    "relative-path",
    "unquoted-path",
    "variable-never-set",
    "variable-not-expanded",
    "duplicate-hook",
    "wiring-stale",
    "file-damaged",
    "file-edited",
    "not-installed",
    "fix-failed",
    "bad-config",
    "interpreter-unusable",
    "interpreter-slow",
    "recipe-problem",
    "recipe-failed",
    "live-failed",
    "text-around-json",
    "decision-misplaced",
    "exit-1-does-not-block",
    "hook-failed",
    "hook-not-run",
]


@dataclass(frozen=True)
class Place:
    file: Path | None = None
    line: int | None = None
    key: str | None = None


@dataclass(frozen=True)
class Finding:
    level: Level
    id: Id
    place: Place
    problem: str
    fix: str


def likely_meant(word: str, names: Iterable[str]) -> str | None:
    """The name that `word` is a slip for, whatever its case and separators."""
    by_letters = {_letters(name): name for name in names}
    close = get_close_matches(_letters(word), by_letters, n=1, cutoff=0.84)
    # Two swapped letters are too large a share of a short name to count as close.
    close += [name for name in by_letters if sorted(name) == sorted(_letters(word))]
    return by_letters[close[0]] if close else None


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, word.lower()))
