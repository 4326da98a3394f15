"""Carries out an undo: shows what would change, asks, and restores."""

from __future__ import annotations

import os
import shlex
import sys

from recipes import _paths
from recipes._journal.recorder import Recorder
from recipes._runtime import log
from recipes._runtime.arguments import confirmed
from recipes._runtime.text import counted, listed, printable
from recipes.checkpoint import git_advice, report
from recipes.checkpoint.goals import NOT_THE_AGENTS
from recipes.checkpoint.plan import Plan


def run(recorder: Recorder, plan: Plan, command: str, *, dry_run: bool, ask: bool) -> int:
    """Return the exit status. `command` is what the user types to start an undo."""
    goal, top = plan.goal, recorder.store.top
    _add_refusals(recorder, plan, command)
    if plan.restorations:
        _show_summary(plan, top)
        if dry_run:
            _show_diffs(plan, top)
        elif ask and not confirmed():
            print("Nothing was changed. To go ahead without asking, add --yes.", file=sys.stderr)
            return 1
        else:
            _restore(recorder, plan, command)
    elif not plan.refused:
        named = " that you named" if goal.paths else ""
        _say(f"No file{named} differs from {goal.description}.", report.see_list(command))
    if plan.not_restored:
        _say(f"Never copied, so not restored: {listed(plan.not_restored)}.")
    if not goal.paths:
        _say(*git_advice.after_undo(recorder, goal))
    for path, reason in plan.refused.items():
        print(f"hookgen: {printable(path)} is left as it is: {reason}", file=sys.stderr)
    return 1 if plan.refused else 0


def _add_refusals(recorder: Recorder, plan: Plan, command: str) -> None:
    """Add the reasons for conflicts, lost commits, and named paths that cannot be restored."""
    goal, start, top = plan.goal, plan.goal.start, recorder.store.top
    for path, number in goal.conflicts.items():
        plan.refused[path] = (
            "someone else's change to it cannot be merged with the undo. To put back the whole "
            f"file, run: {command} --to {number} {printable(shlex.quote(path))}"
        )
    known = list(start.files)
    for repository, commit in start.heads.items():
        if goal.paths or commit != goal.now.heads.get(repository):
            files = recorder.contents.committed_files(repository, commit)
            known += files or ()
            if files is None:
                plan.refused[repository or "./"] = "its committed files went with git's objects"
    restorable = [step.path for step in goal.steps if not step.before.is_left_out]
    restorable += [restoration.path for restoration in plan.restorations]
    for path in goal.paths:
        if path == "." or _any_inside(restorable, path):
            continue
        version = start.files.get(path) or start.files.get(f"{path}/") or start.unlisted(path)
        if version.is_left_out:
            plan.refused[path] = "the checkpoint left it out"
        elif not _any_inside(known, path) and not os.path.lexists(os.path.join(top, path)):
            plan.refused.setdefault(path, "it is neither in the checkpoint nor on the disk")


def _any_inside(paths: list[str], place: str) -> bool:
    """Return True if one of `paths` is `place`, or lies below it."""
    return any(f"{path}/".startswith(f"{place}/") for path in paths)


def _show_summary(plan: Plan, top: str) -> None:
    _say(f"Back to {plan.goal.description},", f"in {printable(top)}:")
    _say(*report.summary(plan.restorations, plan.goal.marks))
    marks = [plan.goal.marks.get(restoration.path) for restoration in plan.restorations]
    if count := marks.count(NOT_THE_AGENTS):
        _say(f"Warning: someone else's changes to {counted(count, 'file')} would go back too.")


def _show_diffs(plan: Plan, top: str) -> None:
    # A copy of a secret file under another name is as secret.
    files = [*plan.goal.start.files.items(), *plan.goal.now.files.items()]
    secrets = {version.digest for path, version in files if _paths.may_hold_secrets(path)} - {""}
    for restoration in sorted(plan.restorations, key=lambda restoration: restoration.path):
        _say("", *report.diff(top, restoration, secrets))


def _restore(recorder: Recorder, plan: Plan, command: str) -> None:
    with recorder.store:
        recorder.forget_snapshot()
        recorder.snapshot().files.update(plan.keep_present_files())
        number = recorder.checkpoint("undo")
        _say(f"To undo this undo: {command} --to {number}")
        _say(f"Undid the changes to {counted(plan.apply(), 'file')}.")
    log.verb_ran("undo", "checkpoint", recorder.store.top)


def _say(*lines: str) -> None:
    for line in lines:
        print(line, flush=True)
