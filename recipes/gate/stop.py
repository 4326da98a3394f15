"""The gate at Stop and SubagentStop."""

from __future__ import annotations

from recipes._journal import Journal
from recipes._runtime import Decision, Event, Options, state
from recipes.gate.retries import Retries


def run(event: Event, options: Options) -> Decision | None:
    journal = event.shared(Journal)
    turn = journal.turn
    if turn is None:
        return _without_a_record(event, journal, options)
    retries = Retries(event, f"{turn.began} {event.subagent}", options)
    if not event.sent_back:
        retries.start()
    decision = _in_other_worktrees(event, journal, options)
    changes = turn.changes
    # A background agent's report begins a turn, in which its files are no longer half done.
    is_wake_up = event.name == "Stop" and turn.began != turn.requested
    if is_wake_up or any(not change.ignored for change in changes):
        from recipes.gate import judge

        decision = judge.run(event, options, retries).merged(decision)
    if decision.verdict:
        journal.send_back()
    if changes and options["report_protected"]:
        from recipes.gate import protected

        decision = decision.merged(protected.told(event, journal, turn))
    return decision


def _in_other_worktrees(event: Event, journal: Journal, options: Options) -> Decision:
    assert journal.turn
    if event.name != "Stop" or event.planning:
        return Decision()
    here = {change.path for change in journal.turn.changes}
    trees = []
    for tree, paths in journal.elsewhere().items():
        is_due = _any_due(event, options, journal.in_project([*{*paths} - here]))
        if is_due and state.first_time(event.session, f"unchecked {journal.turn.began} {tree}"):
            trees.append(tree)
    if not trees:
        return Decision()
    return Decision(
        rule="other-worktree",
        message=f"hookgen: files changed in {', '.join(trees)} during this turn, and no check ran "
        "there. The gate checks the worktree that Claude stops in.",
    )


def _without_a_record(event: Event, journal: Journal, options: Options) -> Decision | None:
    """Silence would look like a pass, where uncommitted work may be Claude's."""
    try:
        is_due = _any_due(event, options, journal.in_project(journal.snapshot().uncommitted))
    except OSError:
        is_due = True
    if not is_due or not state.first_time(event.session, "gate without a record"):
        return None
    return Decision(
        rule="no-record",
        message="hookgen: no check ran, because the start of this turn was not recorded. That is "
        f"normal in the turn that installs the hooks. Otherwise make {state.root()} writable.",
    )


def _any_due(event: Event, options: Options, paths: list[str]) -> bool:
    from recipes._checks.check import awake
    from recipes.gate import chosen

    return any(any(map(check.covers, paths)) for check in awake(chosen.checks(event, options)))
