"""Finds the house rules that cannot work as they are written."""

from __future__ import annotations

import re

from recipes._runtime import Event, Options
from recipes.guard.house import examples
from recipes.guard.house.rule import EMPTY, HouseRule, listed

# Its level, the problem, and the fix.
Fault = tuple[str, str, str]


def of_rules(event: Event, options: Options) -> list[Fault]:
    """Return the house rules that cannot work, and the examples that they get wrong."""
    found = []
    for rule in listed(options):
        found.append(_bad_keys(rule))
        for key, expression in rule.expressions.items():
            found.append(_bad_expression(f"{rule.title}.{key}", expression))
    for failed in examples.failures(event):
        found.append(("error", str(failed), "Fix the rule or the example."))
    return [fault for fault in found if fault]


def _bad_keys(rule: HouseRule) -> Fault | None:
    if rule.is_empty:
        return "warning", f"{rule.title} {EMPTY}, so it never applies.", "Add one of them."
    if rule.command and rule.content:
        problem = f"{rule.title} never applies: what a command writes is not known before it runs."
        return "warning", problem, "Remove `command`, and the lines are judged when Claude stops."
    if rule.expressions.keys() - {"content"} and not (rule.command or rule.new_branch):
        problem = f"{rule.title}: matches and unless count only beside command or new_branch."
        return "warning", problem, "To leave out some paths, add a pattern that starts with !."
    if re.search(r"\.\*|[(^$\\]", rule.tool):
        problem = (
            f"{rule.title}.tool looks like a regular expression, and is a name with wildcards."
        )
        return "warning", problem, 'Write it as "mcp__github__*", with | between several names.'
    return None


def _bad_expression(setting: str, expression: str) -> Fault | None:
    fix = "Write it as a Python regular expression, with each backslash doubled for JSON."
    try:
        re.compile(expression)
    except (re.error, OverflowError, RecursionError) as error:
        return "error", f"{setting} is not a regular expression ({error}).", fix
    if "\b" in expression:
        return "warning", f"{setting} holds a backspace, which is \\b in JSON.", fix
    return None
