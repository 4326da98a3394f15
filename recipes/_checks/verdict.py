"""Runs a check on the worktree as it is, and holds what came of it."""

from __future__ import annotations

import tempfile
import time

from recipes._checks import environment
from recipes._checks.check import CannotRun, Check
from recipes._checks.execute import Execution, Processes, TimedOut
from recipes._journal import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._checks.findings import Finding
    from recipes._checks.outcome import Failure

PASSED, CACHED, FLAKY, NO_TESTS = "passed", "cached", "flaky", "no-tests"
FAILED, KNOWN, NOT_RUN, TIMED_OUT = "failed", "known", "not-run", "timed-out"
DORMANT = "dormant"


class Verdict:
    """`result` is FAILED if any finding is `new`, and KNOWN if all are `old`.

    failures: the steps that failed. cause: why the check, or a part of it, did not run.
    doubt: why nothing could show that a failure is old.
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


def reach(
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
