"""Runs checks on the worktree as it is, several at once where they cannot disturb each other."""

from __future__ import annotations

import glob
import os
import tempfile
import time
from collections.abc import Callable

from recipes._checks import verdict as results
from recipes._checks.check import FILES, TESTS, CannotRun, Check
from recipes._checks.child import Children
from recipes._checks.execute import Execution, TimedOut
from recipes._checks.verdict import Verdict
from recipes._journal import Journal
from recipes._runtime import worktree


def rounds(checks: list[Check]) -> list[list[Check]]:
    """Group the checks that can run at once: the quick ones first, and the stand-ins last."""
    groups: dict[tuple[bool, bool, bool, str], list[Check]] = {}
    for check in sorted(checks, key=lambda check: check.cost):
        is_quick = FILES in check.shown
        alone = f"{check.cost:9.2f} {check.name}" if check.alone else ""
        groups.setdefault((bool(check.backs_up), not is_quick, not alone, alone), []).append(check)
    return [groups[key] for key in sorted(groups)]


def at_once(checks: list[Check], run: Callable[[Check], Verdict]) -> list[Verdict]:
    """Run the checks on all cores. One folder's tests take turns, as they may share a database."""
    lanes: dict[str, list[Check]] = {}
    for check in checks:
        lanes.setdefault(check.folder if check.cost >= TESTS else check.name, []).append(check)
    if len(lanes) < 2:
        return list(map(run, checks))
    from concurrent.futures import ThreadPoolExecutor

    # The slowest start first, so that the others fit beside them.
    slowest_first = list(reversed(lanes.values()))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        done = pool.map(lambda lane: list(map(run, lane)), slowest_first)
        verdicts = [verdict for lane in done for verdict in lane]
    return sorted(verdicts, key=lambda verdict: checks.index(verdict.check))


class Trial:
    """`changed` are the agent's paths, and `deadline` is a `time.monotonic()` reading."""

    def __init__(
        self, journal: Journal, children: Children, changed: list[str], deadline: float
    ) -> None:
        self._journal = journal
        self._children = children
        self._changed = changed
        self._deadline = deadline

    def run(self, check: Check, files: list[str] | None, on_a_copy: bool = False) -> Verdict:
        """Check `files`, or with None the whole project. All that fails is `new`."""
        if check.withheld:
            return Verdict(check, results.NOT_RUN, check.withheld)
        began = time.monotonic()
        deadline = min(began + check.timeout, self._deadline)
        verdict = Verdict(check, results.PASSED)
        try:
            with tempfile.TemporaryDirectory(prefix="hookgen-") as scratch:
                copy = None
                if on_a_copy or (_borrows(check) and not check.rewrites_files):
                    from recipes._checks.tree_copy import TreeCopy

                    ignored = list(self._journal.snapshot().ignored)
                    copy = TreeCopy(self._journal.top, scratch, ignored, deadline, None)
                execution = Execution(check, self._children, deadline, copy)
                verdict.failures = execution.of_check(files, self._changed)
        except (CannotRun, OSError) as error:
            verdict = Verdict(check, results.NOT_RUN, str(error))
        except TimedOut:
            cause = f"it timed out after {check.timeout:g} s and was ended. Raise its `timeout`."
            if deadline == self._deadline:
                cause = "the hook's time was used up. Use quicker checks."
            verdict = Verdict(check, results.TIMED_OUT, cause)
        if verdict.failures:
            verdict.result = results.FAILED
            verdict.set_aside([])
        verdict.seconds = time.monotonic() - began
        return verdict


def _borrows(check: Check) -> bool:
    """Whether the check needs the main worktree's environment, which leads to that one's code."""
    if not worktree.is_linked(check.top):
        return False
    from recipes._checks.tree_copy import borrowed_by

    # A command at the top of a workspace goes into its packages.
    below = [glob.glob(os.path.join(glob.escape(check.folder), depth)) for depth in ("*/", "*/*/")]
    folders = [*check.folders_above, *below[0], *below[1]]
    return any(borrowed_by(folder, check.top) for folder in folders if "node_modules" not in folder)
