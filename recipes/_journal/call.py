"""The record of one tool call, and the calls that have begun but not ended."""

from __future__ import annotations

import os
import time

from recipes._journal.version import Version
from recipes._runtime import Event, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._runtime import Json

OPEN = "open"
# The conversation went on without the call's end. A call that ran in parallel may still send it.
LAPSED = "lapsed"
BACKGROUND = "background"
ENDED = "ended"


class Step:
    """What one call did to one path. A folder that was left out as a whole ends in a slash.

    had_work: the path held uncommitted work before the call.
    mixed: a pull or another conversation may have made part of the difference.
    """

    def __init__(
        self, path: str, before: str, after: str, had_work: bool, ignored: bool, mixed: bool = False
    ) -> None:
        self.path = path
        self.before = Version(before)
        self.after = Version(after)
        self.had_work = had_work
        self.ignored = ignored
        self.mixed = mixed


class Call:
    """A tool call that may write. The class's values are the defaults of its fields."""

    # The same for each event of the call, and for no other open call of the conversation.
    key = ""
    session = ""
    subagent = ""
    # When its turn began, and that turn's label.
    turn = 0.0
    prompt = ""
    command = ""
    # The worktree that it is recorded in.
    top = ""
    began = 0.0
    ended = 0.0
    # Until this time it waited for the user's permission, and did not run.
    waited_until = 0.0
    phase = OPEN
    # The agent's id for a command that goes on in the background.
    task = ""
    # Its end was seen, so the time between `began` and `ended` is really its own.
    certain = False
    # An edit tool names its files. Any other call is compared with `checkpoint`.
    is_edit = False
    checkpoint = 0
    # The guard's rule that the user was asked about.
    asked_about = ""
    steps: list[Step] = []
    # HEAD before and after it, and the paths that it committed. It may also have brought commits
    # that existed, as a pull does, or have gone back to an older one.
    head_before = ""
    head_after = ""
    committed: list[str] = []
    brought_commits = False
    rewound = False
    # The branches and stashes that it removed or moved, and the versions that it unstaged.
    dropped_tips: dict[str, str] = {}
    unstaged: dict[str, str] = {}

    @classmethod
    def from_json(cls, fields: Json) -> Call:
        call = cls()
        vars(call).update(fields, steps=[Step(**step) for step in fields["steps"]])
        return call

    def to_json(self) -> Json:
        return {**vars(self), "steps": [vars(step) for step in self.steps]}

    @property
    def id(self) -> tuple[str, str, float]:
        return self.session, self.key, self.began

    @property
    def may_have_lost_work(self) -> bool:
        """An edit tool loses work only by deleting a file. What it replaces, it meant to."""
        if self.is_edit:
            return any(not step.after.exists for step in self.steps)
        had_work = any(step.before.exists and not step.before.is_committed for step in self.steps)
        return had_work or self.has_changed_git

    @property
    def has_changed_git(self) -> bool:
        return self.head_before != self.head_after or bool(self.dropped_tips or self.unstaged)

    def keep_open(self, phase: str) -> None:
        self.phase = phase
        state.replace(self._open_file(), self.to_json())

    def close(self) -> None:
        self.phase = ENDED
        state.remove(self._open_file())

    def _open_file(self) -> str:
        return os.path.join(_open_folder(), f"{state.key(self.session)}-{state.key(self.key)}")


def key_of(event: Event) -> str:
    """Gemini CLI and Copilot CLI send no id, so there the call's input stands in."""
    return event.call_id or state.key(event.tool, event.command, event.file)


def open_calls(session: str | None = None) -> list[Call]:
    """Return the calls of a conversation, or of all, that have not ended. Oldest first."""
    folder = _open_folder()
    prefix = "" if session is None else state.key(session)
    calls = []
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        is_wanted = name.startswith(prefix) and not name.endswith(state.DRAFT)
        if is_wanted and (fields := state.read(os.path.join(folder, name))):
            calls.append(Call.from_json(fields))
    return sorted(calls, key=lambda call: call.began)


def forget_abandoned(seconds: float) -> None:
    """Drop the calls of conversations that were killed, once they are older than `seconds`."""
    for call in open_calls():
        if call.began < time.time() - seconds:
            call.close()


def _open_folder() -> str:
    return os.path.join(state.root(), "open-calls")
