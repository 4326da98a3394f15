"""hookgen's own terms for what an agent sent, and for what a recipe answers.

An agent's module fills in `Facts` from its payload, and encodes a `Decision`.
"""

from __future__ import annotations

import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]
else:
    Json = dict

STRICTEST_FIRST = ("deny", "block", "defer", "ask", "allow", "")


class BadInput(Exception):
    """Something the user can fix. The text, which names the file and the cause, goes to them."""


def native(path: str) -> str:
    """On Windows, a path as Git Bash, Cygwin or WSL spells it becomes one with a drive."""
    if os.name != "nt":
        return path
    return re.sub(r"^(?:/cygdrive|/mnt)?/([A-Za-z])(?:/|$)", lambda m: f"{m[1].upper()}:/", path)


class File:
    """A file that a tool call touches, by its absolute path.

    action: read, search (it shows lines of the file, or of the folder's files), write, edit or
    delete. It is empty for a tool that hookgen does not know.
    content: the whole new text of a write.
    edits: each replacement of an edit: the old text, the new text, and whether everywhere.
    before: after the call, the text that it replaced. None if the agent does not say.
    glob: the names that a search is limited to.
    """

    def __init__(self, path: str, action: str) -> None:
        self.path = path
        self.action = action
        self.content: str | None = None
        self.edits: list[tuple[str, str, bool]] = []
        self.before: str | None = None
        self.glob = ""

    @property
    def added(self) -> str:
        """The text that the call puts in."""
        return self.content or "\n".join(new for _, new, _ in self.edits)

    def after(self, text: str) -> str | None:
        """What a file that holds `text` would hold after the call. None if that is not known."""
        if not self.edits:
            return self.content
        text = text.replace("\r\n", "\n")
        for old, new, everywhere in self.edits:
            if old not in text:
                return None
            text = text.replace(old, new, -1 if everywhere and old else 1)
        return text


class BackgroundTask:
    """Work that goes on after a stop. Its kind is shell, monitor, agent (it can edit) or other."""

    def __init__(self, task_id: str, kind: str, command: str) -> None:
        self.id = task_id
        self.kind = kind
        self.command = command


class Facts:
    """Each value is empty where the event has none."""

    agent = "claude"
    agent_title = "Claude Code"
    session = ""
    cwd = ""
    # The id that all events of one turn share.
    turn = ""
    # What a matcher is compared with: the tool's name, why a conversation starts, and so on.
    subject = ""
    # The agent only plans, and cannot edit.
    planning = False
    # The id of the subagent that the event comes from. It is also that subagent's `task_id`.
    subagent = ""
    subagent_type = ""

    # A tool call. Its kind is shell, file, mcp or other, and its shell is bash or powershell.
    kind = ""
    # The agent's id for the call. Gemini CLI and Copilot CLI send none.
    call_id = ""
    # The command goes on running after the call has returned.
    runs_in_background = False
    command = ""
    shell = ""
    files: list[File] = []
    # An MCP call: its server, the tool's name there, and its input.
    server = ""
    action = ""
    arguments: Json = {}
    # The call asks to run outside the agent's sandbox.
    unsandboxed = False
    # The call deletes the worktree at `cwd`, with its uncommitted files.
    discards_worktree = False

    # A finished call. `result` is what the model will read, in the agent's own shape: text, or
    # lists and objects that hold text. `Decision.updated_result` has the same shape.
    result: object = None
    can_replace_result = False
    # A shell command's stdout and stderr. If the agent cut them, `output_file` has the whole text.
    output = ""
    output_file = ""
    # Whether the command's exit status was not 0. None if it still runs or the agent does not say.
    failed: bool | None = None
    # How long it ran, without the wait for the user's permission. None if the agent does not say.
    seconds: float | None = None
    # The id of the background command or agent that the call started.
    task_id = ""

    # A prompt. A wake-up comes from a background task, not from the user.
    prompt = ""
    is_wake_up = False
    # The ids of the background tasks that a wake-up reports on.
    reported_tasks: list[str] = []
    # A slash command that the user typed, or the skill whose inline shell command this call is.
    slash_command = ""
    slash_arguments = ""

    # A stop: whether a hook has sent the agent back in this turn, and what still runs.
    sent_back = False
    background: list[BackgroundTask] = []

    # A notification, and whether it only says that the agent is idle.
    message = ""
    is_idle = False
    error = ""
    transcript = ""
    summary = ""
    # The folder that the agent moved to.
    new_cwd = ""
    # The settings or instructions file that the event is about.
    loaded_file = ""

    @property
    def written(self) -> list[File]:
        """The files that the call creates or changes."""
        return [file for file in self.files if file.action in ("write", "edit")]


class Decision:
    """A recipe's answer to an event. Return None instead when there is nothing to say.

    verdict: deny, ask, allow or defer for a tool call; block for a prompt, a stop or a result.
    reason: why, and what to do instead. Claude reads it, except for ask and a blocked prompt.
    rule: a stable id for the log. Never the user's text.
    context: facts for Claude.
    message: a line for the user, which Claude does not see.
    terminal: an escape sequence for the client to print.
    updated_input: the tool's whole new input. Later recipes see it in place of the old one.
    updated_result: what the model reads in place of `event.result`, in the same shape.
    output: further `hookSpecificOutput` fields, such as `watchPaths`.
    files: absolute paths that the recipe worked on, for the log.
    details: further fields of the recipe's record in the log. Never the user's text.
    """

    def __init__(
        self,
        verdict: str = "",
        reason: str = "",
        *,
        rule: str = "",
        context: str = "",
        message: str = "",
        terminal: str = "",
        updated_input: dict[str, object] | None = None,
        updated_result: object = None,
        output: dict[str, object] | None = None,
        files: list[str] | None = None,
        details: dict[str, object] | None = None,
    ) -> None:
        if verdict not in STRICTEST_FIRST:
            raise ValueError(f"a verdict is deny, block, defer, ask or allow, not {verdict!r}")
        self.verdict = verdict
        self.reason = reason
        self.rule = rule
        self.context = context
        self.message = message
        self.terminal = terminal
        self.updated_input = updated_input
        self.updated_result = updated_result
        self.output = output or {}
        self.files = files or []
        self.details = details or {}

    def merged(self, later: Decision) -> Decision:
        """Both answers as one: the stricter verdict with its reasons, and all that either says."""
        verdict = min(self.verdict, later.verdict, key=STRICTEST_FIRST.index)
        winners = [answer for answer in (self, later) if answer.verdict == verdict]
        rewriter = self if later.updated_input is None else later
        replacer = self if later.updated_result is None else later
        return Decision(
            verdict,
            _joined("\n\n", *(winner.reason for winner in winners)),
            rule=winners[0].rule or winners[-1].rule,
            context=_joined("\n\n", self.context, later.context),
            message=_joined("\n", self.message, later.message),
            terminal=self.terminal + later.terminal,
            updated_input=rewriter.updated_input,
            updated_result=replacer.updated_result,
            output={**self.output, **later.output},
            files=self.files + later.files,
            details={**self.details, **later.details},
        )


def _joined(separator: str, *texts: str) -> str:
    return separator.join(text for text in texts if text)
