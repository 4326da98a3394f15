"""What a check reports. Ids are a promise to scripts: docs/doctor.md lists them all."""

from dataclasses import dataclass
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
    "not-tried",
    "guard-off",
    "guard-weakened",
    "repository-untrusted",
    "git-refuses",
    "agent-untrusted",
    "agent-rejects",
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
