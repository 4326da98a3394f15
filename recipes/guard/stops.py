"""Remembers a stop, so that the user's yes or a later `hookgen allow` can refer to it."""

from __future__ import annotations

import os

from recipes._paths import agreed
from recipes._runtime import Decision, Event, state, verbs, worktree
from recipes.guard.judging import Judgement


def remember(judgement: Judgement, event: Event) -> Decision:
    """Record the stop, and return its answer with a line that tells the user how to allow it."""
    answer = judgement.answer
    if answer.verdict == "ask":
        agreed.note_question(event, judgement.paths)
    # Claude often tries `hookgen allow` next. The user still means the stop before that.
    if answer.rule != "self-allow":
        for file in (_projects_file(event), state.path(event.session, "last-stop")):
            state.write(file, judgement.exceptions)
    if not judgement.exceptions:
        return answer
    how = f"run: {verbs.command(event.folder, event.project)} allow"
    if event.agent == "claude":
        how = f"type /hookgen allow, or {how}"
    if answer.verdict == "ask":
        return answer.merged(Decision("ask", f"To allow this from now on, {how}"))
    # The reason for a refusal goes to Claude, not to the user.
    message = f"hookgen stopped a call ({answer.rule}). To allow it from now on, {how}"
    return answer.merged(Decision(message=message))


def last_exceptions(event: Event) -> list[dict[str, str]] | None:
    """Return the exceptions for the conversation's latest stop or, in a terminal, the project's."""
    file = state.path(event.session, "last-stop") if event.session else _projects_file(event)
    exceptions: list[dict[str, str]] | None = state.read(file)
    return exceptions


def _projects_file(event: Event) -> str:
    project = os.path.realpath(worktree.main_tree(event.project))
    return os.path.join(state.root(), "stops", state.key(project))
