"""Tells the agent at once that work vanished, and the user at the end of the turn."""

from __future__ import annotations

import os
import shlex

from recipes._journal import Journal
from recipes._journal.capture import read_version
from recipes._journal.records import Call
from recipes._runtime import Decision, Event, state, verbs
from recipes._runtime.text import listed
from recipes.checkpoint import vanished
from recipes.checkpoint.vanished import Loss

MAX_IN_COMMAND = 20
_CAN_TELL_AGENT = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "UserPromptSubmit")
_CAN_TELL_USER = ("Stop", "UserPromptSubmit")


def tell(event: Event, journal: Journal, calls: list[Call], file: str) -> Decision:
    """Report what `calls` destroyed. `file` keeps the losses that someone has yet to hear of."""
    losses = [Loss(**fields) for fields in state.read(file) or ()]
    for call in calls:
        # A call's record has only the start of its command.
        command = event.command if call.certain and event.command else call.command
        loss = vanished.examine(journal.tracker.recorder(call.top), call, command)
        if loss and state.first_time(event.session, f"loss {call.id}"):
            losses.append(loss)
    if not losses:
        return Decision()
    for_agent, for_user = [], []
    for loss in losses:
        _forget_what_came_back(loss)
        if event.name in _CAN_TELL_AGENT and not loss.agent_knows:
            loss.agent_knows = True
            for_agent += _lines(event, loss)
        if event.name in _CAN_TELL_USER and not loss.user_knows:
            loss.user_knows = True
            for_user += _lines(event, loss)
    state.write(file, [vars(loss) for loss in losses if not (loss.agent_knows and loss.user_knows)])
    if for_agent:
        for_agent.append(
            "Tell the user, and offer them this way back. Do not retype what was lost from memory."
        )
    rule = "vanished" if for_agent or for_user else ""
    return Decision(context="\n".join(for_agent), message="\n".join(for_user), rule=rule)


def _forget_what_came_back(loss: Loss) -> None:
    for path, digest in list(loss.copied.items()):
        if read_version(os.path.join(loss.top, path)).digest == digest:
            del loss.copied[path]


def _lines(event: Event, loss: Loss) -> list[str]:
    lines = []
    paths = list(loss.copied)
    if loss.repository_is_gone:
        # Its committed files have to come back too, so the command names none.
        gone = f"a git repository{', and ' + listed(paths) if paths else ''}"
        lines.append(f"hookgen: work vanished during this turn: {gone}. To bring it back, run:")
        lines.append(f"  {_undo_command(event, loss, [])}")
    elif paths:
        # A name with an unprintable character is shown escaped, and would be wrong when pasted.
        fits = len(paths) <= MAX_IN_COMMAND and all(path.isprintable() for path in paths)
        named = [f"./{path}" if path.startswith(("-", "~")) else path for path in paths]
        lines.append(
            f"hookgen: uncommitted work vanished during this turn: {listed(paths)}. "
            "To bring it back, run:"
        )
        lines.append(f"  {_undo_command(event, loss, named if fits else ['--vanished'])}")
    if loss.uncopied:
        lines.append(
            f"hookgen: deleted during this turn, and too large or excluded, so no checkpoint has a "
            f"copy: {listed(loss.uncopied)}."
        )
    return lines + [f"hookgen: {sentence}" for sentence in loss.in_git]


def _undo_command(event: Event, loss: Loss, arguments: list[str]) -> str:
    words = ["undo", "--to", str(loss.checkpoint)]
    # `.claude/hookgen` gets a relative path. A plugin, or another worktree, needs --project.
    is_at_top = os.path.realpath(os.path.join(event.folder, "..", "..")) == loss.top
    if not is_at_top:
        words += ["--project", loss.top]
    program = verbs.command(event.folder, event.project if is_at_top else "")
    return with_state_folder(f"{program} {shlex.join(words + arguments)}")


def with_state_folder(command: str) -> str:
    """Prefix XDG_STATE_HOME, which may be set for the agent but not in the user's shell."""
    folder = os.environ.get("XDG_STATE_HOME", "")
    is_needed = os.path.isabs(folder) and os.name != "nt"
    return f"XDG_STATE_HOME={shlex.quote(folder)} {command}" if is_needed else command
