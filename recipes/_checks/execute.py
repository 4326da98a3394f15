"""Runs one check's commands against the tree that was changed."""

from __future__ import annotations

import os
import re
import time

from recipes import _tools
from recipes._checks import child, node, python, steps
from recipes._checks.check import CannotRun, Check
from recipes._checks.outcome import Failure
from recipes._runtime import process, worktree
from recipes._tools import output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._checks.check import Command

_ENVIRONMENT = {
    # Test runners take this to mean: run once, and ask nothing.
    "CI": "true",
    # Python would run stale bytecode for a repair of the same size made in the same second.
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONIOENCODING": "utf-8",
    # mypy would wrap a message at a place that depends on its line number.
    "MYPY_FORCE_TERMINAL_WIDTH": "1000",
}
# A tool that stops at an old failure would hide a new one. pytest's summary names the tests.
_KEEP_GOING = {
    "MAKEFLAGS": "-k",
    "PYTEST_ADDOPTS": "--maxfail=0 --continue-on-collection-errors -rfE",
}
# pre-commit and prek have no offline mode, so the programs that they download with are stopped.
_HOOK_MANAGER = r"(?<![\w.-])(?:pre[-_]commit|prek)(?:\.exe)? run\b"
_NO_DOWNLOADS = {
    **_tools.OFFLINE,
    "GIT_ALLOW_PROTOCOL": "file",
    "PIP_NO_INDEX": "1",
    "UV_OFFLINE": "1",
    "CARGO_NET_OFFLINE": "true",
    "npm_config_offline": "true",
}
_HOOKS_NOT_INSTALLED = (
    r"(?m)^(?:An unexpected error has occurred|error: Failed to (?:init|install))"
)
_LOOKS_LIKE_A_CHECK = r"^(?!(?:test|\[|git|mkdir|cp|mv|rm) ).*(?:test|lint|check|fmt|format)"


class TimedOut(Exception):
    pass


def rewrites_files(check: Check) -> bool:
    return re.search(_HOOK_MANAGER, check.shown) is not None


def execute(
    check: Check, command: Command, files: list[str], changed: list[str], deadline: float
) -> list[Failure]:
    """Run one of the check's commands on `files`, and return a failure for each step that failed.

    `changed` are the turn's paths. Raises CannotRun or TimedOut where there is no answer.
    """
    if not os.path.isdir(check.folder):
        raise CannotRun(f"there is no folder {check.folder}.")
    imports, package = python.Imports(check), node.Package(check, changed)
    env = {**_environment(check), **imports.env}
    top = worktree.top(check.project) or check.project
    folders = (check.folder, top, worktree.main_tree(top) or top)
    planned = steps.of(command, files)
    planned = planned if command is check.fix else package.around(planned)
    failures = []
    for step in planned:
        status, text = _run(step, check, env, deadline)
        if status and "files were modified by this hook" in text:
            status, text = _run(step, check, env, deadline)
        if status == 0:
            continue
        imports.require_built(text, changed)
        package.require_installed(text)
        if rewrites_files(check) and re.search(_HOOKS_NOT_INSTALLED, text):
            remedy = "Run it once by hand: hookgen lets it download nothing."
            raise CannotRun(f"not all of its hooks are installed. {remedy}")
        failure = Failure(step.shown, status, _with_paths_here(text, check.folder, top), folders)
        failures.append(failure)
        # What follows a failed `mkdir` or `test -f` must not run.
        last = step.shown.rpartition(" && ")[2]
        is_a_check = failure.is_parsed or step.files or re.search(_LOOKS_LIKE_A_CHECK, last)
        if step is not planned[-1] and not is_a_check:
            failure.stopped_early = True
            break
    if not failures:
        package.require_fresh()
    return failures


def _with_paths_here(text: str, folder: str, top: str) -> str:
    """A cache that worktrees share, such as golangci-lint's, replays another one's paths."""

    def moved(path: re.Match[str]) -> str:
        here = worktree.same_in(top, os.path.join(folder, path[0]))
        return os.path.relpath(here, folder) if here else path[0]

    return re.sub(r"(?m)^(?:\.\.|\.claude)[/\\][^:\n]+(?=:\d)", moved, text)


def _environment(check: Check) -> dict[str, str]:
    env = {**os.environ, **_ENVIRONMENT, **_tools.environment(check.folder, check.project)}
    for name, flags in _KEEP_GOING.items():
        env[name] = f"{env.get(name, '')} {flags}".strip()
    return {**env, **(_NO_DOWNLOADS if rewrites_files(check) else {}), **check.env}


def _run(step: steps.Step, check: Check, env: dict[str, str], deadline: float) -> tuple[int, str]:
    if time.monotonic() >= deadline:
        raise TimedOut
    try:
        if isinstance(step.command, str):
            argv = [process.shell(), "-c", step.command, "sh", *step.files]
        else:
            argv = [check.find(step.command[0]) or step.command[0], *step.command[1:]]
        status, printed = child.run(argv, check.folder, env, deadline - time.monotonic())
    except (OSError, ValueError) as error:
        return 127, str(error)
    if status is None:
        raise TimedOut
    return status, output.plain(printed)
