"""What `hookgen doctor` says about the guard's configuration."""

from __future__ import annotations

import re

from recipes._credentials.diagnose import is_slow
from recipes._runtime import Event, Options
from recipes.guard.house.rule import EMPTY, Rule
from recipes.guard.policy.rules import RULES

_Fault = tuple[str, str, str]


def report(event: Event, options: Options) -> list[dict[str, str]]:
    rules = [Rule(entry, index) for index, entry in enumerate(options["rules"])]
    known = {*RULES, *(rule.id for rule in rules)}
    fix = f"Use one of: {', '.join(sorted(known))}"
    found = [
        ("warning", f"guard.off names {name}, which is not a rule.", fix)
        for name in options["off"]
        if name not in known
    ]
    if set(options["off"]) >= RULES.keys():
        found.append(("warning", "guard.off names every rule of the guard's.", "Remove some."))
    found += filter(None, (_never_applies(rule) or _bad_content(rule) for rule in rules))
    return [dict(zip(("level", "problem", "fix"), fault)) for fault in found]


def _never_applies(rule: Rule) -> _Fault | None:
    if rule.is_empty:
        return "warning", f"{rule.title} {EMPTY}, so it never applies.", "Add one of them."
    if rule.command and rule.content:
        problem = f"{rule.title} never applies: what a command writes is not known before it runs."
        return "warning", problem, "Remove `command`, and the lines are judged when Claude stops."
    if re.search(r"\.\*|[(^$\\]", rule.tool):
        problem = (
            f"{rule.title}.tool looks like a regular expression, and is a name with wildcards."
        )
        return "warning", problem, 'Write it as "mcp__github__*", with | between several names.'
    return None


def _bad_content(rule: Rule) -> _Fault | None:
    fix = "Write it as a Python regular expression, with each backslash doubled for JSON."
    try:
        re.compile(rule.content)
    except (re.error, OverflowError, RecursionError) as error:
        return "error", f"{rule.title}.content is not a regular expression ({error}).", fix
    if "\b" in rule.content:
        return "warning", f"{rule.title}.content holds a backspace, which is \\b in JSON.", fix
    if rule.content and is_slow(rule.content):
        problem = (
            f"{rule.title}.content is so slow on some lines that the rule is then not applied."
        )
        return "warning", problem, "Avoid a repeat inside a repeat, such as (a+)+."
    return None
