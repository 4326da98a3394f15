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
from recipes._runtime.text import printable
from recipes.checkpoint import report

NOT_THE_AGENTS = "not the agent's change"
UNCERTAIN = "may include someone else's save"
MERGED = "other edits to it stay"
# SQLite keeps one database in up to four files.
_DATABASE_PARTS = ("-wal", "-shm", "-journal")


class Goal:
    """The changes that an undo should make.

    start: the checkpoint from before the changes. since: when they began. now: the worktree.
    calls: the agent's calls that are taken back.
    description: completes the sentence "Back to ...".
    paths: the files and folders that the user named. Empty for the whole tree.
    steps: for each path, `before` is the version wanted, and `after` the present one.
    merged: the results of three-way merges, which are restored in place of `before`.
    marks: a remark to show beside a path.
    conflicts: each path that cannot be merged, with the checkpoint that has its old version.
    """

    def __init__(
        self, start: Checkpoint, since: float, now: Snapshot, calls: list[Call], description: str
    ) -> None:
        self.start = start
        self.since = since
        self.now = now
        self.calls = calls
        self.description = description
        self.paths: list[str] = []
        self.steps: list[Step] = []
        self.merged: dict[str, bytes] = {}
        self.marks: dict[str, str] = {}
        self.conflicts: dict[str, int] = {}
        self.private_folders = dict(start.private_folders)

    def narrow_to(self, paths: list[str]) -> None:
        """Keep only these files and folders, and the other files of a named database."""
        parts = [part for path in paths for part in database_parts(path)]
        named = tuple(f"{path}/".removeprefix("./") for path in parts)

        def is_named(path: str) -> bool:
            # A file that has taken the place of a named path's folder must make way for it.
            is_in_the_way = any(name.startswith(f"{path}/") for name in named)
            return f"{path}/".startswith(named) or is_in_the_way

        self.paths = paths
        self.steps = [step for step in self.steps if is_named(step.path)]
        self.conflicts = {path: number for path, number in self.conflicts.items() if is_named(path)}


class Goals:
    """Makes goals from one look at the worktree."""

    def __init__(self, recorder: Recorder) -> None:
        self._contents = recorder.contents
        self._store = recorder.store
        self._capture = recorder.capture(copies=False)
        self._now = recorder.look(self._capture)
        self._comparison = Comparison(self._store.top, self._now, self._capture, self._contents)

    def count_differences(self) -> list[tuple[Checkpoint, int]]:
        """Return each checkpoint, newest first, with how many files differ from it."""
        rows = []
        for number in self._store.numbers():
            if checkpoint := self._store.checkpoint(number):
                steps = self._differences(checkpoint)
                rows.append((checkpoint, sum(not step.before.is_left_out for step in steps)))
        return rows

    def _differences(self, checkpoint: Checkpoint) -> list[Step]:
        steps = []
        for step in self._comparison.since(checkpoint):
            # A repository that was cloned since stays whole.
            is_clone = self._now.repository_of(step.path) not in {"", *checkpoint.heads}
            if not (is_clone and step.after.is_committed and not step.before.exists):
                steps.append(step)
        return steps

    def at(self, number: str) -> Goal:
        """Return the goal for `--to`, with a mark on each change that was not the agent's."""
        checkpoint = self._store.checkpoint(int(number)) if number.isdecimal() else None
        if checkpoint is None:
            raise BadInput(f"There is no checkpoint {printable(number)}.")
        later = [call for call in self._store.calls() if call.ended >= checkpoint.time]
        about = f"checkpoint {number} ({report.when(checkpoint.time)}, {report.moment(checkpoint)})"
        goal = Goal(checkpoint, checkpoint.time, self._now, later, about)
        goal.steps = self._differences(checkpoint)
        # A checkpoint of 0.2.0 has no details, and no record of who changed what after it.
        if checkpoint.kind == "undo" or not checkpoint.details_name:
            return goal
        # Replay the agent's calls. A file that ends up otherwise was changed by someone else.
        reached = {step.path: step.before for step in goal.steps}
        same = self._contents.same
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
        for call in recorded:
            if session in ("", call.session):
                turns.setdefault((call.session, call.turn), []).append(call)
        newest_first = sorted(turns, key=lambda turn: _last_seen(turns[turn]), reverse=True)
        unrecorded = self._store.path("unrecorded")
        failed_at = os.path.getmtime(unrecorded) if os.path.exists(unrecorded) else 0
        ownerships = {}
        for owner, began in newest_first:
            if failed_at >= began:
                break
            if owner not in ownerships:
                ownerships[owner] = Ownership(self._store.top, owner, recorded, self._contents)
            if goal := self._turn(ownerships[owner], turns[owner, began]):
                return goal
        if failed_at:
            raise BadInput("The last turn was not recorded, as when the disk is full.")
        return None

    def _turn(self, ownership: Ownership, turn_calls: list[Call]) -> Goal | None:
        changes = ownership.changes_of(turn_calls, self._capture)
        lost_git = any(call.head_before and not call.head_after for call in turn_calls)
        if not lost_git and all(map(_changed_by_product, changes)):
            return None
        first = min(turn_calls, key=lambda call: call.began)
        start = self._store.checkpoint(first.checkpoint) or Checkpoint(0, 0, "", "", "")
        prompt = f" {report.quoted(first.prompt)}" if first.prompt else ""
        about = f"before the agent's changes in the turn{prompt} ({report.when(first.began)})"
        goal = Goal(start, first.began, self._now, turn_calls, about)
        for number in {call.checkpoint for call in turn_calls} - {first.checkpoint}:
            if checkpoint := self._store.checkpoint(number):
                goal.private_folders.update(checkpoint.private_folders)
        for change in changes:
            self._take_back(change, goal)
        return goal

    def _take_back(self, change: Change, goal: Goal) -> None:
        path = change.path
        left = without(change, self._contents)
        if left is None:
            if not _changed_by_product(change):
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


def _last_seen(calls: list[Call]) -> float:
    """A call whose end never came, as in a closed terminal, may be recorded days after it began."""
    return max(call.ended if call.certain or call.task else call.began for call in calls)


def _changed_by_product(change: Change) -> bool:
    return is_by_product(change.path, *change.parts[-1])


def is_by_product(path: str, before: Version, after: Version) -> bool:
    """Return True for a difference in build output, a log, or a folder that is never copied."""
    if before == LEFT_OUT and (path.endswith("/") or is_build_output(path)):
        return True
    has_copy = any(version.exists and not version.is_left_out for version in (before, after))
    return is_build_output(path) and not has_copy


def database_parts(path: str) -> list[str]:
    """Return the files that would make up a SQLite database with this one."""
    main = path.rpartition("-")[0] if path.endswith(_DATABASE_PARTS) else path
    return [main, *(main + ending for ending in _DATABASE_PARTS)]


def finish_open_calls(recorder: Recorder) -> None:
    """Record the calls whose end never came, as after Esc, up to now."""
    for call in open_calls():
        if call.top == recorder.store.top and call.phase == OPEN:
            recorder.finish(call, certain=False)
            call.keep_open(LAPSED)
