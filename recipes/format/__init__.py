"""Formats the file that Claude edited, and at Stop the other files that its calls changed."""

from __future__ import annotations

from recipes._journal import Journal
from recipes._runtime import Decision, Event, Options, state

# The handlers' timeouts are 60 and 600 seconds, and lint and the gate run afterwards.
EDIT_SECONDS = 40
STOP_SECONDS = 120


def run(event: Event, options: Options) -> Decision | None:
    journal = event.shared(Journal)
    if event.name == "Stop":
        own = journal.turn.changes if journal.turn else []
        changes = [change for change in own if change.may_rewrite]
        if not state.read(state.path(event.session, "format-waits")):
            changes = [change for change in changes if not change.by_edit_tool]
    else:
        own = journal.call_changes() if event.written else []
        changes = [change for change in own if change.certain and not change.ignored]
    if not changes:
        return None
    from recipes.format.work import Formatting

    seconds = STOP_SECONDS if event.name == "Stop" else EDIT_SECONDS
    return Formatting(event, options, seconds).of(changes)
