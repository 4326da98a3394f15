"""What came of a check."""

from __future__ import annotations

from recipes._checks.check import Check
from recipes._runtime import Json

PASSED, CACHED, FLAKY, NO_TESTS = "passed", "cached", "flaky", "no-tests"
FAILED, KNOWN, NOT_RUN, TIMED_OUT = "failed", "known", "not-run", "timed-out"
DORMANT = "dormant"
PASSES = (PASSED, CACHED, FLAKY)


class Verdict:
    """`result` is FAILED if any failure is new, and KNOWN if all were seen before the turn.

    new, old: those failures, a line each. text: the output. cause: why a part of it did not run.
    is_parsed: the lines name tests or faults in files. stopped_early: it left something unchecked.
    is_repeat: the same content has failed in this way before, on this occasion.
    got_past: a failure that it had before or during the turn is gone.
    """

    def __init__(self, check: Check, result: str, cause: str = "") -> None:
        self.check = check
        self.result = result
        self.cause = cause
        self.status = 0
        self.new: list[str] = []
        self.old: list[str] = []
        self.text = ""
        self.seconds = 0.0
        self.is_parsed = self.stopped_early = self.is_repeat = self.got_past = False

    def discount(self, earlier: list[Verdict]) -> None:
        """Two checks may run one tool. What the earlier one has reported is no news from this."""
        if self.result != FAILED or not self.is_parsed:
            return
        unexplained = set(self.new).difference(*(one.old for one in earlier))
        if not unexplained:
            self.result, self.old, self.new = KNOWN, self.new + self.old, []
        elif not unexplained.difference(*(one.new for one in earlier)):
            self.is_repeat = True

    @property
    def record(self) -> Json:
        """For the log."""
        return {"name": self.check.name, "result": self.result, "ms": round(self.seconds * 1000)}

    @property
    def has_passed(self) -> bool:
        return self.result in PASSES and not self.status
