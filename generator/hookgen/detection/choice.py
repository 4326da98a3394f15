"""Turns a statement that the project runs into checks."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace

from hookgen.detection import dependencies, fitness, statements
from hookgen.detection.proposal import PassedOver, Proposal
from hookgen.detection.runners import RUNNERS, TaskRunner
from hookgen.detection.statements import UNRESOLVED, Statement
from hookgen.detection.tree import Tree

USES_SERVICE = "the project starts a database or another service for it"
# With nothing in its cache, a workspace needs longer than the usual limit.
_WORKSPACE_SECONDS = 270
_WHOLE_WORKSPACE = (
    r"\b(?:turbo|lerna run|nx run-many|nx affected)\b"
    r"(?!.*\s(?:-[Fp]|--filter|--projects|--scope)\b(?![= ]['\"]?!))"
)
# These are never split into their commands, which need a workspace's builds or make's variables.
_INDIVISIBLE = rf"{_WHOLE_WORKSPACE}|\bmake\b.* \w+="
# How to make a tool report every failure. By default golangci-lint shows three of a kind, and none
# while another copy of it is running.
_LIMITS = {
    r"^turbo\b(?!.*--continue).*": r"\g<0> --continue",
    r"\s(?:-failfast|--fail-fast|--bail)(?!\S)": "",
    r"(golangci-lint run)(?!.*--max-same)": (
        r"\1 --max-same-issues=0 --max-issues-per-linter=0 --allow-parallel-runners"
    ),
}
_REPORTING = re.compile(fitness.TABLE.reporting, re.VERBOSE)
# CI's redirections and pipes to a log. They would hide the checker's output or its exit status.
_OUTPUT = r"(?:\s+(?:2>&1|[12&]?>>? *\S+|\|&? *(?:tee|tparse|gotestfmt|go-junit-report)\b[^|]*))+$"
_NEEDS_A_SYSTEM = r"(?i)(?<![a-z])(?:e2e|integration|acceptance|smoke|live)(?![a-z])"


class Seen:
    """The commands of the checks so far, less the options that only choose how results look."""

    def __init__(self) -> None:
        self._commands: set[tuple[str, str]] = set()

    def add(self, check: Statement) -> bool:
        """Return whether the check runs anything new."""
        before = len(self._commands)
        for leaf in check.leaves():
            for program in leaf.programs:
                line = fitness.without_launcher(statements.line_of(program))
                line = re.sub(r"/(?!\S)", "", _REPORTING.sub("", line))
                self._commands.add((leaf.folder, line))
        return len(self._commands) > before


def cost_of(statement: Statement) -> int:
    """Return the costliest kind of check that a statement runs or is named for, or 0."""
    costs = [checker.cost for checker in statement.checkers()]
    return max(costs or map(fitness.cost_by_name, statement.names), default=0)


def runnable(
    tree: Tree, statement: Statement, file: str, passed_over: list[PassedOver]
) -> list[Statement]:
    """Return the checks in a statement. Those that cannot run here add to `passed_over`.

    A task is taken whole if it only checks. Otherwise its parts are looked at one by one.
    """
    statement = _outside_ci(statement)
    obstacles = statement.all_obstacles()
    if not statement.is_resolved:
        obstacles.append("it needs a value that only CI or a task runner has")
    if statement.folder and not tree.has_folder(statement.folder):
        obstacles.append("its folder is not in the repository")
    is_named = any(name == "ci" or fitness.cost_by_name(name) for name in statement.names)
    only_checks = all(map(fitness.only_checks, statement.commands()))
    if cost_of(statement) and (is_named or only_checks) and not obstacles:
        return [statement]
    can_split = statement.parts and len(statement.programs) == 1 and not statement.obstacles
    if statement.checkers() and can_split and not re.search(_INDIVISIBLE, statement.text):
        parts = [part for part in statement.parts if part.checkers()]
        return [check for part in parts for check in runnable(tree, part, file, passed_over)]
    if cost_of(statement) and obstacles:
        shown = statement.text.replace(UNRESOLVED, "…").partition("\n")[0][:80]
        why = obstacles[0].replace(f"`{shown}`", "it")
        note = f"{shown} ({file}) is not proposed as a check: {why}."
        tools = {checker.name for checker in statement.checkers()}
        passed_over.append(PassedOver(note, tools, statement.all_lines()))
    return []


def caution(whole: Statement, check: Statement) -> str:
    """Return why `check`, which is `whole` or a part of it, should start unticked, if it should."""
    if not fitness.may_test(check.checkers()):
        return ""
    if fitness.starts_service(whole.all_lines()):
        return USES_SERVICE
    if re.search(_NEEDS_A_SYSTEM, " ".join([*whole.names, *check.names])):
        return "its name suggests that it needs a running system"
    return ""


def _outside_ci(statement: Statement) -> Statement:
    """Drop what serves CI alone: a wrapper that downloads the checker, and its report files."""
    if statement.parts or not statement.checkers():
        return statement
    text, program = statement.text, statement.programs[0]
    is_fetched = program.behind and fitness.Unfit.installs in fitness.faults(statement.lines[0])
    if is_fetched and program.is_from_package and not program.in_script:
        name = statements.line_of(program).split()[0]
        text = text[: program.command.words[0].start] + name + text[program.words[0].end :]
    text = re.sub(_OUTPUT, "", text)
    text = _REPORTING.sub(lambda flag: "" if UNRESOLVED in flag[0] else flag[0], text)
    shorter = statements.split(text, statement.folder, statement.env)[0]
    return replace(shorter, obstacles=statement.obstacles)


def proposals(tree: Tree, statement: Statement, language: str, file: str) -> Iterator[Proposal]:
    """Yield a statement's check, and a backup if the task may not get to each of its steps."""
    check = _proposal(statement, language, file)
    runner = _runner(statement.lines[0])
    if runner and runner.package and not dependencies.has(tree, check.folder, runner.package):
        check.needs = {"tool": runner.name}
    may_lack_runner = bool(check.needs)
    yield check
    steps = [
        leaf
        for leaf in map(_outside_ci, statement.leaves())
        if leaf.checkers() and leaf.is_resolved and leaf.folder == statement.folder
    ]
    # turbo starts no further task once one has failed, so its backup is turbo with `--continue`.
    turbo = [part for part in statement.walk() if fitness.finishing_flag(part.text) == "--continue"]
    if turbo and "--continue" not in statement.text:
        steps = turbo
    run = as_written = " && ".join(step.text for step in steps)
    for limit, replacement in _LIMITS.items():
        run = re.sub(limit, replacement, run)
    if steps and (may_lack_runner or len(steps) > 1 or run != as_written):
        backup = _proposal(replace(steps[0], text=run, parts=steps), language, file)
        yield replace(backup, name=f"{check.name}-steps", cost=check.cost, is_backup=True)


def _proposal(statement: Statement, language: str, file: str) -> Proposal:
    run = statement.text.strip()
    # Checks run in a POSIX shell, which lacks these parts of bash.
    if re.search(r"<\(|\[\[", run):
        run = f"bash -c {shlex.quote(run)}"
    check = Proposal(language, statement.folder, _name(statement), run, cost_of(statement), file)
    check.lines = lines = statement.all_lines()
    check.checkers = statement.checkers()
    for name, value in statement.env.items():
        if re.search(rf"\$\{{?{name}\b", statement.text) or _is_portable(name, value):
            check.env[name] = value
    check.env |= fitness.offline(lines)
    # Another check must not read what this one is building or deleting.
    if statement.parts and fitness.matches(r"\b(?:build|rimraf|rm)\b", "\n".join(lines)):
        check.alone = True
    if any(re.search(_WHOLE_WORKSPACE, line) for line in lines):
        check.covers_members = True
        check.timeout = _WORKSPACE_SECONDS
    return check


def _runner(command: str) -> TaskRunner | None:
    return next((runner for runner in RUNNERS if runner.is_started_by(command)), None)


def _is_portable(name: str, value: str) -> bool:
    is_plain = value.isprintable() and "$" not in value and not value.startswith(("/", "~"))
    return is_plain and not fitness.matches(fitness.TABLE.machine_variables, name)


def _name(statement: Statement) -> str:
    """Return `lint` for a package script, `make-lint` for another task, or the checker's name."""
    if not statement.names:
        return statement.checkers()[0].name if statement.checkers() else "check"
    runner = _runner(fitness.without_launcher(statement.lines[0]))
    words = [runner.name if runner else "", statement.names[0]]
    return "-".join(filter(None, words)) or "check"
