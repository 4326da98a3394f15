"""Answers which of a conversation's changes are recent, and which the user has yet to accept."""

from __future__ import annotations

import os
import time
from collections.abc import Callable

from recipes._journal.change import Change, Entries, Ownership
from recipes._journal.recorder import Recorder
from recipes._journal.records import DELETED, OPEN, Call, Snapshot, open_calls
from recipes._runtime import Event, state

# Agents end a foreground command by then. An older open call is of a conversation that was killed.
_LONGEST_COMMAND_SECONDS = 600


class Ledger:
    """One conversation's changes in one worktree."""

    def __init__(self, event: Event, top: str, recorder: Recorder) -> None:
        self._event = event
        self._store = store = recorder.store
        calls = store.calls_around(event.session)
        self._own = [call for call in calls if call.session == event.session]
        busy_since = _running_since(event.session, store.top)
        self._ownership = Ownership(top, event.session, calls, recorder.contents, busy_since)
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
        # A pull may have changed other lines since.
        if self._contents.merges_to(path, present, last.before, last.after, result=present):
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


def _running_since(session: str, top: str) -> float:
    """Return when the oldest command began that another conversation is still running."""
    for call in open_calls():
        is_running = call.phase == OPEN and call.began > time.time() - _LONGEST_COMMAND_SECONDS
        if is_running and call.top == top and call.session != session and not call.is_edit:
            return call.began
    return float("inf")
