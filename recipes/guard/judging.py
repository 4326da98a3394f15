"""Puts a call's plan to the guard's rules, and then to the house rules."""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options
from recipes.guard.effects.plan import CallPlan


def judge(plan: CallPlan, event: Event, options: Options) -> tuple[Decision | None, list[Decision]]:
    """The answer, and the warnings of house rules. A refused call gets no warning."""
    answer = None
    if plan.effects:
        from recipes.guard.policy import findings

        answer = findings.judge(plan, event, options)
    if not options["rules"] or (answer and answer.verdict == "deny"):
        return answer, []
    from recipes.guard.house import calls

    found, message = calls.answers(plan, event, options)
    told = answer or Decision()
    stops = [one for one in (told, *found) if one.verdict]
    answer = min(stops, key=lambda one: one.verdict != "deny", default=told)
    answer.message = told.message
    warnings = [one for one in found if not one.verdict and answer.verdict != "deny"]
    return answer.merged(Decision(message=message)), warnings
