"""Runs checks, and remembers for the conversation what each one said of which content."""

from __future__ import annotations

import time

from recipes._checks import output
from recipes._checks.check import Check
from recipes._checks.content import Content
from recipes._checks.execute import Result, execute
from recipes._runtime import Event, Options, state

KEPT_PASSES = 20
MAX_TIMEOUTS = 2


class Failure:
    """`repeated` says that it is an earlier run's, since no file has changed."""

    def __init__(self, check: Check, status: int | None, text: str, repeated: bool) -> None:
        self.check = check
        self.status = status
        self.text = text
        self.repeated = repeated

    @property
    def for_claude(self) -> str:
        return (
            f"The check {self.check.title} failed with exit status {self.status}:\n\n"
            f"{self.text or '(no output)'}\n\n"
            "The failure may be older than your change. If your change caused it, repair the "
            "cause, and do not weaken or skip the check. If not, leave it and tell the user."
        )

    @property
    def for_user(self) -> str:
        heading = f"- {self.check.title}, exit status {self.status}"
        return "\n    ".join([heading, *output.summary(self.text)])


class Runner:
    """Runs checks for one event.

    occasion: a failure stands, with no new run, while this and the content stay the same. On
    another occasion the cause may have gone without a trace in the files, as a stopped server has.
    news: lines for the user, about checks that could not give an answer.
    """

    def __init__(
        self, event: Event, recipe: str, occasion: str, deadline: float, tree: Options | None = None
    ) -> None:
        self.content = Content(event, tree)
        self.news: list[str] = []
        self._event = event
        self._recipe = recipe
        self._occasion = occasion
        self._deadline = deadline
        self._ran: list[tuple[Check, Result]] = []

    def in_order(self, checks: list[Check]) -> list[Check]:
        """Cheapest first. One that Claude left failing goes last, or it would hide the others."""

        def rank(check: Check) -> tuple[bool, float, int]:
            history = self._history(check)
            left = history.get("failure", {}).get("occasion", self._occasion) != self._occasion
            return left, check.cost, round(history.get("seconds", 0) * 2)

        return sorted(checks, key=rank)

    def failure(self, check: Check) -> Failure | None:
        """How the check fails on this content, if it does."""
        history = self._history(check)
        if self.content.digest(check.covers) in history.get("passed", ()):
            return None
        known = history.get("failure", {})
        if (known.get("occasion"), known.get("content")) == (self._occasion, self.content.digest()):
            return Failure(check, known["status"], known["text"], repeated=True)
        if history.get("timeouts", 0) >= MAX_TIMEOUTS:
            return None
        result = self._run(check)
        if result.kind != "failed":
            return None
        return Failure(check, result.status, result.text, repeated=False)

    def remember(self, sources: list[str]) -> list[str]:
        """Store the results, and return the files that were edited while the checks ran.

        What a check itself writes must not look like a repair, or like a reason to run it again.
        """
        if not self._ran:
            return []
        before, self.content = self.content, Content(self._event)
        edits = self.content.edits_since(before, sources)
        for check, result in self._ran:
            if result.kind == "passed":
                judged = [before] if any(map(check.covers, edits)) else [before, self.content]
                passes = [*self._history(check).get("passed", ())]
                passes += {content.digest(check.covers) for content in judged}
                self._note(check, passed=passes[-KEPT_PASSES:], failure={})
            elif result.kind == "failed":
                where = {"occasion": self._occasion, "content": self.content.digest()}
                self._note(check, failure={**where, "status": result.status, "text": result.text})
        self._ran.clear()
        return edits

    def forget_failure(self, check: Check) -> None:
        self._note(check, failure={})

    def _run(self, check: Check) -> Result:
        began = time.monotonic()
        allowed = min(check.timeout, self._deadline - began)
        result = execute(check, allowed) if allowed > 0 else Result("slow")
        timeouts = self._history(check).get("timeouts", 0) + (allowed == check.timeout)
        seconds = time.monotonic() - began
        self._note(check, seconds=seconds, timeouts=timeouts if result.kind == "slow" else 0)
        if result.kind in ("missing", "slow"):
            self._tell(check, result, allowed)
        self._ran.append((check, result))
        return result

    def _tell(self, check: Check, result: Result, allowed: float) -> None:
        option = f"{self._recipe}.checks.{check.name}"
        if result.kind == "missing":
            text = f"could not run: {result.text}\nInstall what it needs, or change {option}"
        elif allowed < check.timeout:
            text = f"ran out of time, as the hook's own was used up. Use a quicker {option}"
        else:
            text = (
                f"timed out after {check.timeout:g} s and was ended. After {MAX_TIMEOUTS} timeouts "
                f"in a row this conversation skips it. Raise {option}.timeout"
            )
        if state.first_time(self._event.session, f"{check.key} {result.kind}"):
            self.news.append(f"hookgen: the check {check.title} {text} in .claude/hookgen.json.")

    def _history(self, check: Check) -> Options:
        found = state.read(self._file(check))
        return found if isinstance(found, dict) else {}

    def _note(self, check: Check, **fields: object) -> None:
        state.write(self._file(check), {**self._history(check), **fields})

    def _file(self, check: Check) -> str:
        return state.path(self._event.session, f"{self._recipe}-check-{check.key}")
