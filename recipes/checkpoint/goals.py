"""What an undo should do: take back the agent's last turn, or return to a checkpoint."""

from __future__ import annotations

import os

from recipes._journal.change import Change, Ownership, without
from recipes._journal.compare import Comparison
from recipes._journal.recorder import Recorder
from recipes._journal.records import (
    LAPSED,
    LEFT_OUT,
    OPEN,
    Call,
    Checkpoint,
    Snapshot,
    Step,
    Version,
    open_calls,
)
from recipes._paths.generated import is_build_output
from recipes._runtime import BadInput

NOT_THE_AGENTS = "not the agent's change"
UNCERTAIN = "may include someone else's save"
MERGED = "other edits to it stay"


class Goal:
    """steps: for each path, `before` is the version wanted, and `after` the present one.

    start: the checkpoint from before the changes. since: when they began.
    calls: the agent's calls that are taken back.
    merged: the texts of three-way merges, which stand in for `before`.
    marks: a remark on a path. conflicts: each path that cannot be merged, with its checkpoint.
    """

    def __init__(self, start: Checkpoint, since: float, calls: list[Call]) -> None:
        self.start = start
        self.since = since
        self.calls = calls
        self.steps: list[Step] = []
        self.merged: dict[str, bytes] = {}
        self.marks: dict[str, str] = {}
        self.conflicts: dict[str, int] = {}
        self.private_folders = dict(start.private_folders)


class Goals:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._store = recorder.store
        self._capture = recorder.capture(copies=False)
        self.now: Snapshot = recorder.look(self._capture)
        self._comparison = Comparison(self._store.top, self.now, self._capture, recorder.contents)

    def differences(self, checkpoint: Checkpoint) -> list[Step]:
        steps = []
        for step in self._comparison.since(checkpoint):
            # A repository that was cloned since stays whole.
            is_clone = self.now.repository_of(step.path) not in {"", *checkpoint.heads}
            if not (is_clone and step.after.is_committed and not step.before.exists):
                steps.append(step)
        return steps

    def checkpoint(self, checkpoint: Checkpoint) -> Goal:
        later = [call for call in self._store.calls() if call.ended >= checkpoint.time]
        goal = Goal(checkpoint, checkpoint.time, later)
        goal.steps = self.differences(checkpoint)
        if checkpoint.kind == "undo":
            return goal
        # Each path's version as far as the agent's calls explain it.
        reached = {step.path: step.before for step in goal.steps}
        same = self._recorder.contents.same
        for call in later:
            for step in call.steps:
                if step.path in reached and same(step.path, reached[step.path], step.before):
                    reached[step.path] = step.after
                    if not call.certain:
                        goal.marks[step.path] = UNCERTAIN
        for step in goal.steps:
            if not same(step.path, reached[step.path], step.after):
                goal.marks[step.path] = NOT_THE_AGENTS
        return goal

    def last_turn(self, session: str) -> Goal | None:
        """Return the goal for the last turn that changed something, in `session` if given."""
        recorded = self._store.calls()
        turns: dict[tuple[str, float], list[Call]] = {}
        for call in reversed(recorded):
            if session in ("", call.session):
                turns.setdefault((call.session, call.turn), []).insert(0, call)
        mark = self._store.path("unrecorded")
        failed_at = os.path.getmtime(mark) if os.path.exists(mark) else 0
        ownerships = {}
        for (owner, began), turn_calls in turns.items():
            if failed_at >= began:
                break
            if owner not in ownerships:
                ownerships[owner] = Ownership(
                    self._store.top, owner, recorded, self._recorder.contents
                )
            if goal := self._turn(ownerships[owner], turn_calls):
                return goal
        if failed_at:
            raise BadInput("The last turn was not recorded, as when the disk is full.")
        return None

    def _turn(self, ownership: Ownership, turn_calls: list[Call]) -> Goal | None:
        changes = ownership.changes_of(turn_calls, self._capture)
        lost_git = any(call.head_before and not call.head_after for call in turn_calls)
        if not lost_git and all(is_by_product(found.path, *found.parts[-1]) for found in changes):
            return None
        first = min(turn_calls, key=lambda call: call.began)
        start = self._store.checkpoint(first.checkpoint) or Checkpoint(0, 0, "", "", "")
        goal = Goal(start, first.began, turn_calls)
        for number in {call.checkpoint for call in turn_calls} - {first.checkpoint}:
            if checkpoint := self._store.checkpoint(number):
                goal.private_folders.update(checkpoint.private_folders)
        for change in changes:
            self._take_back(change, goal)
        return goal

    def _take_back(self, change: Change, goal: Goal) -> None:
        path = change.path
        left = without(change, self._recorder.contents)
        if left is None:
            if not is_by_product(path, *change.parts[-1]):
                goal.conflicts[path] = change.calls[0].checkpoint
            return
        if isinstance(left, bytes):
            goal.merged[path], goal.marks[path] = left, MERGED
        elif left == change.now:
            return
        if not change.certain:
            goal.marks[path] = UNCERTAIN
        wanted = change.before if isinstance(left, bytes) else left
        goal.steps.append(Step(path, wanted, change.now, True, change.ignored))


def is_by_product(path: str, before: Version, after: Version) -> bool:
    """Whether a difference is in build output, a log, or a folder that is never copied."""
    if before == LEFT_OUT and (path.endswith("/") or is_build_output(path)):
        return True
    is_unread = (before.is_left_out or not before.exists) and (
        after.is_left_out or not after.exists
    )
    return is_unread and is_build_output(path)


def finish_open_calls(recorder: Recorder) -> None:
    """Record the calls whose end never came, as after Esc, up to now."""
    for call in open_calls():
        if call.top == recorder.store.top and call.phase == OPEN:
            recorder.finish(call, certain=False)
            call.keep_open(LAPSED)
