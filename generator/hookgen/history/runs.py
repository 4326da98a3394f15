"""Reads the log that `recipes._runtime.log` writes, and joins its records into runs."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Any, get_args, get_origin

from recipes._runtime import log

BLOCKS = ("deny", "block")
DECISIONS = ("pass", "allow", "ask", "defer", *BLOCKS, "error", "killed", "running")
# How long before its start record a hook's process may have been created.
_STARTUP_SECONDS = 120
_LATEST_TIME = 1e10
_NUMBERS = (float, int, bool, float | None)


@dataclass
class CheckRun:
    """One of the project's checks that a recipe ran, or could not run."""

    name: str
    result: str
    ms: float = 0


@dataclass
class RecipeRun:
    """What one recipe, or one traced hook, did in a run."""

    recipe: str
    decision: str
    ms: float
    rule: str = ""
    files: list[str] = field(default_factory=list)
    error: str = ""
    checks: list[CheckRun] = field(default_factory=list)
    masked: int = 0
    sent_back: bool = False
    gave_up: bool = False


@dataclass
class LoggedRun:
    """One hook process. docs/troubleshooting.md describes the fields."""

    id: str
    time: float
    event: str = ""
    tool: str = ""
    file: str = ""
    project: str = ""
    source: str = ""
    session: str = ""
    hook: str = ""
    agent: str = ""
    call: str = ""
    mode: str = ""
    decision: str = "running"
    ms: float | None = None
    recipes: list[RecipeRun] = field(default_factory=list)

    @property
    def files(self) -> list[str]:
        named = [self.file, *(file for step in self.recipes for file in step.files)]
        return [file for file in dict.fromkeys(named) if file]


class Reader:
    """Each call of `read` returns the runs that are new, and those that were still running."""

    def __init__(self) -> None:
        # Each file's offset, by inode and first line: a new file can reuse a removed one's inode.
        self._read_up_to: dict[tuple[int, bytes], int] = {}
        self._open: dict[str, LoggedRun] = {}

    def read(self) -> list[LoggedRun]:
        runs = dict(self._open)
        _add(runs, self._new_lines())
        gone = [run for run in runs.values() if run.decision == "running" and not _is_alive(run)]
        # Read again: a process may have written its end record and exited since the first read.
        _add(runs, self._new_lines())
        for run in gone:
            if run.decision == "running":
                run.decision = "killed"
        self._open = {run.id: run for run in runs.values() if run.decision == "running"}
        return sorted(runs.values(), key=lambda run: run.time)

    def _new_lines(self) -> list[bytes]:
        """Return each line once, oldest first, however the files rotate in between."""
        lines: list[bytes] = []
        # Newest first: a rotation in between then repeats a file, and cannot skip one.
        for file in (Path(log.path()), Path(f"{log.path()}.1")):
            with suppress(FileNotFoundError, NotADirectoryError), file.open("rb") as source:
                identity = (os.fstat(source.fileno()).st_ino, source.readline(200))
                start = source.seek(self._read_up_to.get(identity, 0))
                whole_lines, end, _ = source.read().rpartition(b"\n")
                self._read_up_to[identity] = start + len(whole_lines + end)
                lines = whole_lines.splitlines() + lines
        return lines


def _add(runs: dict[str, LoggedRun], lines: list[bytes]) -> None:
    for line in lines:
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            # A line that a full disk cut short has the next record joined to it.
            record = json.loads(line[max(line.rfind(b'{"v": '), 0) :])
            if record["v"] != log.FORMAT:
                continue
            if record["phase"] == "end":
                record = {**vars(runs[record["id"]]), **record}
            elif "hook" not in record and record.get("source") != "verb":
                # Version 0.1.0 served only Claude Code, and named no agent.
                record.setdefault("agent", "claude")
            run = _parsed(record, LoggedRun)
            runs[run.id] = run


def _parsed(value: Any, kind: Any) -> Any:
    """Return a JSON value as the type `kind`, or raise TypeError."""
    if kind is str and isinstance(value, str):
        # A hook logs any path that it is sent. A NUL or a surrogate would crash `realpath`.
        return value.encode("utf-8", "replace").decode().replace("\0", "?")
    if kind in _NUMBERS and 0 <= value < _LATEST_TIME:
        return value
    if isinstance(value, list) and get_origin(kind) is list:
        return [_parsed(item, *get_args(kind)) for item in value]
    if isinstance(value, dict) and isinstance(kind, type) and is_dataclass(kind):
        known = [about for about in fields(kind) if about.name in value]
        return kind(**{about.name: _parsed(value[about.name], about.type) for about in known})
    raise TypeError(f"not a {kind}")


def _is_alive(run: LoggedRun) -> bool:
    """Look for the process whose pid ends the id. Its start time rules out a reused pid."""
    import psutil

    try:
        process = psutil.Process(int(run.id.rpartition("-")[2], 16))
        is_same = abs(process.create_time() - run.time) < _STARTUP_SECONDS
        return is_same and process.status() != psutil.STATUS_ZOMBIE
    except (psutil.Error, ValueError, OverflowError):
        return False
