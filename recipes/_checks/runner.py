"""Runs the checks of one event, and keeps what they found for later ones."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from functools import partial

from recipes import _turn
from recipes._checks import execute, report
from recipes._checks import verdict as results
from recipes._checks.check import FILES, CannotRun, Check, shown, watch
from recipes._checks.content import Content
from recipes._checks.judgement import Judgement
from recipes._checks.outcome import Failure
from recipes._checks.verdict import Verdict
from recipes._checks.work import Work
from recipes._runtime import Decision, Json, state
from recipes._runtime.git import merging
from recipes._turn import listing

KEPT_PASSES = 20
MAX_TIMEOUTS = 2


class Runner:
    """Within a conversation, a check does not run again on content that it has passed.

    occasion: a turn's stops, or its commits. A check that fails is run once more on the same
    content and occasion, to see whether it is flaky. deadline: a `time.monotonic()` reading.
    """

    def __init__(
        self, work: Work, recipe: str, occasion: str, deadline: float, tree: Json | None = None
    ) -> None:
        self.work = work
        self.content = Content(work.event, tree)
        self.verdicts: list[Verdict] = []
        self._event = work.event
        self._recipe = recipe
        self._occasion = occasion
        self._deadline = deadline
        self._judgements: list[Judgement] = []
        self._failed_fixes: dict[str, list[Failure]] = {}

    def fix(self, checks: list[Check]) -> None:
        """Run the checks' `fix` commands. What they write becomes part of the work."""
        checks = [one for one in checks if one.fix and not self._has_passed(one)]
        settled = self._settled() if checks else []
        for check in checks:
            takes_files = FILES in shown(check.fix)
            if not takes_files and settled != self.work.paths:
                continue
            files, deadline = check.files(settled), self._deadline_of(check)
            try:
                failures = execute.execute(check, check.fix, files, [], deadline)
            except (CannotRun, execute.TimedOut):
                continue
            # A fixer fails on what the check will report. A generator leaves its output stale.
            if not takes_files and check.fix != check.run:
                self._failed_fixes[check.name] = failures
        if checks:
            before, self.content = self.content, Content(self._event)
            self.work.paths = sorted({*self.work.paths, *self.content.differences(before)})

    def judge(self, checks: list[Check]) -> Iterator[Verdict]:
        """A verdict for each check, cheapest first. Leave the loop to spare the others."""

        def rank(check: Check) -> tuple[bool, float, int]:
            seconds = self._history(check).get("seconds", 0)
            return bool(check.backs_up), check.cost, round(seconds * 2)

        for check in sorted(checks, key=rank):
            if not any(v.check.name == check.backs_up and v.has_passed for v in self.verdicts):
                self.verdicts.append(self._verdict(check))
                yield self.verdicts[-1]

    def remember(self, *, others_may_edit: bool) -> list[str]:
        """Store the results, and return the files that were edited while the checks ran.

        What a check writes is not the turn's work, nor a reason to run it again.
        """
        before = self.content
        if any(one.verdict.result != results.CACHED for one in self._judgements):
            self.content = Content(self._event)
        watched = partial(watch, [one.check for one in self.verdicts]) if others_may_edit else None
        edits = self.content.set_aside_since(before, self.work.paths, watched)
        tree = listing.marked(_turn.top(self._event), self.content.tree) if self._judgements else {}
        for one in self._judgements:
            is_edited = any(map(one.check.covers, edits))
            if not (is_edited and others_may_edit):
                self._store(one, tree, [before] if is_edited else [before, self.content])
        return edits

    def decision(self) -> Decision:
        """What the user should hear besides new failures, and the record for the log."""
        lines = report.news(self._event, self._recipe, self._occasion, self.verdicts)
        details: Json = {"checks": [one.record for one in self.verdicts]}
        return Decision(message="\n".join(lines), rule=report.rule(self.verdicts), details=details)

    def _verdict(self, check: Check) -> Verdict:
        history = self._history(check)
        failed = history.get("failed", {})
        is_repeat = failed.get("on") == [self._occasion, self.content.digest()]
        if is_repeat and (failed["verdict"]["is_repeat"] or not failed["verdict"]["new"]):
            verdict = Verdict(check, "")
            vars(verdict).update(failed["verdict"], seconds=0.0)
            return verdict
        if history.get("timeouts", 0) >= MAX_TIMEOUTS:
            return Verdict(check, results.TIMED_OUT)
        judgement = Judgement(check, self._recipe, self.work, self._files(check))
        if judgement.files == []:
            return Verdict(check, results.NOT_RUN, "it would rewrite files of an unfinished merge.")
        self._judgements.append(judgement)
        if self._has_passed(check):
            judgement.weigh([], results.CACHED)
            return judgement.verdict
        deadline = self._deadline_of(check)
        judgement.run(deadline, self._failed_fixes.get(check.name, []))
        verdict = judgement.verdict
        verdict.is_repeat = is_repeat
        if is_repeat and verdict.result in (results.PASSED, results.KNOWN):
            verdict.result = results.FLAKY
        verdict.discount([one for one in self.verdicts if one.check.folder == check.folder])
        is_slow = verdict.result == results.TIMED_OUT
        if is_slow and deadline == self._deadline:
            verdict.cause = "the hook's time was used up. Use quicker checks."
        timeouts = history.get("timeouts", 0) + (deadline < self._deadline)
        self._note(check, seconds=verdict.seconds, timeouts=timeouts if is_slow else 0)
        return verdict

    def _store(self, judgement: Judgement, tree: Json, judged: list[Content]) -> None:
        check, verdict = judgement.check, judgement.verdict
        judgement.remember(tree)
        if verdict.status:
            kept = {**vars(verdict), "text": verdict.text[-1000:]}
            del kept["check"]
            on = [self._occasion, self.content.digest()]
            self._note(check, failed={"on": on, "verdict": kept})
        elif verdict.has_passed:
            passes = [
                *self._history(check).get("passed", ()),
                *{self._digest(check, c) for c in judged},
            ]
            self._note(check, passed=passes[-KEPT_PASSES:], failed={})

    def _files(self, check: Check) -> list[str] | None:
        return check.scope(self._settled() if execute.rewrites_files(check) else self.work.paths)

    def _settled(self) -> list[str]:
        """The work's paths, without those that an unfinished merge holds."""
        files = {os.path.join(self._event.project, path): path for path in self.work.paths}
        held = merging.among(list(files))
        return [path for file, path in files.items() if file not in held]

    def _has_passed(self, check: Check) -> bool:
        return self._digest(check, self.content) in self._history(check).get("passed", ())

    def _digest(self, check: Check, content: Content) -> str:
        return content.digest(check.covers) + state.key(repr(self._files(check)))

    def _deadline_of(self, check: Check) -> float:
        return min(time.monotonic() + check.timeout, self._deadline)

    def _history(self, check: Check) -> Json:
        found = state.read(self._file(check))
        return found if isinstance(found, dict) else {}

    def _note(self, check: Check, **fields: object) -> None:
        state.write(self._file(check), {**self._history(check), **fields})

    def _file(self, check: Check) -> str:
        return state.path(self._event.session, f"{self._recipe}-check-{check.key}")
