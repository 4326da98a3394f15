"""Turns a tool call into its plan."""

from __future__ import annotations

import os

from recipes._runtime import Event, Json
from recipes._runtime.terms import File
from recipes.guard.effects.plan import CallPlan, Effect


def trial_call(event: Event, tool: str, tool_input: Json, cwd: str = "") -> Event:
    """Return a tool call that belongs to no conversation, with the configuration of `event`."""
    payload = {"cwd": cwd or event.cwd, "tool_name": tool, "tool_input": tool_input}
    call = Event("PreToolUse", payload, event.folder)
    call.config = event.config
    return call


def plan_of(event: Event) -> CallPlan:
    plan = CallPlan()
    if event.command or event.kind == "mcp" or event.discards_worktree:
        _follow(event, plan)
    else:
        plan.effects = [effect for file in event.files for effect in _effects(file)]
    return plan


def _follow(event: Event, plan: CallPlan) -> None:
    from recipes._shell import ParseError
    from recipes.guard import follow

    shell = follow.new_shell(plan, event.cwd)
    try:
        if event.kind == "mcp":
            from recipes.guard import mcp

            mcp.describe(event, shell)
        elif event.discards_worktree:
            from recipes.guard.commands import git_work

            git_work.discard_worktree(event.tool, shell)
        elif event.shell == "powershell":
            from recipes.guard.commands import powershell

            powershell.follow(event.command, shell)
        else:
            follow.follow(event.command, shell)
    except (ParseError, RecursionError) as error:
        plan.problem = str(error) if isinstance(error, ParseError) else "it is nested too deeply"
        plan.risk("unreadable")


def _effects(file: File) -> list[Effect]:
    if file.action not in ("read", "search"):
        kind = "delete" if file.action == "delete" else "write"
        effect = Effect(kind, file.path, is_pattern=False)
        effect.edit = file
        return [effect]
    effects = [Effect("read", file.path, recursive=file.action == "search", is_pattern=False)]
    if file.glob and not file.glob.startswith("!"):
        effects.append(Effect("read", os.path.join(file.path, file.glob.rpartition("/")[2])))
        effects[-1].is_filter = True
    return effects
