"""Stops accidents before a tool runs. It never answers `allow`.

A call goes one way: `_shell` parses it, `follow` and `commands` work out its `effects`, and
`policy` judges those.
"""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options
from recipes.guard.effects.plan import Plan
from recipes.guard.planning import plan_of


def run(event: Event, options: Options) -> Decision | None:
    """The answer to a PreToolUse or PermissionRequest event."""
    return judge(plan_of(event), event, options)


def judge(plan: Plan, event: Event, options: Options) -> Decision | None:
    if not plan.effects and not options["rules"]:
        return None
    from recipes.guard.policy import findings

    return findings.judge(plan, event, options)
