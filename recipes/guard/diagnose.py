"""What `hookgen doctor` says about the guard's configuration."""

from __future__ import annotations

import re

from recipes._credentials import pattern_fault
from recipes._runtime import Event, Options, limit
from recipes.guard import house
from recipes.guard.house import faults
from recipes.guard.policy.rules import RULES

_REPEATS = 1000


def report(event: Event, options: Options) -> list[dict[str, str]]:
    known = {*RULES, *(rule.id for rule in house.listed(options))}
    fix = f"Use one of: {', '.join(sorted(known))}"
    unknown = [name for name in options["off"] if name not in known]
    found = [("warning", f"guard.off names {name}, which is not a rule.", fix) for name in unknown]
    if set(options["off"]) >= RULES.keys():
        found.append(("warning", "guard.off names every rule of the guard's.", "Remove some."))
    for rule in house.listed(options):
        for key, expression in rule.expressions.items():
            if not pattern_fault(expression) and _is_slow(expression):
                problem = f"{rule.title}.{key} is so slow on some texts that it is not applied."
                found.append(("warning", problem, "Avoid a repeat inside a repeat, such as (a+)+."))
    found += faults.of_rules(event, options)
    return [dict(zip(("level", "problem", "fix"), complaint)) for complaint in found]


def _is_slow(pattern: str) -> bool:
    """Try an expression on long repeats that nearly match, which is where it backtracks."""
    pieces = re.findall(
        r"[\w-]+|[^\w()\[\]{}|^$*+?]", re.sub(r"\\[A-Za-z]|\{[\d,]*\}|\\", "", pattern)
    )
    # What the pattern starts with, for which it may look before it reaches the slow part.
    start = re.split(
        r"(?<!\\)[(\[{|.*+?]|\\[A-Za-z]", re.sub(r"^(?:\(\?\w+\)|\^|\\b)+", "", pattern)
    )
    openings = {"", start[0].replace("\\", ""), *pieces}
    units = {"a", "A", "0", " ", "a ", *pieces, *"".join(pieces)}
    expression = re.compile(pattern)
    for text in (f"{opening}{unit * _REPEATS}\0" for opening in openings for unit in units):
        try:
            with limit.seconds(house.RULE_SECONDS):
                expression.search(text)
        except limit.TooSlow:
            return True
    return False
