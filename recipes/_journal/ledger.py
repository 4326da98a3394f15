"""Reads a conversation's changes out of the recorded calls."""

from __future__ import annotations

import os
import time

from recipes._journal.call import OPEN, Call, Step, open_calls
from recipes._journal.change import Change, Ownership
from recipes._journal.recorder import Recorder
from recipes._journal.snapshot import Snapshot
from recipes._journal.version import Version
from recipes._runtime import Event, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Ledger:
    def __init__(self, event: Event, top: str, recorder: Recorder) -> None:
        self._event = event
        self._store = store = recorder.store
        calls = store.calls_around(event.session)
        self._own = [call for call in calls if call.session == event.session]
        self._ownership = Ownership(top, event.session, calls, recorder.contents)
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
        wanted = {call.id for call in calls}
        history = {}
        for path, entries in self._ownership.history.items():
            history[path] = [(call, step) for call, step in entries if call.id in wanted]
        return self._net(history)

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
        return self._net(history)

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

    def _is_in_place(self, path: str, entries: list[tuple[Call, Step]], now: Snapshot) -> bool:
        """The agent's own commit accepts nothing, until another commit replaces the file."""
        last = entries[-1][1]
        return path in now.files or self._ownership.follows(path, last.after, self._now(last))

    def _since_last_commit(
        self, path: str, entries: list[tuple[Call, Step]], now: Snapshot
    ) -> list[tuple[Call, Step]]:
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

    def _net(self, history: dict[str, list[tuple[Call, Step]]]) -> list[Change]:
        """Leave out folders, and each file that is as it was before the agent changed it."""
        running = {task.id for task in self._event.background} - {"", self._event.subagent}
        changes = []
        for path, entries in sorted(history.items()):
            if not entries or not os.path.basename(path):
                continue
            change = self._ownership.net(path, entries, self._now(entries[-1][1]))
            is_undone = self._ownership.same(path, change.before, change.now)
            if is_undone or all(self._ownership.same(path, *part) for part in change.parts):
                continue
            change.unfinished = any({call.task, call.subagent} & running for call in change.calls)
            changes.append(change)
        return changes

    def _now(self, step: Step) -> Version:
        return self._capture.version(step.path, is_watched_only=step.after.is_left_out)
