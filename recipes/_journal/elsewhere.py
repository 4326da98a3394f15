"""Finds a turn's work in the worktrees that it did not stop in."""

from __future__ import annotations

from recipes._journal.tracker import Tracker
from recipes._journal.version import touched_since
from recipes._runtime import worktree


def changed(tracker: Tracker, session: str) -> dict[str, list[str]]:
    """Return the paths that the turn's calls changed in each other worktree.

    In a worktree that was made during the turn, all uncommitted paths count.
    """
    linked = worktree.linked_trees(tracker.top)
    if tracker.turn is None or not linked:
        return {}
    began = tracker.turn.began
    is_new = {worktree.main_tree(tracker.top): False}
    is_new.update({tree: touched_since(record, began) for tree, record in linked.items()})
    found = {}
    for tree in is_new:
        recorder = tracker.recorder(tree)
        if recorder is tracker.recorder():
            continue
        calls = [call for call in recorder.store.calls_of(session) if call.turn == began]
        paths = {step.path for call in calls for step in call.steps if not step.ignored}
        if is_new[tree]:
            paths.update(recorder.snapshot().uncommitted)
        if paths:
            found[recorder.store.top] = sorted(paths)
    return found
