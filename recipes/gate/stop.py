"""The gate at Stop and SubagentStop."""

from __future__ import annotations

from recipes import _turn
from recipes._runtime import Decision, Event, Options, state
from recipes._runtime.text import listed
from recipes._turn import elsewhere, listing
from recipes.gate.retries import Retries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._turn.compare import Changes


def run(event: Event, options: Options) -> Decision | None:
    began = _turn.began(event)
    if began is None:
        return _without_a_record(event, options)
    retries = Retries(event, str(began), options)
    if not event.sent_back:
        retries.start()
    changes = _turn.changes(event)
    unchecked = _in_other_worktrees(event, options, began, changes)
    if not changes.files and not changes.ignored:
        return unchecked
    from recipes.gate import judge

    top = _turn.top(event)
    paths = listing.within(top, event.project, changes.files)
    if paths:
        paths += listing.within(top, event.project, _turn.take_carried(event) - changes.files)
    decision = judge.run(event, options, paths, changes, retries)
    if decision.verdict:
        _turn.send_back(event)
    if options["report_protected"]:
        decision = decision.merged(_protected(event, began, changes))
    return decision.merged(unchecked) if unchecked else decision


def _in_other_worktrees(
    event: Event, options: Options, began: float, changes: Changes
) -> Decision | None:
    """Such work may be another conversation's, so it is told and sends nobody back."""
    if event.name != "Stop" or event.planning:
        return None
    trees = [
        tree
        for tree, files in elsewhere.changed(event, began).items()
        if _any_due(event, options, files - changes.files)
        and state.first_time(event.session, f"unchecked {began} {tree}")
    ]
    if not trees:
        return None
    return Decision(
        rule="other-worktree",
        message=f"hookgen: files changed in {', '.join(trees)} during this turn, and no check ran "
        "there. The gate checks the worktree that Claude stops in.",
    )


def _without_a_record(event: Event, options: Options) -> Decision | None:
    """Silence would look like a pass, where uncommitted work may be Claude's."""
    tree = _turn.current(event)
    due = _any_due(event, options, set(listing.uncommitted(tree)))
    if not due or not state.first_time(event.session, "gate without a record"):
        return None
    return Decision(
        rule="no-record",
        message="hookgen: no check ran, because the start of this turn was not recorded. That is "
        f"normal in the turn that installs the hooks. Otherwise make {state.root()} writable.",
    )


def _any_due(event: Event, options: Options, files: set[str]) -> bool:
    from recipes._checks import check
    from recipes.gate import chosen

    paths = listing.within(_turn.top(event), event.project, files)
    return bool(check.due(chosen.checks(event, options), paths))


def _protected(event: Event, began: float, changes: Changes) -> Decision:
    """The guard reads commands, so it cannot see what a script or a build step writes."""
    from recipes._turn import protected

    top, paths = _turn.top(event), sorted(changes.files | changes.ignored)
    existing = protected.among_existing(event, top, paths, changes.began_on)
    found = sorted({*protected.among(event, top, paths), *existing})
    if not found or not state.first_time(event.session, f"protected {began} {found}"):
        return Decision()
    message = f"hookgen: protected files changed during this turn: {listed(found)}. Look them over."
    return Decision(rule="protected-changed", message=message)
