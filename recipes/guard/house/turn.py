"""Follows a conversation for the house rules: its compactions, the ends of its calls, its stops."""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options
from recipes.guard.house.rule import in_force


def follow(event: Event, options: Options) -> Decision | None:
    if event.name == "SessionStart":
        from recipes.guard.house import reminders

        reminders.forget(event)
        return None
    # After the fact, it is not known which tool or command wrote what.
    rules = [rule for rule in in_force(options) if not (rule.tool or rule.command)]
    # A warning must not send Claude back.
    about_content = [rule for rule in rules if rule.content and rule.decision != "warn"]
    about_paths = [rule for rule in rules if rule.paths and not rule.content]
    if event.name == "Stop" and about_content:
        from recipes.guard.house import written

        return written.judge(about_content, event)
    if event.kind in ("shell", "mcp") and about_paths:
        from recipes.guard.house import touched

        return touched.report(about_paths, event)
    return None
