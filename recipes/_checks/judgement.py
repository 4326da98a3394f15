"""Runs a check once, and tells what the turn broke from what was broken before."""

from __future__ import annotations

import time
from collections import Counter

from recipes._checks import execute, memory
from recipes._checks import verdict as results
from recipes._checks.check import CannotRun, Check
from recipes._checks.findings import Finding
from recipes._checks.outcome import LINE, Failure
from recipes._checks.verdict import Verdict
from recipes._checks.work import Work
from recipes._runtime import Json


class Judgement:
    """One run of a check on `files`, or with None on the whole project, and its `verdict`."""

    def __init__(self, check: Check, recipe: str, work: Work, files: list[str] | None) -> None:
        self.check = check
        self.files = files
        self.memory = memory.Memory(check, recipe, work.since, work.start)
        self.began = time.time()
        self.verdict = Verdict(check, results.CACHED)
        self._found: Counter[str] | None = None
        self._work = work

    def run(self, deadline: float, failed_fix: list[Failure]) -> None:
        check, files = self.check, self.files
        command = check.whole_command if files is None else check.run
        try:
            failures = execute.execute(check, command, files or [], self._work.paths, deadline)
        except CannotRun as error:
            self.verdict = Verdict(check, results.NOT_RUN, str(error))
        except execute.TimedOut:
            cause = f"it timed out after {check.timeout:g} s and was ended. Raise its `timeout`."
            self.verdict = Verdict(check, results.TIMED_OUT, cause)
        else:
            self.weigh(failures or failed_fix, results.PASSED)
        self.verdict.seconds = time.time() - self.began

    def remember(self, tree: Json) -> bool:
        """Record what it found on the marked listing `tree`. False if that cannot be stored."""
        found = self._found
        return found is None or self.memory.add(self.began, tree, found, self.verdict.result)

    def weigh(self, failures: list[Failure], otherwise: str) -> None:
        """Reach the verdict from the steps that failed. It is `otherwise` if none did."""
        self.verdict = verdict = Verdict(self.check, otherwise)
        found: Counter[str] = Counter()
        deleted = self.check.deleted(self._work.paths) if failures else []
        created = set(self.check.files(self._work.created) if failures else ())
        for failure in failures:
            # Tests that the check used to find have been lost, which is a failure.
            if failure.has_no_tests and not self.memory.had_passed:
                verdict.result = results.NO_TESTS
                continue
            new: list[Finding] = []
            old: list[Finding] = []
            for finding in failure.findings:
                found[memory.name(finding)] += 1
                # A file that the turn made has no old failure, unless a rename brought it.
                sources = deleted if finding.file in created else [finding.file, *deleted]
                (old if self.memory.is_old(finding, sources) else new).append(finding)
            if failure.trouble and not (new and self._work.broke_the_tool(self.check, failure)):
                verdict.cause = failure.trouble.cause
                continue
            # Claude reads the end of the output, so that is where the new failure belongs.
            parts = (verdict.text, failure.text) if new else (failure.text, verdict.text)
            verdict.text = "\n".join(filter(None, parts))
            verdict.status = failure.status if new else verdict.status or failure.status
            verdict.new += _lines(new)
            verdict.old += _lines([one for one in old if one.rule != LINE or not failure.is_parsed])
            verdict.is_parsed |= failure.is_parsed
            verdict.stopped_early |= failure.stopped_early
        if verdict.status:
            verdict.result = results.FAILED if verdict.new else results.KNOWN
        elif verdict.cause:
            verdict.result = results.NOT_RUN
        # A tool that could not work has not shown that any old failure is gone.
        kept = self.memory.known if verdict.cause else self.memory.unchecked(self.files)
        self._found = found | kept
        verdict.got_past = bool(self.memory.seen - self._found)


def _lines(findings: list[Finding]) -> list[str]:
    """Where tests or faults are named, the remarks around them add nothing."""
    named = [one for one in findings if one.rule != LINE]
    return list(dict.fromkeys(one.text for one in named or findings))
