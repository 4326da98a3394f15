"""Turns a tool call into its plan."""

from __future__ import annotations

import os

from recipes._runtime import Event, Json
from recipes._runtime.facts import File
from recipes.guard.effects.plan import CallPlan, Effect


def trial_call(event: Event, tool: str, tool_input: Json, cwd: str = "") -> Event:
    """Return a tool call that belongs to no conversation, with the configuration of `event`."""
    payload = {"cwd": cwd or event.cwd, "tool_name": tool, "tool_input": tool_input}
    call = Event("PreToolUse", payload, event.folder)
    call.config = event.config
    return call


def plan_of(event: Event) -> CallPlan:
    plan = CallPlan()
    if event.command:
        from recipes.guard.follow import follow

        follow(event.command, event.shell, event.cwd, plan)
    elif event.kind == "mcp":
        from recipes._shell import LimitError
        from recipes.guard import mcp

        try:
            mcp.describe(event, plan)
        except LimitError as error:
            plan.give_up(str(error))
        return plan
    for file in event.files:
        plan.effects += _effects(file)
    return plan


def _effects(file: File) -> list[Effect]:
    if file.action not in ("read", "search"):
        effect = Effect(
            "delete" if file.action == "delete" else "write", file.path, is_pattern=False
        )
        effect.edit = file
        return [effect]
    effects = [Effect("read", file.path, recursive=file.action == "search", is_pattern=False)]
    if file.glob and not file.glob.startswith("!"):
        effects.append(Effect("read", os.path.join(file.path, file.glob.rpartition("/")[2])))
        effects[-1].is_filter = True
    return effects
