"""The journal: which of a conversation's own calls changed which files.

A recipe's manifest has `requires: [_journal]`, and lists under `needs` what it reads:

- `changes`: the tool calls, for all that `Journal` says about files.
- `outcome`: when the other recipes have answered a stop, for `Journal.really_stopped`.

The recipe then asks `event.shared(Journal)`.
"""

from __future__ import annotations

import os
import time

from recipes._journal.records import Call, Snapshot, Version, touched_since
from recipes._journal.tracker import OVER, SENT_BACK, WAITING, WORKING, Tracker, Turn
from recipes._runtime import Decision, Event, Options, state, worktree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from recipes._journal.change import Change
    from recipes._journal.ledger import Ledger

# How long the client may take to start all of a Stop's handlers.
START_SECONDS = 1.0


def run(event: Event, options: Options) -> Decision | None:
    return event.shared(Journal).follow()


class Journal:
    """One conversation's view of a worktree. `top` is the worktree or, outside git, the project."""

    def __init__(self, event: Event) -> None:
        self._event = event
        self.tracker = Tracker(event)
        self.top = self.tracker.top
        self._ledgers: dict[str, Ledger] = {}

    def follow(self) -> Decision | None:
        """Record the event. This is the journal's own step among the recipes."""
        event, tracker = self._event, self.tracker
        if event.name == "Stop" and self._needing("outcome"):
            state.hold_lock(state.path(event.session, "stopping"), time.monotonic())
        if event.name == "UserPromptSubmit" and event.is_on("checkpoint"):
            from recipes._runtime.git.status import Statuses

            # Start `git status` for the prompt's checkpoint now, while the prompt is being masked.
            if os.path.exists(os.path.join(self.top, ".git")) and not worktree.is_home(self.top):
                event.shared(Statuses).read_ahead(os.path.realpath(self.top))
        # At a wake-up, begin the turn first, so that the finished task's changes count in it.
        if self._needing("changes") and not event.is_wake_up:
            tracker.catch_up()
            if event.name == "PreToolUse":
                tracker.begin_call()
        turn = tracker.turn
        if event.name == "UserPromptSubmit" and turn and turn.is_continued_by(event):
            turn.id = event.turn
            turn.enter(WORKING)
        elif event.name == "UserPromptSubmit":
            tracker.turn = Turn.begin(event, turn)
        elif event.name in ("Stop", "Interrupt") and turn:
            agents_work_on = any(task.kind == "agent" for task in event.background)
            turn.enter(WAITING if agents_work_on else OVER)
        if self._needing("changes"):
            tracker.catch_up()
        return self.failure_notice()

    def failure_notice(self) -> Decision | None:
        if not self.tracker.failure:
            return None
        text = (
            f"hookgen: changes to files are not being recorded ({self.tracker.failure}). Until "
            "that is fixed, no check runs on them at a stop, and undo cannot bring work back."
        )
        is_new = state.first_time(self._event.session, "journal failed")
        return Decision(message=text if is_new else "", rule="failed")

    @property
    def turn(self) -> Turn | None:
        """The conversation's current turn. None if neither a prompt nor a call was recorded."""
        return self.tracker.turn

    @property
    def ended(self) -> list[Call]:
        """The calls that were recorded in this event, each with its steps."""
        self.tracker.catch_up()
        return self.tracker.ended

    def changes_since(self, moment: float) -> list[Change]:
        """Return the net changes of the calls that ended after a time, ignored files included."""
        self.tracker.catch_up()
        # Most stops follow a question, and so need not load the code that reads the calls.
        calls = self.tracker.recorder().store.calls_of(self._event.session, since=moment)
        if not calls and not self._event.subagent:
            return []
        return self._read_ledger().changes_since(moment)

    def has_applied_since(self, moment: float) -> bool:
        """Whether a call brought work back from a stash, or merged some, after a time."""
        calls = self.tracker.recorder().store.calls_of(self._event.session, since=moment)
        return any(step.applied for call in calls for step in call.steps)

    def call_changes(self) -> list[Change]:
        """After a tool call, return the changes of that call alone, in whichever worktree."""
        calls = [call for call in self.ended if call.certain]
        if not calls:
            return []
        top, key, turn = calls[0].top, calls[0].key, calls[0].turn
        if not any(call.steps for call in calls):
            # Another installation's hook, started at the same moment, may have recorded it first.
            recorded = self.tracker.recorder(top).store.calls_of(self._event.session, since=turn)
            calls = [call for call in recorded if call.key == key and call.certain][-1:]
        return self._read_ledger(top).changes_of(calls) if calls else []

    def unaccepted(self) -> list[Change]:
        """Return the net changes of all turns that the user has not committed or accepted."""
        return self._read_ledger().unaccepted(self.snapshot)

    def accept(self) -> None:
        """Clear `unaccepted` for this conversation or, outside one, for all that run no command."""
        self._read_ledger().accept()

    def elsewhere(self) -> dict[str, list[str]]:
        """Return this turn's changed paths in each other worktree of the repository.

        In a worktree that was made during the turn, all uncommitted paths count.
        """
        linked = worktree.linked_trees(self.top)
        if self.turn is None or not linked:
            return {}
        began = self.turn.began
        is_new = {worktree.main_tree(self.top): False}
        is_new.update({tree: touched_since(record, began) for tree, record in linked.items()})
        found = {}
        for tree in is_new:
            recorder = self.tracker.recorder(tree)
            if recorder is self.tracker.recorder():
                continue
            calls = [
                call for call in recorder.store.calls_of(self._event.session) if call.turn == began
            ]
            paths = {step.path for call in calls for step in call.steps if not step.ignored}
            if is_new[tree]:
                paths.update(recorder.snapshot().uncommitted)
            if paths:
                found[recorder.store.top] = sorted(paths)
        return found

    def read(self, version: Version, path: str = "", top: str = "") -> bytes | None:
        """Return a version's bytes, or None if it is deleted or there is no copy."""
        return self.tracker.recorder(top).contents.read(version, path)

    def without(self, change: Change, may_keep: float = 0) -> Version | bytes | None:
        """Take the agent's part out of a file as it is now. See `change.without`."""
        from recipes._journal.change import without

        return without(change, self.tracker.recorder().contents, may_keep)

    def snapshot(self) -> Snapshot:
        """Return the worktree as it is. It costs one `git status` in an event."""
        return self.tracker.recorder().snapshot()

    def look_again(self) -> None:
        """Forget this event's answers, after a long wait or after a program has written files."""
        self.tracker.recorder().forget_snapshot()
        self.tracker.turn = Turn.read(self._event)
        self._ledgers.clear()

    def rewrite(self, file: str, old: bytes, new: bytes) -> bool:
        """Store `old`, and write `new` if the file still holds `old`. It counts as the agent's."""
        from recipes._journal import rewriting

        self._ledgers.clear()
        return rewriting.replace(self.tracker, file, old, new)

    def rewriting(self, command: str) -> AbstractContextManager[None]:
        """Use in `with`, around a program that writes in place. Its changes are the agent's.

        Entering copies the worktree's uncommitted files. It raises OSError if it cannot.
        """
        from recipes._journal import rewriting

        self._ledgers.clear()
        return rewriting.in_place(self.tracker, command)

    def in_project(self, paths: list[str]) -> list[str]:
        """Turn paths from `top` into paths from the project's top. Others are left out."""
        start = os.path.relpath(self._event.project, self.top).replace(os.sep, "/") + "/"
        start = "" if start.startswith(("./", "../")) else start
        return sorted(path[len(start) :] for path in paths if path.startswith(start))

    def send_back(self) -> None:
        """Note that this Stop does not end the turn."""
        if self.turn and self._event.name == "Stop":
            self.turn.enter(SENT_BACK)

    def really_stopped(self, deadline: float) -> bool:
        """In a handler with its own process, wait for the other recipes' answer to the Stop."""
        if self._needing("changes") - self._needing("outcome"):
            time.sleep(START_SECONDS)
            state.wait_for_lock(state.path(self._event.session, "stopping"), deadline)
        turn = Turn.read(self._event)
        return turn is None or turn.phase != SENT_BACK

    def _read_ledger(self, top: str = "") -> Ledger:
        from recipes._journal.ledger import Ledger

        self.tracker.catch_up()
        if not top or self.tracker.recorder(top) is self.tracker.recorder():
            top = self.top
        if top not in self._ledgers:
            self._ledgers[top] = Ledger(self._event, top, self.tracker.recorder(top))
        return self._ledgers[top]

    def _needing(self, need: str) -> set[str]:
        """Return the recipes that are on, and whose manifests list the need."""
        config = self._event.config
        needing = config.needing(need)
        # The guard looks at changes only for a house rule about files.
        rules = config.get("guard", {}).get("rules", ())
        if not any("paths" in rule or "content" in rule for rule in rules):
            needing.discard("guard")
        return needing
