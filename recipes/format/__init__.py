"""Formats the file that Claude edited, and at Stop whatever else the turn changed."""

from __future__ import annotations

from recipes import _turn
from recipes._runtime import Decision, Event, Options
from recipes.format import memory


def run(event: Event, options: Options) -> Decision | None:
    if event.name == "UserPromptSubmit":
        memory.forget_what_the_user_changed(event)
        return None
    if event.name == "Stop":
        return _at_stop(event, options)
    if not event.written:
        return None
    from recipes.format import work

    return work.after_edit(event, options)


def _at_stop(event: Event, options: Options) -> Decision | None:
    changed = _turn.changed(event) if options["at_stop"] else []
    waiting = memory.take_waiting(event)
    if not changed and not waiting:
        return None
    from recipes.format import work

    claudes = _written_by_claude(event, changed) if changed else []
    decision = work.at_stop(event, options, [*waiting, *claudes])
    memory.keep_as_claudes(event, claudes)
    return decision


def _written_by_claude(event: Event, changed: list[str]) -> list[str]:
    users = _turn.already_changed(event) - memory.claudes(event).keys()
    unseen = [file for file in changed if file not in users and not memory.is_settled(event, file)]
    users |= _turn.only_moved(event, unseen)
    return [file for file in changed if file not in users]
