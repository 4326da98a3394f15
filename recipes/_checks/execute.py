"""Runs one check's commands, in the real tree or on a copy of it."""

from __future__ import annotations

import glob
import os
import re
import shlex
import tempfile
import time

from recipes._checks import environment, node, runners, steps
from recipes._checks.check import CannotRun, Check
from recipes._checks.child import Children
from recipes._runtime import process, worktree
from recipes._tools import output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._checks.check import Command
    from recipes._checks.outcome import Failure
    from recipes._checks.tree_copy import TreeCopy

_HOOKS_NOT_INSTALLED = (
    r"(?m)^(?:An unexpected error has occurred|error: Failed to (?:init|install))"
)
_LOOKS_LIKE_A_CHECK = r"^(?!(?:test|\[|git|mkdir|cp|mv|rm) ).*(?:test|lint|check|fmt|format)"
_PYTEST_STOPPED = r"(?m)^!+ (?:stopping after \d+ failure|Interrupted: \d+ error)"


class TimedOut(Exception):
    pass


class Execution:
    """Runs commands of `check` until `deadline`, a `time.monotonic()` reading."""

    def __init__(
        self, check: Check, children: Children, deadline: float, copy: TreeCopy | None = None
    ) -> None:
        self._check = check
        self._children = children
        self._deadline = deadline
        self._moved = copy.moved if copy else str
        self._folder = self._moved(check.folder)
        self._is_on_a_copy = copy is not None
        self.env = environment.variables(check, copy)

    def of_check(self, files: list[str] | None, changed: list[str]) -> list[Failure]:
        """Check `files`, or with None the whole project. `changed` are the agent's paths."""
        package = node.NodePackage(self._check, changed)
        command = self._check.whole_command if files is None else self._check.run
        failures = self._run_all(package.around(steps.of(command, files or [])), package.scripts)
        if not failures:
            package.require_fresh()
        return failures

    def of_fix(self, files: list[str]) -> list[Failure]:
        return self._run_all(steps.of(self._check.fix, files), {})

    def _run_all(self, planned: list[steps.CheckStep], scripts: dict[str, str]) -> list[Failure]:
        """Return a failure for each step that failed. Raises CannotRun or TimedOut."""
        if not os.path.isdir(self._folder):
            raise CannotRun(f"there is no folder {self._check.folder}.")
        failures = []
        for step in planned:
            with tempfile.TemporaryDirectory(prefix="hookgen-") as scratch:
                failure = self._run(step, scripts, os.path.join(scratch, "report"))
            if failure is None:
                continue
            failures.append(failure)
            # What follows a failed `mkdir` or `test -f` must not run.
            last = step.shown.rpartition(" && ")[2]
            is_a_check = failure.is_parsed or step.files or re.search(_LOOKS_LIKE_A_CHECK, last)
            if step is not planned[-1] and not is_a_check:
                failure.stopped_early = True
                break
        return failures

    def _run(self, step: steps.CheckStep, scripts: dict[str, str], report: str) -> Failure | None:
        began = time.time()
        argv = self._argv(step.command, step.files, runners.flags(step.shown, scripts, report))
        status, text = self._start(argv, self.env)
        if status and "files were modified by this hook" in text and not self._is_on_a_copy:
            status, text = self._start(argv, self.env)
        if status == 0:
            return None
        if re.search(_PYTEST_STOPPED, text):
            # A script started pytest, so only a variable can reach it.
            options = [self.env.get("PYTEST_ADDOPTS") or os.environ.get("PYTEST_ADDOPTS", "")]
            options += runners.KEEP_PYTEST_GOING
            again = self._start(argv, {**self.env, "PYTEST_ADDOPTS": " ".join(options)})
            status, text = again if again[0] else (status, text)
        if self._check.rewrites_files and re.search(_HOOKS_NOT_INSTALLED, text):
            remedy = "Run it once by hand: hookgen lets it download nothing."
            raise CannotRun(f"not all of its hooks are installed. {remedy}")
        if "Error: parallel golangci-lint is running" in text:
            raise CannotRun("another golangci-lint was running. Give it --allow-parallel-runners.")
        return self._failure(step, status, text, [report, *self._own_reports(began)])

    def _failure(
        self, step: steps.CheckStep, status: int, text: str, reports: list[str]
    ) -> Failure:
        from recipes._checks.outcome import Failure

        check = self._check
        real = (check.folder, check.top, worktree.main_tree(check.top))
        folders = (*real, *map(self._moved, real))
        reported = [test for file in reports for test in runners.failed_tests(file, folders)]
        return Failure(step.shown, status, self._with_paths_here(text), folders, reported)

    def _own_reports(self, began: float) -> list[str]:
        pattern = os.path.join(glob.escape(self._folder), self._check.report)
        found = glob.glob(pattern, recursive=True) if self._check.report else []
        # A file's time comes from a coarser clock.
        return [file for file in sorted(found) if os.path.getmtime(file) > began - 0.05]

    def _with_paths_here(self, text: str) -> str:
        """A cache that trees share, such as golangci-lint's, replays another tree's paths."""

        def here(found: re.Match[str]) -> str:
            path = os.path.normpath(os.path.join(self._folder, found[0]))
            path = self._moved(worktree.same_in(self._check.top, path) or path)
            return os.path.relpath(path, self._folder)

        return re.sub(r"(?m)^(?:\.\.|\.claude)[/\\][^:\n]+(?=:\d)", here, text)

    def _argv(self, command: Command, files: list[str], flags: list[str]) -> list[str]:
        if isinstance(command, str):
            line = f"{command.rstrip()} {shlex.join(flags)}" if flags else command
            return ["sh", "-c", self._moved(line), "sh", *files]
        program = self._check.find(command[0]) or command[0]
        return [*map(self._moved, [program, *command[1:]]), *flags]

    def _start(self, argv: list[str], env: dict[str, str]) -> tuple[int, str]:
        seconds = self._deadline - time.monotonic()
        if seconds <= 0:
            raise TimedOut
        try:
            program = process.shell() if argv[0] == "sh" else argv[0]
            status, printed = self._children.run([program, *argv[1:]], self._folder, env, seconds)
        except (OSError, ValueError) as error:
            return 127, str(error)
        if status is None:
            raise TimedOut
        return status, output.plain(printed)
