"""Joins the log's start and end records into runs, checking each so that the rest can trust it."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from hookgen.history import store
from recipes._runtime import log

BLOCKS = ("deny", "block")
DECISIONS = ("pass", "allow", "ask", "defer", *BLOCKS, "error", "killed", "running")
# How long before its start record a hook's process may have been created.
_STARTUP_SECONDS = 120
_LATEST_TIME = 1e10


@dataclass
class Check:
    """One of the project's checks that a recipe ran, or could not run."""

    name: str
    result: str
    ms: float


@dataclass
class Step:
    """What one recipe, or one traced hook, did in a run."""

    recipe: str
    decision: str
    ms: float
    rule: str
    files: list[str]
    error: str
    checks: list[Check]


@dataclass
class Run:
    """One hook process."""

    id: str
    time: float
    event: str
    tool: str
    file: str
    project: str
    source: str
    session: str
    hook: str
    agent: str
    decision: str = "running"
    ms: float | None = None
    recipes: list[Step] = field(default_factory=list)

    @property
    def files(self) -> list[str]:
        named = [self.file, *(file for step in self.recipes for file in step.files)]
        return [file for file in dict.fromkeys(named) if file]


class Reader:
    """Each call of `read` returns the runs that are new, and those that were still running."""

    def __init__(self) -> None:
        self._tail = store.Tail()
        self._open: dict[str, Run] = {}

    def read(self) -> list[Run]:
        runs = dict(self._open)
        _add(runs, self._tail.new_lines())
        gone = [run for run in runs.values() if run.decision == "running" and not _is_alive(run)]
        # A process may have written its end and left since the lines above were read.
        _add(runs, self._tail.new_lines())
        for run in gone:
            if run.decision == "running":
                run.decision = "killed"
        self._open = {run.id: run for run in runs.values() if run.decision == "running"}
        return sorted(runs.values(), key=lambda run: run.time)


def _add(runs: dict[str, Run], lines: Iterable[bytes]) -> None:
    for line in lines:
        # A line that a full disk cut short has the next record joined to it.
        with suppress(
            ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError
        ):
            record = json.loads(line[max(line.rfind(b'{"v": '), 0) :])
            if record["v"] == log.FORMAT and record["phase"] == "start":
                runs[record["id"]] = _started(record)
            elif record["v"] == log.FORMAT and record["phase"] == "end":
                _end(runs[record["id"]], record)


def _started(record: dict[str, Any]) -> Run:
    names = ("id", "event", "tool", "file", "project", "source", "session", "hook")
    texts: dict[str, Any] = {name: _text(record.get(name, "")) for name in names}
    # A record with no agent was written when hookgen served only Claude Code.
    agent = _text(record.get("agent", "" if texts["hook"] else "claude"))
    return Run(time=_number(record["time"]), agent=agent, **texts)


def _end(run: Run, record: dict[str, Any]) -> None:
    steps = [_step(entry) for entry in record["recipes"]]
    run.decision, run.ms, run.recipes = _text(record["decision"]), _number(record["ms"]), steps


def _step(entry: dict[str, Any]) -> Step:
    return Step(
        recipe=_text(entry["recipe"]),
        decision=_text(entry["decision"]),
        ms=_number(entry["ms"]),
        rule=_text(entry.get("rule", "")),
        files=[_text(file) for file in entry.get("files", ())],
        error=_text(entry.get("error", "")),
        checks=[
            Check(_text(one["name"]), _text(one["result"]), _number(one.get("ms", 0)))
            for one in entry.get("checks", ())
        ],
    )


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    # A hook logs whatever path it was sent, and no path function takes these characters.
    return value.encode("utf-8", "replace").decode().replace("\0", "?")


def _number(value: float) -> float:
    if not 0 <= value < _LATEST_TIME:
        raise ValueError
    return value


def _is_alive(run: Run) -> bool:
    """An id ends in the process's number, which the system may since have given to another."""
    import psutil

    try:
        process = psutil.Process(int(run.id.rpartition("-")[2], 16))
        began_then = abs(process.create_time() - run.time) < _STARTUP_SECONDS
        return began_then and process.status() != psutil.STATUS_ZOMBIE
    except (psutil.Error, ValueError, OverflowError):
        return False
