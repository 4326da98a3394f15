"""Runs as a table, as JSON and as statistics."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from datetime import date, datetime
from pathlib import Path

from hookgen.history.runs import BLOCKS, LoggedRun, RecipeRun
from hookgen.history.totals import RecipeTotal
from hookgen.terminal import ui
from recipes._runtime.text import counted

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

    def add(self, run: LoggedRun) -> None:
        when = datetime.fromtimestamp(run.time)
        section = (when.date(), run.project if self._with_projects else "")
        if self._section is None:
            ui.say(_ROW.format("TIME", "AGENT", "EVENT", "DECISION", "TOOK", "WHAT"), "dim")
        if section != self._section:
            ui.say(f"{section[0]}  {_one_line(section[1])}".rstrip(), "bold")
            self._section = section
        # The agent may stop although a check did not pass. Mark that case.
        doubtful = any(c.result not in _PASSES for step in run.recipes for c in step.checks)
        decision = "pass*" if run.decision == "pass" and doubtful else run.decision
        cells = (run.agent or "-", run.event or "?", decision, _duration(run.ms), _what(run))
        ui.say(_one_line(_ROW.format(f"{when:%H:%M:%S}", *cells)).rstrip(), _STYLES.get(decision))
        for step in run.recipes:
            if step.rule or step.error or step.decision != "pass":
                ui.say(f"{'':10}{_outcome(step)}")
            for check in step.checks:
                line = f"{'':10}check {check.name}: {check.result}, {_duration(check.ms)}"
                ui.say(_one_line(line), None if check.result in _PASSES else "yellow")


def _what(run: LoggedRun) -> str:
    files = [_within(file, run.project) for file in run.files]
    more = f"+{len(files) - 1}" if len(files) > 1 else ""
    names = [step.recipe for step in run.recipes if not step.recipe.startswith("_")]
    who = run.hook or ", ".join(names)
    return " ".join(part for part in (run.tool, *files[:1], more, who and f"({who})") if part)


def _within(file: str, project: str) -> str:
    path = Path(file)
    return str(path.relative_to(project)) if project and path.is_relative_to(project) else file


def _outcome(step: RecipeRun) -> str:
    rule = f", rule {step.rule}" if step.rule else ""
    error = f": {' '.join(step.error.split())}" if step.error else ""
    return _one_line(f"{step.recipe}: {step.decision}{rule}{error}")


def _one_line(text: str) -> str:
    """Replace line breaks, with which a file's name could forge a row."""
    return text.replace("\n", "?")


def _duration(ms: float | None) -> str:
    if ms is None:
        return "-"
    if ms >= 120_000:
        return f"{ms / 60_000:.0f} min"
    if ms >= 1000:
        return f"{ms / 1000:.1f} s"
    return f"{ms:.0f} ms" if ms >= 10 else f"{ms:.1f} ms"


def print_json_line(run: LoggedRun) -> None:
    print(json.dumps(asdict(run)), flush=True)


def print_totals(runs: list[LoggedRun], totals: list[RecipeTotal]) -> None:
    ui.say(f"Since {datetime.fromtimestamp(runs[0].time):%Y-%m-%d %H:%M}", "bold")
    ui.table(_overview(totals))
    ui.heading(f"By recipe, over {counted(len(runs), 'run')}")
    rows = []
    for total in totals:
        counts = map(str, (total.calls, total.blocks, total.asks, total.errors))
        rows.append([total.recipe, *counts, *map(_duration, (total.median_ms, total.slowest_ms))])
    ui.table(rows, ("RECIPE", "CALLS", "BLOCKS", "ASKS", "ERRORS", "MEDIAN", "SLOWEST"))
    if killed := sum(run.decision == "killed" for run in runs):
        ui.say(f"Killed: {killed}. To see them, run: hookgen log --decision killed")


def _overview(totals: list[RecipeTotal]) -> Iterator[tuple[str, str]]:
    rules = [rule for total in totals for rule in total.rules]
    stops, allowed = sum(rule.stops for rule in rules), sum(rule.allowed for rule in rules)
    yield "Stopped", f"{stops}, of which you then allowed {allowed}"
    for rule in sorted(rules, key=lambda rule: -rule.stops):
        yield f"  {_one_line(rule.rule)}", f"{rule.stops}, allowed {rule.allowed}"
    fixed = sum(total.fixed for total in totals)
    yield "Sent back", f"{sum(total.send_backs for total in totals)}, then fixed {fixed}"
    yield "Secrets masked", str(sum(total.masked for total in totals))
    yield "Undos", str(sum(total.undos for total in totals))
    yield "Time spent waiting", _duration(sum(total.waited_ms for total in totals))
