"""Runs as a table, as JSON and as statistics."""

import json
import statistics
from collections import defaultdict
from dataclasses import asdict
from datetime import date, datetime
from pathlib import Path
from typing import Any

from hookgen.history.runs import BLOCKS, Run, Step
from hookgen.terminal import ui

_STYLES = {
    **dict.fromkeys((*BLOCKS, "error", "killed"), "red"),
    **dict.fromkeys(("ask", "defer", "running", "pass*"), "yellow"),
}
_ROW = "{:8}  {:7} {:18} {:8} {:>7}  {}"
_PASSES = ("passed", "cached")


class Table:
    """Columns of fixed width, so that rows which arrive later line up too."""

    def __init__(self, with_projects: bool) -> None:
        self._with_projects = with_projects
        self._section: tuple[date, str] | None = None

    def add(self, run: Run) -> None:
        when = datetime.fromtimestamp(run.time)
        section = (when.date(), run.project if self._with_projects else "")
        if self._section is None:
            ui.say(_ROW.format("TIME", "AGENT", "EVENT", "DECISION", "TOOK", "WHAT"), "dim")
        if section != self._section:
            ui.say(f"{section[0]}  {_one_line(section[1])}".rstrip(), "bold")
            self._section = section
        # The agent was let go, but that must not read as if every check had passed.
        doubtful = any(one.result not in _PASSES for step in run.recipes for one in step.checks)
        decision = "pass*" if run.decision == "pass" and doubtful else run.decision
        cells = (run.agent or "-", run.event or "?", decision, _duration(run.ms), _what(run))
        ui.say(_one_line(_ROW.format(f"{when:%H:%M:%S}", *cells)).rstrip(), _STYLES.get(decision))
        for step in run.recipes:
            if step.rule or step.error or step.decision != "pass":
                ui.say(f"{'':10}{_outcome(step)}")
            for check in step.checks:
                line = f"{'':10}check {check.name}: {check.result}, {_duration(check.ms)}"
                ui.say(_one_line(line), None if check.result in _PASSES else "yellow")


def _what(run: Run) -> str:
    files = [_within(file, run.project) for file in run.files]
    more = f"+{len(files) - 1}" if len(files) > 1 else ""
    names = [step.recipe for step in run.recipes if not step.recipe.startswith("_")]
    who = run.hook or ", ".join(names)
    return " ".join(part for part in (run.tool, *files[:1], more, who and f"({who})") if part)


def _within(file: str, project: str) -> str:
    path = Path(file)
    return str(path.relative_to(project)) if project and path.is_relative_to(project) else file


def _outcome(step: Step) -> str:
    rule = f", rule {step.rule}" if step.rule else ""
    error = f": {' '.join(step.error.split())}" if step.error else ""
    return _one_line(f"{step.recipe}: {step.decision}{rule}{error}")


def _one_line(text: str) -> str:
    """A file's name could otherwise forge a row."""
    return text.replace("\n", "?")


def _duration(ms: float | None) -> str:
    if ms is None:
        return "-"
    return f"{ms / 1000:.1f} s" if ms >= 1000 else f"{ms:.{int(ms < 10)}f} ms"


def print_json_line(run: Run) -> None:
    print(json.dumps(asdict(run)), flush=True)


def totals(runs: list[Run], only: str | None) -> list[dict[str, Any]]:
    """One row for each recipe or traced hook."""
    steps: dict[str, list[Step]] = defaultdict(list)
    for step in (step for run in runs for step in run.recipes if only in (None, step.recipe)):
        steps[step.recipe].append(step)
    return [
        {
            "recipe": recipe,
            "calls": len(taken),
            "blocks": sum(step.decision in BLOCKS for step in taken),
            "asks": sum(step.decision == "ask" for step in taken),
            "errors": sum(
                step.decision in ("error", "killed") or bool(step.error) for step in taken
            ),
            "median_ms": round(statistics.median(step.ms for step in taken), 1),
            "slowest_ms": max(step.ms for step in taken),
        }
        for recipe, taken in sorted(steps.items())
    ]


def print_totals(runs: list[Run], only: str | None) -> None:
    ui.say(f"Runs since {datetime.fromtimestamp(runs[0].time):%Y-%m-%d %H:%M}: {len(runs)}")
    rows = [
        [_duration(value) if name.endswith("_ms") else str(value) for name, value in row.items()]
        for row in totals(runs, only)
    ]
    ui.table(rows, ("RECIPE", "CALLS", "BLOCKS", "ASKS", "ERRORS", "MEDIAN", "SLOWEST"))
    if killed := sum(run.decision == "killed" for run in runs):
        ui.say(f"Killed: {killed}. To see them, run: hookgen log --decision killed")
