"""Finds the house rules that cannot work as they are written. None of the examples is run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from recipes._runtime import Event, Options
from recipes.guard import house, planning
from recipes.guard.house.calls import CallCheck
from recipes.guard.policy.places import Places

# Its level, the problem, and the fix.
Complaint = tuple[str, str, str]


def of_rules(event: Event, options: Options) -> Iterator[Complaint]:
    """Yield the house rules that cannot work, and the examples that they get wrong."""
    for rule in house.listed(options):
        yield from _bad_keys(rule)
        for key, expression in rule.expressions.items():
            yield from _bad_expression(f"{rule.title}.{key}", expression)
        for key, wrong in (("stops", "be stopped, but passes"), ("passes", "pass, but is stopped")):
            for example in rule.examples.get(key, []):
                if _is_stopped(rule, example, event) != (key == "stops"):
                    problem = f"{rule.title} ({rule.id}): `{example}` should {wrong}."
                    yield "error", problem, "Fix the rule or the example."


def _bad_keys(rule: house.HouseRule) -> Iterator[Complaint]:
    if rule.is_empty:
        yield "warning", f"{rule.title} {house.EMPTY}, so it never applies.", "Add one of them."
    elif rule.command and rule.content:
        problem = f"{rule.title} never applies: what a command writes is not known before it runs."
        yield "warning", problem, "Remove `command`, and the lines are judged when Claude stops."
    elif rule.expressions.keys() - {"content"} and not (rule.command or rule.new_branch):
        problem = f"{rule.title}: matches and unless count only beside command or new_branch."
        yield "warning", problem, "To leave out some paths, add a pattern that starts with !."
    elif re.search(r"\.\*|[(^$\\]", rule.tool):
        problem = f"{rule.title}.tool takes a name with wildcards, not a regular expression."
        yield "warning", problem, 'Write it as "mcp__github__*", with | between several names.'


def _bad_expression(setting: str, expression: str) -> Iterator[Complaint]:
    fix = "Write it as a Python regular expression, with each backslash doubled for JSON."
    try:
        re.compile(expression)
    except (re.error, OverflowError, RecursionError) as error:
        yield "error", f"{setting} is not a regular expression ({error}).", fix
    if "\b" in expression:
        yield "warning", f"{setting} holds a backspace, which is \\b in JSON.", fix


def _is_stopped(rule: house.HouseRule, example: str, event: Event) -> bool:
    """Try one rule alone, as if its `branch` were checked out, so that CI gets the same answer."""
    if rule.content:
        return bool(rule.matching(example.splitlines()))
    if rule.command or len(example.split()) != 1:
        tool, given = "Bash", {"command": example}
    elif rule.new_branch:
        return rule.selects([example], [])
    elif rule.paths or rule.reads:
        tool = "Write" if rule.paths else "Read"
        given = {"file_path": os.path.normpath(example), "content": ""}
    else:
        tool, given = example, {"command": "", "file_path": os.curdir}
    call = planning.trial_call(event, tool, given, cwd=event.project)
    plan = planning.plan_of(call)
    for process in plan.calls:
        process.branch = process.branch or rule.branch
    return bool(
        CallCheck(rule, Places(plan, call, event.config["guard"]), rule.branch).objections()
    )
