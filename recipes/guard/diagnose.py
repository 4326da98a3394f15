"""What `hookgen doctor` says about the guard's configuration."""

from __future__ import annotations

from recipes._credentials import pattern_fault
from recipes._credentials.diagnose import is_slow
from recipes._runtime import Event, Options
from recipes._runtime.diagnose import Diagnosis, diagnosis
from recipes.guard import house
from recipes.guard.house import faults
from recipes.guard.policy.rules import RULES


def report(event: Event, options: Options) -> list[Diagnosis]:
    known = {*RULES, *(rule.id for rule in house.listed(options))}
    fix = f"Use one of: {', '.join(sorted(known))}"
    unknown = [name for name in options["off"] if name not in known]
    found = [("warning", f"guard.off names {name}, which is not a rule.", fix) for name in unknown]
    if set(options["off"]) >= RULES.keys():
        found.append(("warning", "guard.off names every rule of the guard.", "Remove some."))
    for rule in house.listed(options):
        for key, expression in rule.expressions.items():
            if not pattern_fault(expression) and is_slow(expression):
                problem = f"{rule.title}.{key} is so slow on some texts that it is not applied."
                found.append(("warning", problem, "Avoid a repeat inside a repeat, such as (a+)+."))
    found += faults.of_rules(event, options)
    return [diagnosis(*complaint) for complaint in found]
