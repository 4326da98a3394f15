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
    if event.call_id:
        from recipes._paths import agreed

        agreed.note_end_of_call(event)
    answer = None
    if "@" in event.prompt:
        from recipes.guard import mentions

        answer = mentions.judge(event, options)
    if options["rules"] and not answer:
        from recipes.guard.house import turn

        answer = turn.follow(event, options)
    return answer


def _before_call(event: Event, options: Options) -> Decision:
    from recipes.guard import judging, planning

    judgement = judging.judge(planning.plan_of(event), event, options)
    answer = judgement.answer
    if answer.verdict:
        from recipes.guard import stops

        answer = stops.remember(judgement, event)
    if judgement.warnings:
        from recipes.guard.house import reminders

        answer = answer.merged(reminders.new_among(judgement.warnings, event))
    return answer
