"""Runs the checks' `fix` commands at a stop. What they write becomes part of the agent's work."""

from __future__ import annotations

import contextlib
import os
import time

from recipes._checks.check import FILES, CannotRun, Check, shown
from recipes._checks.child import Children
from recipes._checks.execute import Execution, TimedOut
from recipes._checks.work import Work
from recipes._journal.contents import content
from recipes._runtime.git import merging

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._checks.outcome import Failure


def run(work: Work, check: Check, deadline: float) -> list[Failure]:
    """Return a generator's failures. A fixer fails on what the check will report anyway."""
    if work.has_passed(check, work.history(check)):
        return []
    deadline = min(time.monotonic() + check.timeout, deadline)
    with Children() as children, contextlib.suppress(CannotRun, TimedOut, OSError):
        if FILES in shown(check.fix):
            _fix_files(work, check, children, deadline)
        elif _may_generate(work, check):
            with work.journal.rewriting(shown(check.fix)):
                failures = Execution(check, children, deadline).of_fix([])
            return [] if check.fix == check.run else failures
    return []


def _may_generate(work: Work, check: Check) -> bool:
    changes = [change for path, change in work.changes.items() if check.covers(path)]
    is_certain = any(change.certain for change in changes)
    return is_certain and not merging.among([change.file for change in changes])


def _fix_files(work: Work, check: Check, children: Children, deadline: float) -> None:
    """Keep a fix only where it changes nothing without the agent's work, as `format` does."""
    names = check.files(work.rewritable())
    if not names:
        return
    unfixed = _contents(check.folder, names)
    files = [os.path.join(check.folder, name) for name in names]
    with work.journal.rewriting(shown(check.fix), files):
        Execution(check, children, deadline).of_fix(names)
    fixed = _contents(check.folder, names)
    created = [path for path, change in work.changes.items() if not change.before.exists]
    new = check.files(created)
    doubtful = [name for name in fixed if fixed[name] != unfixed[name] and name not in new]
    if not doubtful:
        return
    from recipes._checks.baseline import Baselines

    baselines = Baselines(work, children, deadline)
    with contextlib.closing(baselines), contextlib.suppress(CannotRun, TimedOut, OSError):
        copy = baselines.copy()
        before = _contents(copy.path(check.folder), doubtful)
        Execution(check, children, deadline, copy).of_fix(list(before))
        after = _contents(copy.path(check.folder), doubtful)
        doubtful = [name for name in before if before[name] != after.get(name)]
    for name in doubtful:
        work.journal.rewrite(os.path.join(check.folder, name), fixed[name], unfixed[name])


def _contents(folder: str, names: list[str]) -> dict[str, bytes]:
    files = {name: os.path.join(folder, name) for name in names}
    return {name: content(file) for name, file in files.items() if os.path.isfile(file)}
