"""Picks a package's checks from the tasks and scripts that the project itself runs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hookgen.detection import dependencies, fitness
from hookgen.detection.knowledge import Entry
from hookgen.detection.packages import Package
from hookgen.detection.proposal import LINT, TESTS, TYPES, Proposal, anchored
from hookgen.detection.reach import Reach
from hookgen.detection.runners import SCRIPTS, WORKSPACES, TaskFile, TaskFiles
from hookgen.detection.tree import Tree

# The usual names for each cost, the most fitting first. `-`, `_` and `:` count as the same.
_NAMES = {
    LINT: "lint-check lint-ci check-lint lint test-lint test-eslint",
    TYPES: "typecheck type-check check-types test-types types typing tsc mypy pyright check",
    TESTS: "test-unit unit-test test-lib test-spec test test-run test-ci tests",
}
_TYPE_CHECKER = r"\b(?:tsc|tsgo|svelte-check|astro check|mypy|(?:based)?pyright|pyrefly|ty check)\b"
# With nothing in its cache, a workspace needs longer than the usual limit.
_WORKSPACE_SECONDS = 270
_WHOLE_WORKSPACE = (
    r"\b(?:turbo|lerna run|nx run-many)\b"
    r"(?!.*\s(?:-[Fp]|--filter|--projects|--scope)\b(?![= ]['\"]?!))"
)


@dataclass(frozen=True)
class EntryPoint:
    """`optional` is its runner, if the project's set-up does not install that.

    `covers_members`: it runs the whole workspace's scripts, each after the builds that it needs.
    """

    proposal: Proposal
    commands: list[str]
    optional: str
    covers_members: bool


def find(tree: Tree, files: TaskFiles, package: Package, notes: list[str]) -> list[EntryPoint]:
    """The first fit task for each cost. Each one that is passed over adds to `notes`."""
    found: list[EntryPoint] = []
    for cost in _NAMES:
        for source, name in _named(tree, files, package, cost):
            reach = Reach(files, source, name)
            if not (reach.commands or reach.calls or source.runner.name == "nx"):
                continue
            if name == "check" and not re.search(_TYPE_CHECKER, "\n".join(reach.commands)):
                continue
            run = _start(tree, package, source, name)
            if why := next(_faults(tree, package, reach, _last_command(source, name)), ""):
                notes.append(f"{run} ({source.file}) is not proposed as a check: {why}.")
                continue
            # Such as a `mypy` task that `lint` includes. A call may run a command in other folders.
            is_included = any(set(reach.commands) <= set(one.commands) for one in found)
            if reach.calls or source.runner in WORKSPACES or not is_included:
                found.append(_entry_point(tree, package, source, name, cost, reach))
            break
    return found


def _named(
    tree: Tree, files: TaskFiles, package: Package, cost: int
) -> Iterator[tuple[TaskFile, str]]:
    manifest = tree.known.languages[package.language].get("scripts", "")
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
            yield from ((source, spelled[one]) for one in _NAMES[cost].split() if one in spelled)


def _faults(tree: Tree, package: Package, reach: Reach, last: str) -> Iterator[str]:
    yield from (f"it {obstacle}" for obstacle in reach.obstacles)
    checks = tree.known.languages[package.language]["checks"].values()
    traps = [check["trap"] for check in checks if "trap" in check]
    for command in (*reach.calls, *reach.commands):
        shown = f"`{command[:80]}`"
        if why := fitness.fault(command):
            yield f"{shown} {why}"
        # The others end by themselves where CI is set and there is no terminal.
        if fitness.flag(command) == "--watch=false" and command != last:
            yield f"{shown} does not end"
    for folder, command in reach.located:
        for trap in traps:
            if re.search(trap["command"], command) and tree.sign(folder, trap["signs"]):
                yield f"`{command}` {trap['why']}"


def _last_command(source: TaskFile, name: str) -> str:
    """The one that a flag after a script's name reaches."""
    script = ";".join(source.tasks[name].commands) if source.runner is SCRIPTS else ""
    return re.split(r"&&|\|\||;", script)[-1].strip()


def _start(tree: Tree, package: Package, source: TaskFile, name: str) -> str:
    """The command line for a task."""
    manager: Entry = (
        tree.known.languages[package.language].get("managers", {}).get(package.manager, {})
    )
    if source.runner is not SCRIPTS:
        prefix = manager.get("exec") if source.runner.name == "poe" else ""
        words = [prefix, source.runner.start + name, fitness.flag(source.runner.start)]
    else:
        flag = fitness.flag(_last_command(source, name))
        words = [manager["script"].format(script=name), flag and manager.get("before_flags"), flag]
    return " ".join(word for word in words if word)


def _entry_point(
    tree: Tree, package: Package, source: TaskFile, name: str, cost: int, reach: Reach
) -> EntryPoint:
    runner, run = source.runner, _start(tree, package, source, name)
    keys: Entry = {}
    is_optional = runner.package and not dependencies.has(tree, package.folder, runner.package)
    if is_optional:
        keys["needs"] = {"tool": runner.name}
    if env := fitness.offline([run, *reach.calls, *reach.commands]):
        keys["env"] = env
    covers_members = any(
        re.search(_WHOLE_WORKSPACE, command) for command in (run, *reach.calls, *reach.commands)
    )
    if covers_members:
        keys["timeout"] = _WORKSPACE_SECONDS
    name, file = f"{runner.name}-{name}".lstrip("-"), source.file
    sources = reach.scripts if runner is SCRIPTS else [file, *reach.scripts]
    watches = tuple(anchored(one).rstrip("/") for one in sources)
    proposal = Proposal(package.language, package.folder, name, run, cost, file, keys, (), watches)
    return EntryPoint(proposal, reach.commands, runner.name if is_optional else "", covers_members)
