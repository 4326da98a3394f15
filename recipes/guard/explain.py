"""What `hookgen explain` shows: each stage's result for one call."""

from __future__ import annotations

from recipes import guard
from recipes._runtime import Event, Options
from recipes.guard.effects.plan import Effect
from recipes.guard.planning import plan_of
from recipes.guard.policy.places import targets
from recipes.guard.policy.rules import readable


def report(event: Event, options: Options) -> Options:
    plan = plan_of(event)
    decision = guard.judge(plan, event, options)
    return {
        "decision": decision.verdict if decision else "pass",
        "rule": decision.rule if decision else None,
        "reason": decision.reason if decision else None,
        "level": options["level"],
        "enabled": event.is_on("guard"),
        "commands": [
            [readable(word) for word in (call.program, *call.args)] for call in plan.calls
        ],
        "effects": [_described(effect) for effect in plan.effects],
    }


def _described(effect: Effect) -> Options:
    if effect.kind == "risk":
        return {"kind": "risk", "rule": effect.rule}
    paths = [readable(path, longest=4096) for path in targets(effect)]
    return {
        "kind": effect.kind,
        "paths": paths,
        "recursive": effect.recursive or bool(effect.selection),
    }
