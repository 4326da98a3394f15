"""Has the journal copy all uncommitted work, and tells when some vanishes. cli.py puts it back."""

from __future__ import annotations

from recipes._journal import Journal
from recipes._runtime import Decision, Event, Options, state


def run(event: Event, options: Options) -> Decision | None:
    journal = event.shared(Journal)
    decision = Decision()
    is_boundary = event.name in ("UserPromptSubmit", "Stop")
    suspects = [call for call in journal.ended if call.may_have_lost_work]
    untold = state.path(event.session, "losses")
    if options["report_vanished"] and (suspects or (is_boundary and state.read(untold))):
        from recipes.checkpoint import notice

        decision = notice.tell(event, journal, suspects, untold)
    if is_boundary:
        from recipes.checkpoint import boundary

        decision = decision.merged(boundary.take_checkpoint(event, journal))
    return decision
