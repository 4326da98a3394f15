"""Follows a conversation's turns, and has each call recorded from its start to its end."""

from __future__ import annotations

import os
import time

from recipes._journal.records import BACKGROUND, LAPSED, OPEN, Call, open_calls
from recipes._runtime import Event, state, worktree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._journal.change import Change
    from recipes._journal.recorder import Recorder

# The phases of a turn.
WORKING = "working"
SENT_BACK = "sent back"
# The agent has stopped, and its subagents still work.
WAITING = "waiting"
OVER = "over"

_ENDS = ("PostToolUse", "PostToolUseFailure")
# The longest that a busy machine takes from the end of a call to the start of its hook.
_HOOK_START_SECONDS = 3
_WRITES = ("write", "edit", "delete")


class Turn:
    """One prompt, and all that the agent does until it stops.

    began: the time, which also tells one turn from another.
    id: the agent's name for the turn.
    requested: when the user last wrote. A background task's wake-up is no request.
    prompt: the start of the prompt, redacted, as a label for checkpoints.
    """

    def __init__(
        self, event: Event, id: str, began: float, requested: float, prompt: str, phase: str
    ) -> None:
        self._event = event
        self.id = id
        self.began = began
        self.requested = requested
        self.prompt = prompt
        self.phase = phase

    @classmethod
    def read(cls, event: Event) -> Turn | None:
        fields = state.read(_turn_file(event))
        return cls(event, **fields) if isinstance(fields, dict) else None

    @classmethod
    def begin(cls, event: Event, last: Turn | None) -> Turn:
        now = time.time()
        requested = last.requested if last and event.is_wake_up else now
        turn = cls(event, event.turn, now, requested, _prompt_label(event), WORKING)
        turn.enter(WORKING)
        return turn

    @property
    def changes(self) -> list[Change]:
        """The net changes of this turn's calls, by path. At SubagentStop, of that subagent's."""
        from recipes._journal import Journal

        return self._event.shared(Journal).changes_since(self.began)

    def is_continued_by(self, prompt: Event) -> bool:
        """A prompt typed while the agent works keeps the turn's id. One after Esc does not."""
        is_same = bool(prompt.turn) and prompt.turn == self.id
        return self.phase != OVER and (is_same or prompt.is_wake_up)

    def enter(self, phase: str) -> None:
        self.phase = phase
        fields = {name: value for name, value in vars(self).items() if name != "_event"}
        state.write(_turn_file(self._event), fields)


def _label(event: Event, text: str) -> str:
    """Return the start of a prompt or a command, without credentials, for `undo` to show."""
    if not text or not event.is_on("checkpoint"):
        return ""
    from recipes._credentials import redaction

    return redaction.text(text, event.config.get("secrets", {}).get("patterns"), 200)


def _prompt_label(event: Event) -> str:
    """Mask the prompt first: a value pasted from .env has no format that redaction knows."""
    if not event.prompt or not event.is_on("checkpoint"):
        return ""
    from recipes._credentials.masker import masked_prompt

    return _label(event, event.shared(masked_prompt))


def _turn_file(event: Event) -> str:
    return state.path(event.session, "current-turn")


class Tracker:
    """ended: the calls that were recorded in this event. failure: why one could not be."""

    def __init__(self, event: Event) -> None:
        self._event = event
        self.top = _watched_folder(event)
        self.turn = Turn.read(event)
        self.ended: list[Call] = []
        self.failure = ""
        self._recorders: dict[str, Recorder] = {}
        self._has_caught_up = False

    def recorder(self, top: str = "") -> Recorder:
        from recipes._journal.recorder import Recorder

        event, top = self._event, os.path.realpath(top or self.top)
        if top not in self._recorders:
            options, is_on = event.config["checkpoint"], event.is_on("checkpoint")
            self._recorders[top] = Recorder(event, top, options, keeps_all=is_on)
        return self._recorders[top]

    def recorder_for(self, file: str) -> Recorder | None:
        """Return the recorder of a file: this worktree's, or another of the same repository."""
        if "\0" in file:
            return None
        tree = worktree.top(os.path.dirname(os.path.realpath(file)))
        if tree and worktree.common_dir(tree) == worktree.common_dir(self.top):
            return self.recorder(tree)
        return self.recorder() if self.recorder().relative(file) else None

    def catch_up(self) -> None:
        """Record the calls that this event ends, or shows to be over."""
        if self._has_caught_up:
            return
        self._has_caught_up = True
        event = self._event
        key, is_end = _key_of(event), event.name in _ENDS
        begun = open_calls(event.session)
        for call in begun:
            try:
                if call.key == key and is_end:
                    self._end(call)
                elif call.key != key:
                    self._review(call)
            except OSError as error:
                self.fail(error, call.top)
                call.close()
        if event.name == "PostToolUse" and all(call.key != key for call in begun):
            self._end_unannounced_edit()

    def begin_call(self) -> None:
        """Record a call's start, at PreToolUse. That includes one that the guard asks about."""
        event = self._event
        written = [file.path for file in event.files if file.action in _WRITES]
        if event.so_far.verdict == "deny" or not (written or _may_write(event)):
            return
        key = _key_of(event)
        if any(call.key == key and call.phase == OPEN for call in open_calls(event.session)):
            # Another installation has just begun the same call.
            return
        new_lines = {}
        if written:
            from recipes._journal import proposed

            new_lines = {file.path: proposed.new_lines(file) for file in event.written}
            recorders = [self.recorder_for(written[0])]
        else:
            recorders = [self.recorder(), *self._entered_worktrees()]
        for recorder in filter(None, dict.fromkeys(recorders)):
            paths = [path for path in map(recorder.relative, written) if path]
            label = f"{event.tool} {paths[0]}" if paths else event.command or event.subject
            call = self.new_call(key, label)
            call.is_edit, call.new_lines = bool(written), new_lines
            call.asked_about = event.so_far.rule if event.so_far.verdict == "ask" else ""
            try:
                recorder.begin(call, paths)
                call.keep_open(OPEN)
            except OSError as error:
                self.fail(error, recorder.store.top)

    def _entered_worktrees(self) -> list[Recorder | None]:
        """Return the recorder of each folder that a command changes to, as in `cd ../tree`."""
        if "cd " not in self._event.command or not worktree.linked_trees(self.top):
            return []
        from recipes._shell import ParseError, calls

        try:
            folders = {call.cwd for call in calls.of(self._event.command, self._event.cwd)}
        except ParseError:
            return []
        return [self.recorder_for(os.path.join(folder, "file")) for folder in sorted(folders)]

    def new_call(self, key: str, command: str) -> Call:
        event, turn = self._event, self.turn
        if turn is None or (turn.phase == OVER and event.turn != turn.id):
            # The prompt went unrecorded, as in the turn that installs the hooks.
            self.turn = turn = Turn.begin(event, turn)
        call = Call()
        call.key, call.session, call.subagent = key, event.session, event.subagent
        call.turn, call.prompt, call.command = turn.began, turn.prompt, _label(event, command)
        return call

    def fail(self, error: OSError, top: str, *, lost_a_call: bool = True) -> None:
        recorder = self.recorder(top)
        recorder.recover(lost_a_call=lost_a_call)
        self.failure = f"{error.strerror or error}, in {recorder.store.folder}"

    def _end(self, call: Call) -> None:
        event = self._event
        if event.runs_in_background and event.name == "PostToolUse":
            call.task = event.task_id
            call.keep_open(BACKGROUND)
        else:
            if event.seconds is not None:
                hook_began = time.time() - (time.monotonic() - event.started)
                call.waited_until = hook_began - event.seconds - _HOOK_START_SECONDS
            if call.is_edit:
                self.recorder(call.top).allow_for_saves(call, event.written)
            # An edit can fail just because the user has saved its file.
            self._record(call, certain=not (call.is_edit and event.failed))
            call.close()

    def _review(self, call: Call) -> None:
        """Close an open call if this event shows that it is over, although its end never came."""
        event = self._event
        is_stop = event.name in ("Stop", "Interrupt")
        is_request = event.name == "UserPromptSubmit" and not event.is_wake_up
        if call.phase == BACKGROUND:
            is_running = event.name != "Stop" or call.task in {task.id for task in event.background}
            if call.task in event.reported_tasks or not is_running:
                self._record(call, certain=False)
                call.close()
            elif is_request:
                # It may be a server, which must not make every later save the agent's.
                call.close()
            return
        agents_work_on = any(task.kind == "agent" for task in event.background)
        if call.subagent != event.subagent and (not is_stop or agents_work_on):
            return
        if call.phase == OPEN:
            self._record(call, certain=False)
            call.keep_open(LAPSED)
        if is_request or event.name in ("Stop", "SubagentStop"):
            call.close()

    def _end_unannounced_edit(self) -> None:
        """The settings of an older release may have no handler before an edit tool."""
        event = self._event
        recorder = self.recorder_for(event.written[0].path) if event.written else None
        if recorder is None:
            return
        call = self.new_call(_key_of(event), event.tool)
        call.is_edit = True
        texts = {recorder.relative(file.path): file.before for file in event.written}
        texts.pop("", None)
        try:
            self.ended.append(recorder.finish_unannounced_edit(call, texts))
        except OSError as error:
            self.fail(error, recorder.store.top)

    def _record(self, call: Call, *, certain: bool) -> None:
        self.ended.append(self.recorder(call.top).finish(call, certain=certain))


def _may_write(event: Event) -> bool:
    if event.shell != "bash":
        return event.kind in ("shell", "mcp")
    from recipes._shell.reading import only_reads

    return not only_reads(event.command)


def _watched_folder(event: Event) -> str:
    """Return the worktree or, outside git, the project."""
    top = worktree.top(event.project) or event.project
    # Where the home folder is a repository, a project with no .git seems to be part of it.
    return event.started_in if worktree.is_home(top) else top


def _key_of(event: Event) -> str:
    """Gemini CLI and Copilot CLI send no id, so there the call's input stands in."""
    return event.call_id or state.key(event.tool, event.command, event.file)
