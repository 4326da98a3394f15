"""Runs the checks of one event, and tells the agent's failures from older ones."""

from __future__ import annotations

import os
import time

from recipes._checks import report, trial
from recipes._checks import verdict as results
from recipes._checks.check import Check
from recipes._checks.child import Children
from recipes._checks.history import History
from recipes._checks.verdict import Verdict
from recipes._checks.work import Work
from recipes._runtime import Decision, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._checks.baseline import Baselines
    from recipes._checks.outcome import Failure

MAX_TIMEOUTS = 2


class CheckRunner:
    """occasion: a turn's stops, or its commits. deadline: a `time.monotonic()` reading."""

    def __init__(self, work: Work, occasion: str, deadline: float) -> None:
        self.work = work
        self.verdicts: list[Verdict] = []
        self._occasion = occasion
        self._deadline = deadline
        self._children = Children()
        self._baselines: Baselines | None = None
        # The generators that failed, by their check's name. Their output is stale.
        self.failed_fixes: dict[str, list[Failure]] = {}
        # The gate deletes this file when the agent runs a command, which may repair anything.
        self._idle_file = state.path(work.event.session, "no-command-since-failure")

    def judge(self, checks: list[Check], spares: bool) -> None:
        """Add a verdict for each check. With `spares`, start none after a new failure."""
        with self._children:
            try:
                for group in trial.rounds(checks):
                    passed = {verdict.check.name for verdict in self.verdicts if verdict.has_passed}
                    self._judge_round([check for check in group if check.backs_up not in passed])
                    if spares and any(verdict.sends_back for verdict in self.verdicts):
                        break
            finally:
                if self._baselines:
                    self._baselines.close()
        if any(verdict.result == results.FAILED for verdict in self.verdicts):
            state.write(self._idle_file, True)
        self._outlast_bytecode()

    def decision(self) -> Decision:
        """What the user should hear besides new failures, and the record for the log."""
        lines = report.notices(self.work.event, self.work.recipe, self._occasion, self.verdicts)
        details: dict[str, object] = {"checks": [verdict.record for verdict in self.verdicts]}
        return Decision(message="\n".join(lines), rule=report.rule(self.verdicts), details=details)

    def _judge_round(self, checks: list[Check]) -> None:
        histories = {check: self.work.history(check) for check in checks}
        verdicts, needed = [], []
        for check, history in histories.items():
            if self.work.has_passed(check, history):
                verdicts.append(Verdict(check, results.CACHED))
            elif history.timeouts >= MAX_TIMEOUTS:
                verdicts.append(Verdict(check, results.TIMED_OUT))
            else:
                needed.append(check)
        # Baselines come afterwards, so that no other check reads the real files meanwhile.
        for verdict in verdicts + trial.at_once(needed, self._run):
            history = histories[verdict.check]
            if verdict.failures:
                self._compare(verdict, history)
            elif failed_fix := self.failed_fixes.get(verdict.check.name):
                verdict.result, verdict.failures = results.FAILED, failed_fix
                verdict.set_aside([failure for failure in failed_fix if failure.trouble])
            self._record(verdict, history)
            self.verdicts.append(verdict)

    def _run(self, check: Check) -> Verdict:
        work, files = self.work, check.scope(self.work.paths)
        attempt = trial.Trial(work.journal, self._children, work.paths, self._deadline)
        # A check such as pre-commit may write only to files that are the agent's alone.
        if not check.rewrites_files or files != check.files(work.rewritable()):
            return attempt.run(check, files, on_a_copy=check.rewrites_files)
        with work.journal.rewriting(check.shown):
            verdict = attempt.run(check, files)
        self.work = Work(work.event, work.recipe)
        return verdict

    def _compare(self, verdict: Verdict, history: History) -> None:
        """Move the findings that the baseline has too from `new` to `old`."""
        from recipes._checks.baseline import Baseline, Baselines, name_of, not_among
        from recipes._tools import trouble

        check, began = verdict.check, time.monotonic()
        troubled = [failure for failure in verdict.failures if failure.trouble]
        if not self.work.changes or (check.must_pass and not troubled):
            return
        self._baselines = self._baselines or Baselines(self.work, self._children, self._deadline)
        baseline = self._baselines.of(check, verdict.failures, history)
        verdict.seconds += time.monotonic() - began
        if baseline.trouble:
            verdict.set_aside(troubled)
        if baseline.trouble not in ("", trouble.EMPTY) and not troubled:
            baseline = Baseline([], doubt="its tool cannot run on a copy without the changes")
        if not verdict.failures or check.must_pass:
            return
        changes = self.work.changes
        ends = [
            path for path, change in changes.items() if change.before.exists != change.now.exists
        ]
        found = verdict.new
        new = not_among(found, baseline.names, list(map(check.from_folder, ends)))
        if not baseline.doubt:
            verdict.new, verdict.old = new, [finding for finding in found if finding not in new]
            verdict.result = results.FAILED if new else results.KNOWN
        elif not (new and baseline.names):
            verdict.doubt = baseline.doubt
            verdict.is_repeat = not not_among(found, history.doubted, [])
            history.doubted = list(map(name_of, found))

    def _record(self, verdict: Verdict, history: History) -> None:
        check, content = verdict.check, self.work.digest(verdict.check)
        moment = f"{self._occasion} {self.work.mark()}"
        is_unchanged = history.failed_at == moment
        if verdict.result == results.FAILED:
            verdict.is_repeat |= is_unchanged or self._was_reported(verdict)
            history.failed_at, history.failed_on = moment, content
        elif verdict.has_passed:
            is_same = is_unchanged and history.failed_on == content
            if is_same and os.path.exists(self._idle_file):
                verdict.result = results.FLAKY
            history.add_pass(self.work.pass_key(check))
        if verdict.result in (results.KNOWN, results.NO_TESTS) or verdict.has_passed:
            history.settled = self.work.mark(check)
        if verdict.result != results.TIMED_OUT:
            history.timeouts = 0
        elif verdict.seconds >= check.timeout:
            history.timeouts += 1
        history.save()

    def _was_reported(self, verdict: Verdict) -> bool:
        """Avoid sending the agent back twice when two checks run the same tool."""
        earlier = [other for other in self.verdicts if other.is_repeat]
        reported = {finding.key for other in earlier for finding in other.new}
        return all(finding.key in reported for finding in verdict.new)

    def _outlast_bytecode(self) -> None:
        """Python would take the bytecode just written for that of an edit in the same second."""
        for change in self.work.changes.values():
            compiled = os.path.join(os.path.dirname(change.file), "__pycache__")
            if (
                change.path.endswith(".py")
                and os.path.isfile(change.file)
                and os.path.isdir(compiled)
            ):
                left = int(os.path.getmtime(change.file)) + 1.02 - time.time()
                time.sleep(left if 0 < left <= 1.02 else 0)
