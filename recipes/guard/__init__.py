"""Stops accidents before a tool runs. It never answers `allow`.

A call goes one way: `_shell` parses it, `commands` works out its `effects`, and
`policy` judges those. `house` then applies the team's rules from `guard.rules`.

Each stage is imported only by the events that need it, since this runs at every tool call.
"""

from __future__ import annotations

import os

from recipes._runtime import Decision, Event, Options, state, worktree


def run(event: Event, options: Options) -> Decision | None:
    if event.name in ("PreToolUse", "PermissionRequest"):
        return _before_call(event, options)
    if event.call_id:
        from recipes._paths import agreed

        agreed.note_end_of_call(event)
    if "@" in event.prompt:
        from recipes.guard import mentions

        return mentions.judge(event, options)
    # These keys are read before `house` is imported, so most stops load no other guard module.
    keys = {key for rule in options["rules"] for key in rule}
    if event.name == "SessionStart" and keys:
        from recipes.guard import house

        house.forget_warnings(event)
    elif event.name == "Stop" and "content" in keys:
        from recipes.guard.house import changes

        return changes.at_stop(event, options)
    elif event.kind in ("shell", "mcp") and "paths" in keys:
        from recipes.guard.house import changes

        return changes.after_call(event, options)
    return None


def last_stop_files(event: Event) -> list[str]:
    """Return the files that `allow` reads the last stop from: the conversation's one first."""
    project = os.path.realpath(worktree.main_tree(event.project))
    own = [state.path(event.session, "last-stop")] if event.session else []
    return [*own, os.path.join(state.root(), "stops", state.key(project))]


def _before_call(event: Event, options: Options) -> Decision:
    from recipes.guard import judging

    judgement = judging.Judgement(event, options)
    answer = judgement.answer
    if answer.verdict == "ask":
        from recipes._paths import agreed

        agreed.note_question(event, judgement.paths)
    # Claude often tries `hookgen allow` next. The user still means the stop before that.
    if answer.verdict and answer.rule != "self-allow":
        for file in last_stop_files(event):
            state.write(file, judgement.exceptions)
    if judgement.exceptions:
        answer = answer.merged(_how_to_allow(answer, event))
    if judgement.warnings:
        from recipes.guard import house

        answer = answer.merged(house.new_warnings(judgement.warnings, event))
    return answer


def _how_to_allow(stop: Decision, event: Event) -> Decision:
    from recipes._runtime import verbs

    how = f"run: {verbs.command(event.folder, event.project)} allow"
    if event.agent == "claude":
        how = f"type /hookgen allow, or {how}"
    if stop.verdict == "ask":
        return Decision("ask", f"To allow this from now on, {how}")
    # The reason for a refusal goes to Claude, not to the user.
    return Decision(message=f"hookgen stopped a call ({stop.rule}). To allow it from now on, {how}")
