"""Picks a package's checks from its tasks and scripts, by their names."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hookgen.detection import choice, fitness, reach, statements
from hookgen.detection.choice import PassedOver
from hookgen.detection.fitness import LINT, TESTS, TYPES
from hookgen.detection.packages import Package
from hookgen.detection.proposal import Proposal
from hookgen.detection.runners import SCRIPTS, WORKSPACES, TaskFile, TaskFiles
from hookgen.detection.statements import Statement

# The usual names for each cost, the most fitting first. `-`, `_` and `:` count as the same.
_NAMES = {
    LINT: "lint-check lint-ci check-lint lint test-lint test-eslint",
    TYPES: "typecheck type-check check-types test-types types typing tsc mypy pyright check",
    TESTS: "test-unit unit-test test-lib test-spec test test-run test-ci tests",
}


def find(files: TaskFiles, package: Package, passed_over: list[PassedOver]) -> list[Proposal]:
    """Return the checks of the first fit task for each cost."""
    found: list[Proposal] = []
    seen = choice.Seen()
    for cost in _NAMES:
        for source, name in _named(files, package, cost):
            task = _statement(files, package, source, name)
            if name == "check" and TYPES not in (checker.cost for checker in task.checkers()):
                continue
            checks = choice.runnable(files.tree, task, source.file, passed_over)
            # Such as a `mypy` task that `lint` includes. turbo's tasks share their builds.
            for check in (c for c in checks if seen.add(c) or source.runner in WORKSPACES):
                caution = choice.caution(task, check)
                for made in choice.proposals(files.tree, check, package.language, source.file):
                    kind = cost if check is task else made.cost
                    found.append(replace(made, cost=kind, caution=caution))
            if checks:
                break
    return found


def _named(files: TaskFiles, package: Package, cost: int) -> Iterator[tuple[TaskFile, str]]:
    manifest = files.tree.known.languages[package.language].get("scripts", "")
    for source in files.at(package.folder):
        is_ours = package.manager and source.file.rpartition("/")[2] == manifest
        if source.runner in WORKSPACES:
            is_ours = manifest == "package.json"
        if is_ours or source.runner not in (SCRIPTS, *WORKSPACES):
            spelled = {
                re.sub("[_:]", "-", name): name
                for name, task in source.tasks.items()
                if not task.is_internal
            }
            yield from ((source, spelled[key]) for key in _NAMES[cost].split() if key in spelled)


def _statement(files: TaskFiles, package: Package, source: TaskFile, name: str) -> Statement:
    """Return the command that runs a task once, without watching for changes."""
    managers = files.tree.known.languages[package.language].get("managers", {})
    manager, last = managers.get(package.manager, {}), ""
    if source.runner is SCRIPTS:
        # A flag after a script's name reaches only its last command.
        last = re.split(r"&&|\|\||;", ";".join(source.tasks[name].commands))[-1].strip()
        flag = fitness.flag(last)
        words = [manager["script"].format(script=name), flag and manager.get("before_flags"), flag]
    else:
        prefix = manager.get("exec") if source.runner.name == "poe" else ""
        words = [prefix, source.runner.start + name, fitness.flag(source.runner.start)]
    (task,) = statements.split(" ".join(filter(None, words)), package.folder, {})
    # Other test runners end by themselves where CI is set and there is no terminal.
    for part in reach.follow(files, task).leaves():
        if fitness.flag(part.text) == "--watch=false" and part.text != last:
            part.obstacles.append(f"`{part.text}` does not end")
    return task
