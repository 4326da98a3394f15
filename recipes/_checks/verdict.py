"""What came of a check."""

from __future__ import annotations

from recipes._checks.check import Check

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

    def set_aside(self, troubled: list[Failure]) -> None:
        """Take out the steps whose tool could not work, for a reason that is not the agent's."""
        self.failures = [failure for failure in self.failures if failure not in troubled]
        for failure in troubled:
            if failure.trouble and not failure.has_no_tests:
                self.cause = failure.trouble.cause
        if not self.failures:
            self.result = NOT_RUN if self.cause else NO_TESTS
        self.new = [finding for failure in self.failures for finding in failure.findings]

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
        return self.result in (PASSED, CACHED, FLAKY) and not self.failures

    @property
    def sends_back(self) -> bool:
        return self.result == FAILED and not self.is_repeat
