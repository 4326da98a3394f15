"""Follows a conversation for the house rules: its compactions, prompts, edits and stops."""

from __future__ import annotations

from recipes import _turn
from recipes._runtime import Decision, Event, Options
from recipes.guard.house import reminders
from recipes.guard.house.rule import in_force


def follow(event: Event, options: Options) -> Decision | None:
    if event.name == "SessionStart":
        reminders.forget(event)
        return None
    # A warning must not send Claude back, and no tool or command is known at a stop.
    rules = [
        rule
        for rule in in_force(options)
        if rule.content and rule.decision != "warn" and not (rule.tool or rule.command)
    ]
    if not rules:
        return None
    if event.name == "UserPromptSubmit":
        _turn.watch_texts(event)
        return None
    from recipes.guard.house import written

    if event.name == "Stop":
        return written.judge(rules, event)
    written.accept(rules, event)
    return None
