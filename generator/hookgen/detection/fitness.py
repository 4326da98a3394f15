"""Answers questions about one command line, from the table in commands.yml."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from hookgen import documents

LINT, TYPES, TESTS = 1, 2, 3
COSTS = {"lint": LINT, "types": TYPES, "tests": TESTS}


@dataclass(frozen=True)
class CommandTable:
    """The content of commands.yml, whose comments explain each field."""

    checkers: dict[str, dict[str, str]]
    helpers: str
    launcher: str
    reads_prose: str
    tests_of_prose: dict[str, str]
    reporting: str
    names: dict[str, str]
    other_jobs: str
    faults: dict[str, str]
    starts_service: str
    watchers: dict[str, str]
    offline: dict[str, str]
    machine_variables: str
    actions: dict[str, str]
    action_defaults: dict[str, dict[str, str]]
    action_flags: dict[str, list[str]]


TABLE = CommandTable(
    **documents.read_yaml(Path(__file__).with_name("commands.yml"), documents.FAST_YAML)
)


class Unfit(Enum):
    """Why a command cannot be part of a check. The names are the keys of the table's `faults`."""

    waits = "does not end, or needs a person"
    installs = "installs or downloads"
    rewrites = "rewrites files"
    container = "needs a browser or a container"
    database = "changes a database"
    deploys = "deploys"
    partial = "skips what is committed"
    toolchain = "needs another toolchain, or is a benchmark"
    empty = "runs no tests"


@dataclass(frozen=True)
class Checker:
    """`name` is the program and its verb. `language` is `any` for a tool such as prettier."""

    name: str
    language: str
    cost: int


def matches(expression: str, text: str) -> bool:
    return bool(re.search(expression, text, re.VERBOSE | re.MULTILINE))


def starts_service(lines: Iterable[str]) -> bool:
    return matches(TABLE.starts_service, "\n".join(lines))


def faults(command: str) -> list[Unfit]:
    return [Unfit[name] for name, sign in TABLE.faults.items() if matches(sign, command)]


def without_launcher(command: str) -> str:
    """Return `pytest -q` for `python -m pytest -q` or `coverage run -m pytest -q`."""
    shorter = re.sub(TABLE.launcher, "", command, flags=re.VERBOSE)
    return command if shorter == command else without_launcher(shorter)


def checker(command: str) -> Checker | None:
    command = without_launcher(command)
    for language, kinds in TABLE.checkers.items():
        for kind, sign in kinds.items():
            found = re.match(rf"(?:{sign})(?!\S)(?!.*\s--(?:version|help)\b)", command, re.VERBOSE)
            if found:
                words = re.findall(r"[A-Za-z][\w.-]*", found[0])
                name = words[0] if words[0] == words[-1] else f"{words[0]}-{words[-1]}"
                return Checker(name, language, COSTS[kind])
    return None


def only_checks(command: str) -> bool:
    """Whether a command is a checker, or a plain tool that feeds one or reads its output."""
    return bool(checker(command)) or matches(TABLE.helpers, command)


def may_test(checkers: Sequence[Checker]) -> bool:
    """Whether a check with these programs runs tests. One with no known program may."""
    return not checkers or any(item.cost == TESTS for item in checkers)


def cost_by_name(name: str) -> int:
    """Return the kind of check that a task's or script's name promises, or 0."""
    name = re.sub("[_:.]", "-", name)
    for kind, sign in TABLE.names.items():
        if matches(rf"^(?:ci-)?(?:{sign})\b", name) and not matches(TABLE.other_jobs, name):
            return COSTS[kind]
    return 0


def finishing_flag(command: str) -> str:
    """Return the flag that makes a command run once and to its end, if it needs one."""
    return next((flag for flag, sign in TABLE.watchers.items() if matches(sign, command)), "")


def offline(commands: list[str]) -> dict[str, str]:
    """Return the variables that keep these commands from downloading."""
    text = "\n".join(commands)
    return dict(pair.split("=") for pair, sign in TABLE.offline.items() if matches(sign, text))
