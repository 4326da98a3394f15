"""Runs the project's linter on each edited file, and tells Claude what the edit introduced."""

from __future__ import annotations

from recipes._journal import Journal
from recipes._journal.change import Change
from recipes._runtime import Decision, Event, Options
from recipes._runtime.git import merging
from recipes._tools import source as sources
from recipes._tools.runner import Reported, Runner
from recipes.lint import choice
from recipes.lint.linter import MAX_WIDTH

# The handler's timeout is 60 seconds.
SECONDS = 55
MAX_FINDINGS = 8
MAX_FILES = 5


def run(event: Event, options: Options) -> Decision:
    runner = Runner(event, options["timeout"], SECONDS)
    reports = []
    for change in event.shared(Journal).call_changes() if event.written else []:
        if not runner.is_out_of_time and (report := _lint(change, runner, options)):
            reports.append(report)
            runner.rule = "findings"
    return runner.decision("\n".join(reports[:MAX_FILES]))


def _lint(change: Change, runner: Runner, options: Options) -> str:
    source = None if change.ignored else sources.of(change.file, runner.event, options["exclude"])
    if not source or source.path in runner.event.shared(Reported).paths:
        return ""
    linter = choice.choose(source, runner.event, options)
    if not linter or not source.load():
        return ""
    if not linter.program:
        runner.missing(linter)
        return ""
    runner.files.append(source.path)
    new = linter.introduced(runner, source, change)
    if not new or merging.among([source.path]):
        return ""
    lines = [
        f"{source.name}:{item.line}: {item.message[:MAX_WIDTH]}" for item in new[:MAX_FINDINGS]
    ]
    if len(new) > MAX_FINDINGS:
        lines.append(f"... and {len(new) - MAX_FINDINGS} more")
    return "\n".join([f"{linter.name} reports these since the edit:", *lines])
