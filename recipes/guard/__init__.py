"""Stops accidents before a tool runs. It never answers `allow`.

A call goes one way through three stages: `_shell` parses it, `effects` and `commands` work out what
it would do, and `policy` judges that.
"""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options
from recipes.guard.effects import Effect, Plan


def run(event: Event, options: Options) -> Decision | None:
    """The answer to a PreToolUse or PermissionRequest event."""
    return judge(plan_of(event), event, options)


def plan_of(event: Event) -> Plan:
    """What the call would do."""
    plan = Plan()
    if event.command:
        from recipes.guard.effects.shell import follow

        follow(event.command, event.tool, event.cwd, plan)
    elif event.tool == "Grep":
        from recipes.guard.commands.readers import grep_tool

        plan.effects += grep_tool(event.tool_input, event.cwd)
    elif event.file:
        effect = Effect("read" if event.tool == "Read" else "write", event.file, is_pattern=False)
        effect.edit = event.tool_input
        plan.effects.append(effect)
    return plan


def judge(plan: Plan, event: Event, options: Options) -> Decision | None:
    if not plan.effects and not options.get("rules"):
        return None
    from recipes.guard import policy

    return policy.judge(plan, event, options)
