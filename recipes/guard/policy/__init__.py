"""Judges effects. It is the only stage that asks git."""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options
from recipes.guard import planning
from recipes.guard.effects.plan import Plan
from recipes.guard.policy import findings
from recipes.guard.policy.places import Places as Places
from recipes.guard.policy.places import targets as targets


def judge(plan: Plan, event: Event, options: Options) -> Decision | None:
    return findings.judge(plan if event.command else planning.plan_of(event), event, options)
