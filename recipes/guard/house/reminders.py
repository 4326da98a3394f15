"""Gives Claude each `warn` rule's reason once, until a compaction makes it forget."""

from __future__ import annotations

import time

from recipes._runtime import Decision, Event, state


def new_among(warnings: list[Decision], event: Event) -> Decision:
    compacted = state.read(_file(event))
    answer = Decision()
    for warning in warnings:
        # A subagent has a context of its own.
        if state.first_time(event.session, f"{compacted} {event.subagent} {warning.context}"):
            answer = answer.merged(warning)
    return answer


def forget(event: Event) -> None:
    state.write(_file(event), time.time())


def _file(event: Event) -> str:
    return state.path(event.session, "guard-compacted")
