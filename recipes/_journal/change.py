"""Reads a conversation's changes out of the recorded calls: one net change for each path."""

from __future__ import annotations

import os
import time
from collections.abc import Callable

from recipes._journal.capture import Capture
from recipes._journal.contents import Contents
from recipes._journal.recorder import Recorder
from recipes._journal.records import DELETED, OPEN, Call, Snapshot, Step, Version, open_calls
from recipes._runtime import Event, state
from recipes._runtime.git import objects

# One path's steps in order, each with its call.
Entries = list[tuple[Call, Step]]


class Change:
    """What a conversation's calls did to one file, taken together.

    path: from the top of the worktree, with forward slashes. file: the absolute path.
    before, after: its version before the first of those calls, and after the last.
    now: its version in the worktree.
    parts: each stretch of the agent's work that nobody else interrupted, as (before, after).
    certain: False if a call's end never came, or another's work cannot be told from it.
    shared: someone else has changed the file too, and that is not committed.
    unfinished: a background command or agent that changed it still runs.
    ignored: git ignores the file, or it is in another repository that is no submodule.
    calls: the calls that changed it.
    """

    def __init__(self, top: str, path: str, now: Version) -> None:
        self.path = path
        self.file = os.path.normpath(os.path.join(top, path))
        self.now = now
        self.parts: list[tuple[Version, Version]] = []
        self.calls: list[Call] = []
        self.certain = True
        self.shared = False
        self.unfinished = False
        self.ignored = False

    @property
    def before(self) -> Version:
        return self.parts[0][0]

    @property
    def after(self) -> Version:
        return self.parts[-1][1]

    @property
    def since(self) -> float:
        """When the first of its calls began."""
        return self.calls[0].began

    @property
    def by_edit_tool(self) -> bool:
        """Whether an edit tool, or a rewrite of hookgen's, made the last step."""
        return self.calls[-1].is_edit

    @property
    def may_rewrite(self) -> bool:
        """Whether a formatter or a fix may change the file at a stop."""
        is_own = self.certain and not (self.shared or self.unfinished or self.ignored)
        return is_own and bool(self.now.digest)


class Ownership:
    """Which steps are one conversation's. `calls` are those of all conversations.

    Calls can overlap, and each then sees the other's work. It goes to the call that is known best:
    an edit tool, then a command whose end came, then any other. Between equals in two
    conversations it stays with both, as uncertain.
    """

    def __init__(self, top: str, session: str, calls: list[Call], contents: Contents) -> None:
        self._top = top
        self._contents = contents
        timed: dict[str, list[tuple[float, Call, Step]]] = {}
        for call, others in _overlaps(calls).items():
            if call.session != session:
                continue
            rivals: dict[str, Entries] = {}
            for other in sorted(others, key=lambda other: other.ended):
                for step in other.steps:
                    rivals.setdefault(step.path, []).append((other, step))
            for step in call.steps:
                for moment, part in self._parts(call, step, rivals.get(step.path, [])):
                    timed.setdefault(step.path, []).append((moment, call, part))
        self.history: dict[str, Entries] = {}
        for path, entries in timed.items():
            entries.sort(key=lambda entry: entry[0])
            self.history[path] = [(call, step) for _, call, step in entries]

    def changes_of(self, calls: list[Call], capture: Capture) -> list[Change]:
        """Return the net changes of some of the conversation's calls."""
        wanted = {call.id for call in calls}
        history = {}
        for path, entries in self.history.items():
            history[path] = [(call, step) for call, step in entries if call.id in wanted]
        return self.combined(history, capture)

    def combined(self, history: dict[str, Entries], capture: Capture) -> list[Change]:
        """Return one change for each path of `history` whose steps made a difference."""
        changes = []
        for path, entries in sorted(history.items()):
            if entries:
                now = capture.version(path, is_watched_only=entries[-1][1].after.is_left_out)
                change = self._net(path, entries, now)
                if not all(self._contents.same(path, *part) for part in change.parts):
                    changes.append(change)
        return changes

    def _net(self, path: str, entries: Entries, now: Version) -> Change:
        """Combine some of the entries in `history[path]`."""
        change = Change(self._top, path, now)
        for call, step in entries:
            if change.parts and self.follows(path, change.after, step.before):
                change.parts[-1] = change.parts[-1][0], step.after
            else:
                change.parts.append((step.before, step.after))
            change.calls.append(call)
            change.certain = change.certain and call.certain and not step.mixed
            change.ignored = step.ignored
        was_touched = len(change.parts) > 1 or not self.follows(path, change.after, now)
        change.shared = was_touched or self.origin(path, entries[0][1]) is None
        return change

    def origin(self, path: str, step: Step) -> Step | None:
        """Return the step that began the uncommitted work which `step` found, or `step` itself.

        Returns None if some of that work is someone else's.
        """
        steps = [known for _, known in self.history[path]]
        index = steps.index(step)
        while steps[index].had_work:
            if index == 0 or not self.follows(path, steps[index - 1].after, steps[index].before):
                return None
            index -= 1
        return steps[index]

    def follows(self, path: str, earlier: Version, later: Version) -> bool:
        return self._contents.same(path, earlier, later, any_eol=True)

    def _parts(self, call: Call, step: Step, rivals: Entries) -> list[tuple[float, Step]]:
        """Take the steps of overlapping calls out of a step. Returns each part with its time."""
        parts, start, mixed, had_work = [], step.before, step.mixed, step.had_work
        for other_call, other in rivals:
            if other_call.session != call.session and _rank(other_call) == _rank(call):
                mixed = True
            elif (_rank(other_call), call.ended) > (_rank(call), other_call.ended):
                if self.follows(step.path, start, step.after):
                    break
                if self.follows(step.path, other.after, start):
                    continue
                if self.follows(step.path, other.before, step.after):
                    break
                if not self.follows(step.path, start, other.before):
                    part = Step(step.path, start, other.before, had_work, step.ignored, mixed)
                    parts.append((other_call.began, part))
                start, had_work = other.after, True
        if start is step.before or not self.follows(step.path, start, step.after):
            part = Step(step.path, start, step.after, had_work, step.ignored, mixed)
            parts.append((call.ended, part))
        return parts


class Ledger:
    """One conversation's changes in one worktree."""

    def __init__(self, event: Event, top: str, recorder: Recorder) -> None:
        self._event = event
        self._store = store = recorder.store
        calls = store.calls_around(event.session)
        self._own = [call for call in calls if call.session == event.session]
        self._ownership = Ownership(top, event.session, calls, recorder.contents)
        self._contents = recorder.contents
        self._capture = recorder.capture(copies=False)
        self._since: dict[float, list[Change]] = {}

    def changes_since(self, moment: float) -> list[Change]:
        if moment not in self._since:
            calls = [call for call in self._own if call.ended >= moment]
            if self._event.name == "SubagentStop":
                calls = [call for call in self._own if call.subagent == self._event.subagent]
            self._since[moment] = self.changes_of(calls)
        return self._since[moment]

    def changes_of(self, calls: list[Call]) -> list[Change]:
        return self._still_there(self._ownership.changes_of(calls, self._capture))

    def unaccepted(self, snapshot: Callable[[], Snapshot]) -> list[Change]:
        accepted = state.read(self._acceptance(self._event.session)) or 0
        committed = {path for call in self._own if call.ended > accepted for path in call.committed}
        history = {}
        for path, entries in self._ownership.history.items():
            entries = [(call, step) for call, step in entries if call.ended > accepted]
            if entries and path in committed:
                history[path] = entries if self._is_in_place(path, entries, snapshot()) else []
            elif entries:
                history[path] = self._since_last_commit(path, entries, snapshot())
        return self._still_there(self._ownership.combined(history, self._capture))

    def accept(self) -> None:
        sessions = {self._event.session}
        if not self._event.session:
            # A conversation with a call under way may be running this very command.
            busy = {call.session for call in open_calls() if call.phase == OPEN}
            sessions = {call.session for call in self._store.calls()} - busy
        for session in sessions:
            state.write(self._acceptance(session), time.time())

    def _acceptance(self, session: str) -> str:
        return state.path(session, f"accepted-{state.key(self._store.top)}")

    def _is_in_place(self, path: str, entries: Entries, now: Snapshot) -> bool:
        """Whether a file that the agent committed still holds its work, which stays unaccepted."""
        last = entries[-1][1]
        if path in now.files:
            return True
        present = self._capture.version(path, is_watched_only=last.after.is_left_out)
        if self._ownership.follows(path, last.after, present):
            return True
        # The agent may have committed someone else's edit to the file along with its own.
        commit = [call.head_after for call in self._own if path in call.committed][-1]
        in_commit = (self._contents.committed_files("", commit) or {}).get(path, DELETED)
        return in_commit.exists and self._ownership.follows(path, in_commit, present)

    def _since_last_commit(self, path: str, entries: Entries, now: Snapshot) -> Entries:
        """Drop the steps that the user has committed."""
        if now.repository_of(path) not in now.heads:
            return entries
        if path not in now.files:
            # The file equals HEAD. Unless HEAD has moved, the agent discarded someone's work.
            last = self._store.checkpoint(entries[-1][0].checkpoint)
            has_moved = last is None or last.heads != now.heads
            if has_moved or self._ownership.origin(path, entries[-1][1]):
                return []
            return entries[-1:]
        in_head, start = now.committed.get(path), 0
        for index, (_, step) in enumerate(entries):
            if not step.had_work:
                start = index
            if in_head and self._ownership.follows(path, step.after, in_head):
                start = index + 1
        return entries[start:]

    def _still_there(self, changes: list[Change]) -> list[Change]:
        """Leave out folders, and each file that is as it was before the agent changed it."""
        running = {task.id for task in self._event.background} - {"", self._event.subagent}
        left = []
        for change in changes:
            is_undone = self._contents.same(change.path, change.before, change.now)
            if os.path.basename(change.path) and not is_undone:
                left.append(change)
            change.unfinished = any({call.task, call.subagent} & running for call in change.calls)
        return left


def _overlaps(calls: list[Call]) -> dict[Call, list[Call]]:
    """Return, for each call, the others that were under way at the same time."""
    found: dict[Call, list[Call]] = {}
    running: list[Call] = []
    for call in sorted(calls, key=lambda call: call.began):
        running = [other for other in running if other.ended > call.began]
        found[call] = list(running)
        for other in running:
            found[other].append(call)
        running.append(call)
    return found


def _rank(call: Call) -> tuple[bool, bool]:
    return call.certain, call.is_edit


def without(change: Change, contents: Contents) -> Version | bytes | None:
    """Take the agent's part out of a file, and keep everyone else's.

    Returns the version that is left, or the text of a three-way merge, or None on a conflict.
    """
    left: Version | bytes = change.now
    for before, after in reversed(change.parts):
        if isinstance(left, Version):
            if contents.same(change.path, left, after, any_eol=True):
                left = before
                continue
            if contents.same(change.path, left, before, any_eol=True):
                continue
        versions = (left, after, before)
        if DELETED in versions or change.now.mode == "link":
            return None
        ours, base, theirs = (_text(contents, change, version) for version in versions)
        if ours is None or base is None or theirs is None:
            return None
        if before.is_committed and b"\r\n" in base and b"\r" not in theirs:
            # Git stores LF where it checks out CRLF.
            theirs = theirs.replace(b"\n", b"\r\n")
        merged = objects.merge(ours, base, theirs)
        if merged is None:
            return None
        left = merged
    return left


def _text(contents: Contents, change: Change, found: Version | bytes) -> bytes | None:
    return found if isinstance(found, bytes) else contents.read(found, change.path)
