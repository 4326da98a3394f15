"""Turns a tool call into its plan."""

from __future__ import annotations

import os

from recipes._runtime import Event, Json, worktree
from recipes._runtime.terms import File
from recipes.guard.effects.plan import CallPlan, Effect, Process, Risk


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
    from recipes.guard import commands
    from recipes.guard.effects.shell import Shell

    shell = Shell(plan, event.cwd, commands.describe)
    tool = Process(shell, [event.tool])
    tool.name = tool.program = event.subject if event.kind == "mcp" else event.tool
    try:
        if event.kind == "mcp":
            from recipes.guard.mcp import McpCall

            McpCall(event, tool).describe()
        elif event.discards_worktree:
            _discard_worktree(tool)
        elif event.shell == "powershell":
            from recipes.guard.commands import powershell

            powershell.follow(event.command, shell)
        else:
            shell.follow(event.command)
    except (ParseError, RecursionError) as error:
        plan.problem = str(error) if isinstance(error, ParseError) else "it is nested too deeply"
        plan.effects.append(Risk("unreadable"))


def _discard_worktree(call: Process) -> None:
    """Report a tool that removes the worktree around the working folder, and its branch."""
    tree = worktree.top(call.cwd)
    if tree and worktree.is_linked(tree):
        call.risk("git-discard", "worktrees", [tree])
        call.risk("git-history", "branches", ["HEAD"])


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
