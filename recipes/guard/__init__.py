"""Stops accidents before a tool runs. It never answers `allow`.

A call goes one way: `_shell` parses it, `follow` and `commands` work out its `effects`, and
`policy` judges those. `house` then applies the team's rules from `guard.rules`.
"""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options


def run(event: Event, options: Options) -> Decision | None:
    # Each stage is imported only by the events that need it, since this runs at every tool call.
    if event.name in ("PreToolUse", "PermissionRequest"):
        return _before_call(event, options)
    answer = None
    if "@" in event.prompt:
        from recipes.guard import mentions

        answer = mentions.judge(event, options)
    if options["rules"] and not answer:
        from recipes.guard.house import turn

        answer = turn.follow(event, options)
    return answer


def _before_call(event: Event, options: Options) -> Decision | None:
    from recipes.guard import judging, planning

    answer, warnings = judging.judge(planning.plan_of(event), event, options)
    if event.config.get("unclear") and not (answer and answer.verdict):
        reason = (
            f"{event.config['unclear'][0]}. One of the guard's rules may be lost, so hookgen asks "
            "about every call until that is fixed."
        )
        answer = (answer or Decision()).merged(Decision("ask", reason, rule="bad-config"))
    if warnings:
        from recipes.guard.house import reminders

        return (answer or Decision()).merged(reminders.new_among(warnings, event))
    return answer
