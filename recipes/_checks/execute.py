"""Runs one check's commands, in the real tree or on a copy, and holds what came of it."""

from __future__ import annotations

import os
import re
import shlex
import signal
import tempfile
import time

from recipes._checks import environment, steps
from recipes._checks.check import CannotRun, Check
from recipes._journal import Journal
from recipes._runtime import process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._checks.findings import Finding
    from recipes._checks.outcome import Failure
    from recipes._checks.tree_copy import TreeCopy

PASSED, CACHED, FLAKY, NO_TESTS = "passed", "cached", "flaky", "no-tests"
FAILED, KNOWN, NOT_RUN, TIMED_OUT = "failed", "known", "not-run", "timed-out"
DORMANT = "dormant"
LINGER_SECONDS = 1.0
_LOOKS_LIKE_A_CHECK = r"^(?!(?:test|\[|git|mkdir|cp|mv|rm) ).*(?:test|lint|check|fmt|format)"
_PYTEST_STOPPED = rb"!+ (?:stopping after \d+ failure|Interrupted: \d+ error)"


class TimedOut(CannotRun):
    pass


class Processes:
    """Runs the programs of one event until `deadline`, a `time.monotonic()` reading.

    Each has a session of its own, so an interruption would not reach it. Within a `with` block on
    the main thread, a signal that ends the hook ends them too.
    """

    def __init__(self, deadline: float) -> None:
        self.deadline = deadline
        self._running: set[process.Program] = set()
        self._received = 0

    def __enter__(self) -> Processes:
        self._handlers = {number: signal.signal(number, self._end_all) for number in process.ENDING}
        return self

    def __exit__(self, *error: object) -> None:
        if self._received:
            os._exit(128 + self._received)
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def run(
        self, command: list[str], cwd: str, env: dict[str, str], timeout: float
    ) -> process.Finished:
        """Run a check's program. A server that it leaves running is ended soon after it."""
        program = process.Program(command, cwd, env=env, as_log=True)
        self._running.add(program)
        # A signal that came while the check was starting could not end it yet.
        done = program.finish(0 if self._received else timeout, LINGER_SECONDS)
        self._running.discard(program)
        if self._received:
            raise KeyboardInterrupt
        return done

    def _end_all(self, number: int, frame: object) -> None:
        self._received = number
        for program in list(self._running):
            program.end()


class Execution:
    """Runs commands of `check` within its timeout. Raises CannotRun, also when time runs out."""

    def __init__(self, check: Check, processes: Processes, copy: TreeCopy | None = None) -> None:
        self.check = check
        self.moved = copy.moved if copy else str
        self.folder = self.moved(check.folder)
        self.env = environment.variables(check, copy)
        # The scripts of the JavaScript package that the check runs in.
        self.scripts: dict[str, str] = {}
        self.began = time.time()
        self._copy = copy
        self._processes = processes
        self._deadline = min(time.monotonic() + check.timeout, processes.deadline)

    def of_check(self, files: list[str] | None, changed: list[str]) -> list[Failure]:
        """Check `files`, or with None the whole project. `changed` are the agent's paths."""
        check = self.check
        planned = steps.of(check.whole_command if files is None else check.run, files or [])
        if files and check.rewrites_files and self._copy:
            self._copy.track([os.path.join(check.folder, file) for file in files])
        if not check.is_below("package.json"):
            return self.run(planned)
        from recipes._checks.node import NodePackage

        package = NodePackage(check, changed)
        self.scripts = package.scripts
        failures = self.run(package.around(planned))
        if not failures:
            package.require_fresh()
        return failures

    def run(self, planned: list[steps.CheckStep]) -> list[Failure]:
        """Return a failure for each step that failed."""
        if not os.path.isdir(self.folder):
            raise CannotRun(f"there is no folder {self.check.folder}.")
        failures = []
        for step in planned:
            if failure := self._run_step(step):
                failures.append(failure)
                # Go on after a failed check, but not after a failed `mkdir` or `test -f`.
                is_a_check = step.files or re.search(_LOOKS_LIKE_A_CHECK, step.last_command)
                if step is not planned[-1] and not (is_a_check or failure.is_parsed):
                    failure.stopped_early = True
                    break
        return failures

    def _run_step(self, step: steps.CheckStep) -> Failure | None:
        with tempfile.TemporaryDirectory(prefix="hookgen-") as scratch:
            report = os.path.join(scratch, "report")
            flags = steps.flags(step.shown, self.scripts, report)
            self.began = time.time()
            status, printed = self._start(step, flags, self.env)
            if status and re.search(_PYTEST_STOPPED, printed):
                # A script started pytest, so only a variable can make it go on after a failure.
                options = {**os.environ, **self.env}.get("PYTEST_ADDOPTS", "")
                added = {"PYTEST_ADDOPTS": " ".join([options, *steps.KEEP_PYTEST_GOING])}
                again = self._start(step, flags, {**self.env, **added})
                status, printed = again if again[0] else (status, printed)
            if status == 0:
                return None
            from recipes._checks import outcome

            return outcome.read(self, " ".join([step.shown, *flags]), status, printed, report)

    def _argv(self, step: steps.CheckStep, flags: list[str]) -> list[str]:
        if isinstance(step.command, str):
            line = f"{step.command.rstrip()} {shlex.join(flags)}" if flags else step.command
            return [process.shell(), "-c", self.moved(line), "sh", *step.files]
        program, *arguments = step.command
        program = process.shell() if program == "sh" else self.check.find(program) or program
        return [*map(self.moved, [program, *arguments]), *flags]

    def _start(
        self, step: steps.CheckStep, flags: list[str], env: dict[str, str]
    ) -> tuple[int, bytes]:
        seconds = self._deadline - time.monotonic()
        if seconds > 0:
            try:
                argv = self._argv(step, flags)
                done = self._processes.run(argv, self.folder, env, seconds)
            except (OSError, ValueError) as error:
                return 127, str(error).encode("utf-8", "replace")
            if done.status is not None:
                return done.status, done.stdout
        if self._deadline == self._processes.deadline:
            raise TimedOut("the hook's time was used up. Use quicker checks.")
        limit = self.check.timeout
        raise TimedOut(f"it timed out after {limit:g} s and was ended. Raise its `timeout`.")


class Verdict:
    """One check's outcome. `result` is FAILED if a finding is `new`, and KNOWN if all are `old`.

    failures: the steps that failed. cause: why the check, or a part of it, did not run.
    doubt: why hookgen could not tell whether a failure is old.
    is_repeat: the agent has been sent back for these failures, and need not be again.
    """

    def __init__(self, check: Check, result: str, cause: str = "") -> None:
        self.check = check
        self.result = result
        self.cause = cause
        self.doubt = ""
        self.failures: list[Failure] = []
        self.new: list[Finding] = []
        self.old: list[Finding] = []
        self.seconds = 0.0
        self.is_repeat = False

    def fail(self, failures: list[Failure]) -> None:
        self.result, self.failures = FAILED, failures
        self.new = [finding for failure in failures for finding in failure.findings]

    def excuse_trouble(self) -> None:
        """Take out the steps whose tool could not work, since that is not the agent's doing."""
        for failure in self.failures:
            if failure.trouble and not failure.has_no_tests:
                self.cause = failure.trouble.cause
        if self.failures:
            self.fail([failure for failure in self.failures if not failure.trouble])
            if not self.failures:
                self.result = NOT_RUN if self.cause else NO_TESTS

    @property
    def status(self) -> int:
        return self.failures[-1].status if self.failures else 0

    @property
    def text(self) -> str:
        return "\n".join(failure.text for failure in self.failures)

    @property
    def record(self) -> dict[str, object]:
        """For the log."""
        return {"name": self.check.name, "result": self.result, "ms": round(self.seconds * 1000)}

    @property
    def has_passed(self) -> bool:
        return self.result in (PASSED, CACHED, FLAKY)

    @property
    def sends_back(self) -> bool:
        return self.result == FAILED and not self.is_repeat


def attempt(
    check: Check, changed: list[str] | None, journal: Journal, processes: Processes
) -> Verdict:
    """Check the `changed` paths, or with None the whole project. All that fails is `new`."""
    if check.withheld:
        return Verdict(check, NOT_RUN, check.withheld)
    verdict, began = Verdict(check, PASSED), time.monotonic()
    files = None if changed is None else check.scope(changed)
    try:
        with tempfile.TemporaryDirectory(prefix="hookgen-") as scratch:
            copy = None
            if environment.needs_a_copy(check):
                from recipes._checks.tree_copy import TreeCopy

                copy = TreeCopy(journal, scratch, processes.deadline)
            if failures := Execution(check, processes, copy).of_check(files, changed or []):
                verdict.fail(failures)
    except TimedOut as error:
        verdict = Verdict(check, TIMED_OUT, str(error))
    except (CannotRun, OSError) as error:
        verdict = Verdict(check, NOT_RUN, str(error))
    verdict.seconds = time.monotonic() - began
    return verdict
