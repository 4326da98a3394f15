"""What a check reports."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Level = Literal["error", "warning", "note"]
LEVELS: tuple[Level, ...] = ("error", "warning", "note")


@dataclass(frozen=True)
class Place:
    file: Path | None = None
    line: int | None = None
    key: str | None = None


@dataclass(frozen=True)
class Fault:
    level: Level
    # Scripts rely on the ids. A test holds them to the list in docs/troubleshooting.md.
    id: str
    place: Place
    problem: str
    fix: str
    diff: str = ""
