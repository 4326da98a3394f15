"""Runs the checks of one event, several at once where they cannot disturb each other."""

from __future__ import annotations

import os
import time

from recipes._checks import execute
from recipes._checks.check import FILES, TESTS, Check, awake
from recipes._checks.execute import Processes, Verdict
from recipes._checks.work import History, Work
from recipes._runtime import Decision, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._checks.baseline import Baselines
    from recipes._checks.outcome import Failure

MAX_TIMEOUTS = 2


def rounds(checks: list[Check]) -> list[list[Check]]:
    """Group the checks that can run at once: the quick ones first, and the backups last."""
    groups: dict[tuple[bool, bool, bool, str], list[Check]] = {}
    for check in sorted(checks, key=lambda check: check.cost):
        is_quick = FILES in check.shown
        alone = f"{check.cost:9.2f} {check.name}" if check.alone else ""
        groups.setdefault((bool(check.backs_up), not is_quick, not alone, alone), []).append(check)
    return [groups[key] for key in sorted(groups)]


class CheckRunner:
    """Runs `checks` on `work` until `deadline`, a `time.monotonic()` reading.

    `occasion` is the same text for all stops of one turn, or for all its commits.
    """

    def __init__(self, work: Work, checks: list[Check], occasion: str, deadline: float) -> None:
        self.work = work
        self.verdicts: list[Verdict] = []
        self._checks = checks
        self._occasion = occasion
        self._processes = Processes(deadline)
        self._baselines: Baselines | None = None
        # The generators that failed. Their output is stale.
        self._failed_fixes: dict[Check, list[Failure]] = {}
        # The gate deletes this file when the agent runs a command, which may repair anything.
        self._idle_file = state.path(work.event.session, "no-command-since-failure")

    @property
    def failed(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.result == execute.FAILED]

    def judge(self, stop_at_failure: bool, may_fix: bool = False) -> None:
        """Add a verdict for each check that is due, or only up to the first new failure."""
        with self._processes:
            try:
                if may_fix:
                    due = self.work.due(self._checks)
                    self._fix([check for check in due if not check.fixes_own_findings])
                for group in rounds(self.work.due(self._checks)):
                    self._judge_round(group, may_fix)
                    if stop_at_failure and any(verdict.sends_back for verdict in self.verdicts):
                        break
            finally:
                if self._baselines:
                    self._baselines.close()
        self._wait_for_next_second()

    def decision(self) -> Decision:
        """Return what the user should hear besides new failures, and the record for the log."""
        decision = Decision(details={"checks": [verdict.record for verdict in self.verdicts]})
        if all(verdict.result in (execute.PASSED, execute.CACHED) for verdict in self.verdicts):
            return decision
        from recipes._checks import report

        return decision.merged(report.notices(self.work, self._occasion, self.verdicts))

    def _judge_round(self, group: list[Check], may_fix: bool) -> None:
        passed = {verdict.check.name for verdict in self.verdicts if verdict.has_passed}
        checks = [check for check in group if check.backs_up not in passed]
        verdicts = self._run_at_once(checks)
        failing = [verdict.check for verdict in verdicts if verdict.failures]
        if may_fix and self._fix([check for check in failing if check.fixes_own_findings]):
            verdicts = self._run_at_once(checks)
        # Baselines come afterwards, so that no other check reads the real files meanwhile.
        for verdict in verdicts:
            history = self.work.history(verdict.check)
            if verdict.failures:
                self._compare(verdict, history)
            elif failed_fix := self._failed_fixes.get(verdict.check):
                verdict.fail(failed_fix)
                verdict.excuse_trouble()
            self._record(verdict, history)
            self.verdicts.append(verdict)

    def _run_at_once(self, checks: list[Check]) -> list[Verdict]:
        """Use all cores. One folder's tests take turns, as they may share a database."""
        verdicts: dict[Check, Verdict] = {}
        lanes: dict[str, list[Check]] = {}
        for check in checks:
            if self.work.has_passed(check):
                verdicts[check] = Verdict(check, execute.CACHED)
            elif self.work.history(check).timeouts >= MAX_TIMEOUTS:
                verdicts[check] = Verdict(check, execute.TIMED_OUT)
            else:
                lane = check.folder if check.cost >= TESTS else check.name
                lanes.setdefault(lane, []).append(check)

        def run(lane: list[Check]) -> None:
            work = self.work
            for check in lane:
                verdicts[check] = execute.attempt(check, work.paths, work.journal, self._processes)

        if len(lanes) > 1:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(os.cpu_count()) as pool:
                # The slowest start first, so that the others fit beside them.
                list(pool.map(run, reversed(lanes.values())))
        elif lanes:
            run(*lanes.values())
        return [verdicts[check] for check in checks]

    def _fix(self, checks: list[Check]) -> bool:
        """Run the checks' `fix` commands, and return whether that changed the agent's work."""
        before = self.work.mark()
        for check in checks:
            if check.fix and not self.work.has_passed(check):
                from recipes._checks import fixing

                self._failed_fixes[check] = fixing.run(self.work, check, self._processes)
                self.work = Work(self.work.event, self.work.recipe)
        return self.work.mark() != before

    def _compare(self, verdict: Verdict, history: History) -> None:
        from recipes._checks.baseline import Baselines

        has_trouble = any(failure.trouble for failure in verdict.failures)
        if not self.work.changes or (verdict.check.must_pass and not has_trouble):
            return
        began = time.monotonic()
        self._baselines = self._baselines or Baselines(self.work, self._processes)
        has_backup = any(other.backs_up == verdict.check.name for other in awake(self._checks))
        self._baselines.compare(verdict, history, has_backup)
        verdict.seconds += time.monotonic() - began

    def _record(self, verdict: Verdict, history: History) -> None:
        check, content = verdict.check, self.work.digest(verdict.check)
        moment = f"{self._occasion} {self.work.mark()}"
        is_unchanged = history.failed_at == moment
        if verdict.result == execute.FAILED:
            verdict.is_repeat |= is_unchanged or self._was_reported(verdict)
            history.failed_at, history.failed_on = moment, content
            self.work.note_failure(check)
            state.write(self._idle_file, True)
        elif verdict.has_passed:
            is_same = is_unchanged and history.failed_on == content
            if is_same and os.path.exists(self._idle_file):
                verdict.result = execute.FLAKY
            history.add_pass(self.work.pass_key(check))
        if verdict.result in (execute.KNOWN, execute.NO_TESTS) or verdict.has_passed:
            self.work.settle(check, history)
        if verdict.result != execute.TIMED_OUT:
            history.timeouts = 0
        elif verdict.seconds >= check.timeout:
            history.timeouts += 1
        history.save()

    def _was_reported(self, verdict: Verdict) -> bool:
        """Avoid sending the agent back twice when two checks run the same tool."""
        earlier = [other for other in self.verdicts if other.is_repeat]
        reported = {finding.key for other in earlier for finding in other.new}
        return all(finding.key in reported for finding in verdict.new)

    def _wait_for_next_second(self) -> None:
        """Wait for the next second after an edit to a Python file.

        Bytecode is dated in whole seconds, so Python would miss a second edit within that one.
        """
        for change in self.work.changes.values():
            is_compiled = os.path.isdir(os.path.join(os.path.dirname(change.file), "__pycache__"))
            if is_compiled and change.path.endswith(".py") and os.path.isfile(change.file):
                left = int(os.path.getmtime(change.file)) + 1.02 - time.time()
                time.sleep(left if 0 < left <= 1.02 else 0)
