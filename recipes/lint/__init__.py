"""Runs the project's linter on each edited file, and tells Claude what the edit introduced."""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options
from recipes._runtime.facts import File
from recipes._runtime.git import merging
from recipes._tools import source as sources
from recipes._tools.runner import Runner
from recipes.lint import baseline, choice

# The handler's timeout is 60 seconds.
SECONDS = 55
MAX_FINDINGS = 8
MAX_FILES = 5


def run(event: Event, options: Options) -> Decision:
    runner = Runner(event, options["timeout"], SECONDS)
    reports = []
    for file in event.written:
        if not runner.is_out_of_time and (report := _lint(file, runner, options)):
            reports.append(report)
            runner.rule = "findings"
    return runner.decision("\n".join(reports[:MAX_FILES]))


def _lint(file: File, runner: Runner, options: Options) -> str:
    source = sources.of(file.path, runner.event, options["exclude"])
    linter = source and choice.choose(source, runner.event, options)
    if not source or not linter or not source.load() or source.is_ignored():
        return ""
    # One report of a syntax error is enough.
    if f"could not format {source.name} (" in runner.event.so_far.context:
        return ""
    if not linter.program:
        runner.missing(linter)
        return ""
    runner.files.append(source.path)
    found = linter.findings(runner, source)
    new = [] if found is None else baseline.introduced(found, linter, runner, source, file)
    # If it timed out on the earlier text, nothing says which findings are new.
    if not new or linter.name in runner.hung or merging.among([source.path]):
        return ""
    lines = [f"{source.name}:{finding.line}: {finding.message}" for finding in new[:MAX_FINDINGS]]
    if len(new) > MAX_FINDINGS:
        lines.append(f"... and {len(new) - MAX_FINDINGS} more")
    return "\n".join([f"{linter.name} reports these since the edit:", *lines])
