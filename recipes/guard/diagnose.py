"""What `hookgen doctor` says about the guard's configuration."""

from __future__ import annotations

from recipes._runtime import Event, Options
from recipes.guard import house
from recipes.guard.house import faults
from recipes.guard.policy.rules import RULES


def report(event: Event, options: Options) -> list[dict[str, str]]:
    known = {*RULES, *(rule.id for rule in house.listed(options))}
    fix = f"Use one of: {', '.join(sorted(known))}"
    unknown = [name for name in options["off"] if name not in known]
    found = [("warning", f"guard.off names {name}, which is not a rule.", fix) for name in unknown]
    if set(options["off"]) >= RULES.keys():
        found.append(("warning", "guard.off names every rule of the guard's.", "Remove some."))
    found += faults.of_rules(event, options)
    return [dict(zip(("level", "problem", "fix"), complaint)) for complaint in found]
