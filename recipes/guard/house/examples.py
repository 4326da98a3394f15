"""Tries each house rule on its own `examples`. Nothing is run, and no other rule takes part."""

from __future__ import annotations

import os

from recipes._runtime import Event, Json
from recipes.guard import planning
from recipes.guard.house import calls
from recipes.guard.house.rule import HouseRule, listed
from recipes.guard.house.search import Search
from recipes.guard.policy.places import Places


class FailedExample:
    def __init__(self, rule: HouseRule, example: str, *, should_stop: bool) -> None:
        self.rule = f"{rule.title} ({rule.id})"
        self.example = example
        self.problem = (
            "should be stopped, but passes" if should_stop else "should pass, but is stopped"
        )

    def __str__(self) -> str:
        return f"{self.rule}: `{self.example}` {self.problem}."


def failures(event: Event) -> list[FailedExample]:
    """Return the examples in `event.config` that their rule gets wrong."""
    failed = []
    for rule in listed({"rules": [], **event.config.get("guard", {})}):
        for examples, should_stop in ((rule.stops, True), (rule.passes, False)):
            for example in examples:
                if _is_stopped(rule, example, event) != should_stop:
                    failed.append(FailedExample(rule, example, should_stop=should_stop))
    return failed


def _is_stopped(rule: HouseRule, example: str, event: Event) -> bool:
    """A rule's `branch` is taken to be checked out, so that CI gets the same answer."""
    search = Search(event)
    if rule.content:
        return bool(search.matching(rule, "content", example.splitlines()))
    is_one_word = len(example.split()) == 1 and not rule.command
    if is_one_word and rule.new_branch:
        return search.selects(rule, [example], [])
    tool, tool_input = _call_for(rule, example) if is_one_word else ("Bash", {"command": example})
    call = planning.trial_call(event, tool, tool_input, cwd=event.project)
    plan = planning.plan_of(call)
    for process in plan.calls:
        process.branch = process.branch or rule.branch
    found = calls.matches(rule, Places(plan, call, event.config["guard"]), search)
    return any(not match.call or any(map(rule.holds_on, match.branches)) for match in found)


def _call_for(rule: HouseRule, word: str) -> tuple[str, Json]:
    """One word is a path for a rule with `paths` or `reads`, and otherwise a tool's name."""
    if rule.paths or rule.reads:
        return "Write" if rule.paths else "Read", {
            "file_path": os.path.normpath(word),
            "content": "",
        }
    return word, {"command": "", "file_path": os.curdir}
