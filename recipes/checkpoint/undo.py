"""The steps of `undo`: choose what to go back to, show what would change, ask, and restore."""

from __future__ import annotations

import json
import os
import shlex
import sys

from recipes import _paths
from recipes._journal.recorder import Recorder
from recipes._runtime import BadInput, log
from recipes._runtime.arguments import confirmed
from recipes._runtime.text import counted, listed, printable
from recipes.checkpoint import git_advice, goals, report
from recipes.checkpoint.goals import Goal, Goals
from recipes.checkpoint.plan import Plan, database_parts


class Undo:
    """`command` is how the user starts it. `show_list` and `run` return the exit status."""

    def __init__(self, recorder: Recorder, scratch: str, command: str) -> None:
        self._recorder = recorder
        self._store = recorder.store
        self._scratch = scratch
        self._command = command
        self._see_list = f"To see the checkpoints: {command} --list"
        self._goals = Goals(recorder)

    def show_list(self, *, as_json: bool) -> int:
        rows = []
        for checkpoint in filter(None, map(self._store.checkpoint, self._store.numbers())):
            steps = self._goals.differences(checkpoint)
            rows.append((checkpoint, sum(not step.before.is_left_out for step in steps)))
        if as_json:
            print(json.dumps([report.as_json(*row) for row in rows], indent=2))
        else:
            _say(*report.table(rows), "", f"To go back to one: {self._command} --to ID [PATH...]")
        return 0

    def to_checkpoint(self, number: str) -> tuple[Goal, str]:
        """Return the goal, and the words for it."""
        checkpoint = self._store.checkpoint(int(number)) if number.isdecimal() else None
        if checkpoint is None:
            raise BadInput(f"There is no checkpoint {printable(number)}. {self._see_list}")
        about = f"checkpoint {number} ({report.when(checkpoint.time)}, {report.moment(checkpoint)})"
        return self._goals.checkpoint(checkpoint), about

    def to_last_turn(self, session: str) -> tuple[Goal, str] | None:
        try:
            goal = self._goals.last_turn(session)
        except BadInput as error:
            raise BadInput(f"{error} Nothing was changed. {self._see_list}") from None
        if goal is None:
            _say(f"No recorded turn has changed a file. {self._see_list}")
            return None
        prompt = f" {report.quoted(goal.calls[0].prompt)}" if goal.calls[0].prompt else ""
        return goal, f"before the agent's changes in the turn{prompt} ({report.when(goal.since)})"

    def run(self, goal: Goal, about: str, paths: list[str], *, dry_run: bool, ask: bool) -> int:
        if paths:
            _select(goal, paths)
        plan = Plan(self._recorder, goal, self._goals.now, self._scratch)
        self._explain_refusals(plan, goal, paths)
        if not plan.restorations:
            if not plan.refused:
                named = " that you named" if paths else ""
                _say(f"No file{named} differs from {about}.", self._see_list)
            return self._finish(plan, goal, paths)
        _say(f"Back to {about},", f"in {printable(self._store.top)}:")
        _say(*report.summary(plan.restorations, goal.marks))
        marks = [goal.marks.get(restoration.path) for restoration in plan.restorations]
        if count := marks.count(goals.NOT_THE_AGENTS):
            _say(f"Warning: someone else's changes to {counted(count, 'file')} would go back too.")
        if dry_run:
            self._show_diffs(plan, goal)
        elif ask and not confirmed():
            print("Nothing was changed. To go ahead unasked, add --yes.", file=sys.stderr)
            return 1
        else:
            self._restore(plan)
        return self._finish(plan, goal, paths)

    def _explain_refusals(self, plan: Plan, goal: Goal, paths: list[str]) -> None:
        start, contents = goal.start, self._recorder.contents
        for path, number in goal.conflicts.items():
            command = f"{self._command} --to {number} {printable(shlex.quote(path))}"
            plan.refused[path] = (
                "someone else's change to it cannot be merged with the undo. "
                f"To put back the whole file, run: {command}"
            )
        known = list(start.files)
        for repository, commit in start.heads.items():
            if paths or commit != self._goals.now.heads.get(repository):
                files = contents.committed_files(repository, commit)
                known += files or ()
                if files is None:
                    plan.refused[repository or "./"] = "its committed files went with git's objects"
        changed = [f"{step.path}/" for step in goal.steps if not step.before.is_left_out]
        for path in paths:
            if path == "." or any(found.startswith(f"{path}/") for found in changed):
                continue
            version = start.files.get(path) or start.files.get(f"{path}/") or start.unlisted(path)
            is_known = any(f"{found}/".startswith(f"{path}/") for found in known)
            if version.is_left_out and all(path != found.path for found in plan.restorations):
                plan.refused[path] = "the checkpoint left it out"
            elif not is_known and not os.path.lexists(os.path.join(self._store.top, path)):
                plan.refused.setdefault(path, "it is neither in the checkpoint nor on the disk")

    def _show_diffs(self, plan: Plan, goal: Goal) -> None:
        # A copy of a secret file under another name is as secret.
        files = [*goal.start.files.items(), *self._goals.now.files.items()]
        secrets = {found.digest for path, found in files if _paths.may_hold_secrets(path)} - {""}
        for restoration in sorted(plan.restorations, key=lambda found: found.path):
            _say("", *report.diff(self._store.top, restoration, secrets))

    def _restore(self, plan: Plan) -> None:
        with self._store:
            self._recorder.forget_snapshot()
            self._recorder.snapshot().files.update(plan.keep_present_files())
            number = self._recorder.checkpoint("undo")
            _say(f"To undo this undo: {self._command} --to {number}")
            _say(f"Undid the changes to {counted(plan.apply(), 'file')}.")
        log.verb_ran("undo", "checkpoint", self._store.top)

    def _finish(self, plan: Plan, goal: Goal, paths: list[str]) -> int:
        if plan.not_restored:
            _say(f"Never copied, so not restored: {listed(plan.not_restored)}.")
        if not paths:
            _say(*git_advice.after_undo(self._store, goal.start, self._goals.now, goal.calls))
        for path, reason in plan.refused.items():
            print(f"hookgen: {printable(path)} is left as it is: {reason}", file=sys.stderr)
        return 1 if plan.refused else 0


def _select(goal: Goal, paths: list[str]) -> None:
    """Narrow the goal to these files and folders, and the other files of a named database."""
    parts = [part for path in paths for part in database_parts(path)]
    named = tuple(f"{path}/".removeprefix("./") for path in parts)

    def is_selected(path: str) -> bool:
        # A file that has taken the place of a named path's folder must make way for it.
        inner = f"{path}/"
        return inner.startswith(named) or any(name.startswith(inner) for name in named)

    goal.steps = [step for step in goal.steps if is_selected(step.path)]
    goal.conflicts = {path: number for path, number in goal.conflicts.items() if is_selected(path)}


def _say(*lines: str) -> None:
    for line in lines:
        print(line, flush=True)
