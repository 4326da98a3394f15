"""Runs a check's `fix` command. What it writes becomes part of the agent's work."""

from __future__ import annotations

import contextlib
import os
import tempfile

from recipes._checks import environment, steps
from recipes._checks.check import FILES, CannotRun, Check, shown
from recipes._checks.execute import Execution, Processes
from recipes._checks.work import Work
from recipes._journal.change import Change
from recipes._journal.contents import content
from recipes._runtime.git import merging
from recipes._tools import likeness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._checks.outcome import Failure

# Files that may configure a tool. They are copied, since a link would lead it to the real tree.
_SETTINGS = ["*.config.*", ".*rc*", "*.json", "*.php", "*.toml", "*.y*ml"]


def run(work: Work, check: Check, processes: Processes) -> list[Failure]:
    """Run `check.fix`. Only a generator's failures are returned: the check repeats a fixer's."""
    with contextlib.suppress(CannotRun, OSError):
        if FILES in shown(check.fix):
            _fix_files(work, check, processes)
        elif _may_generate(work, check):
            with work.journal.rewriting(shown(check.fix)):
                failures = Execution(check, processes).run(steps.of(check.fix, []))
            return [] if check.fix == check.run else failures
    return []


def _may_generate(work: Work, check: Check) -> bool:
    changes = [change for path, change in work.changes.items() if check.covers(path)]
    is_certain = any(change.certain for change in changes)
    return is_certain and not merging.among([change.file for change in changes])


def _fix_files(work: Work, check: Check, processes: Processes) -> None:
    """Apply the fix, but not to a file that already needed fixing before the agent changed it."""
    unfixed = {change.file: content(change.file) for change in _rewritable(work, check)}
    fixed = _fixed(work, check, processes, unfixed)
    earlier = {}
    for change in work.changes.values():
        if change.file in fixed and change.before.exists:
            text = work.journal.read(change.before, change.path)
            if text is None:
                del fixed[change.file]
            else:
                earlier[change.file] = text
    for file in fixed.keys() - _fixed(work, check, processes, earlier).keys():
        work.journal.rewrite(file, unfixed[file], fixed[file])


def _rewritable(work: Work, check: Check) -> list[Change]:
    """Return the check's files that hold only this turn's work, and no unfinished merge."""
    turn = work.journal.turn
    by_path = work.by_project_path(turn.changes if turn else [])
    changes = [by_path[path] for path in check.selected(list(by_path)) if check.files([path])]
    changes = [change for change in changes if change.may_rewrite]
    held = merging.among([change.file for change in changes])
    return [change for change in changes if change.file not in held]


def _fixed(
    work: Work, check: Check, processes: Processes, texts: dict[str, bytes]
) -> dict[str, bytes]:
    """Run the fix as if each file held its text, and return the texts that it changes.

    It gets copies, since it would overwrite what the user saves to a real file meanwhile.
    """
    if not texts:
        return {}
    names = sorted(map(check.from_folder, texts))
    is_outside = any(name.startswith("../") for name in names)
    with contextlib.ExitStack() as cleanup:
        tree: likeness.Likeness
        # A likeness is quicker to make. But it consists of links, which Windows seldom allows.
        if os.name != "posix" or is_outside or environment.needs_a_copy(check):
            from recipes._checks.tree_copy import TreeCopy

            scratch = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="hookgen-"))
            tree = copy = TreeCopy(work.journal, scratch, processes.deadline)
            for file, text in texts.items():
                with open(copy.path(file), "wb") as target:
                    target.write(text)
            execution = Execution(check, processes, copy)
        else:
            tree = cleanup.enter_context(likeness.holding(work.journal.top, texts, _SETTINGS))
            execution = Execution(check, processes)
            execution.folder = tree.path(check.folder)
        execution.run(steps.of(check.fix, names))
        left = {file: content(tree.path(file)) for file in texts if os.path.isfile(tree.path(file))}
    # A text that names the temporary folder is not what the fix would write in the real one.
    folder = os.fsencode(tree.root)
    return {file: text for file, text in left.items() if text != texts[file] and folder not in text}
