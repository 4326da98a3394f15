"""Finds a turn's work in the worktrees that it did not stop in."""

from __future__ import annotations

import os

from recipes._runtime import Event, state, worktree
from recipes._turn import marks, record


def note_edit(event: Event) -> None:
    """Remember which trees an edit tool wrote to."""
    trees = {worktree.top(os.path.dirname(file.path)) for file in event.files} - {""}
    began = record.read(event).get("began")
    if began and not trees.issubset(known := _edited(event, began)):
        state.write(state.path(event.session, "edited-trees"), {str(began): [*known, *trees]})


def changed(event: Event, began: float) -> dict[str, set[str]]:
    """The changed paths of each other worktree that the turn made or an edit tool wrote to."""
    top = record.top(event)
    common = worktree.common_dir(top)
    trees = {os.path.realpath(tree) for tree in _edited(event, began) + _made(common, began)}
    found = {}
    for tree in sorted(trees - {os.path.realpath(top)}):
        if worktree.common_dir(tree) == common:
            from recipes._turn import compare, listing

            found[tree] = compare.changes(tree, None, listing.take(tree, tree), began).files
    return found


def _edited(event: Event, began: float) -> list[str]:
    found = state.read(state.path(event.session, "edited-trees"))
    return list(found.get(str(began), ())) if isinstance(found, dict) else []


def _made(common: str, began: float) -> list[str]:
    """Git writes a worktree's `gitdir` file, which leads to it, when it makes or moves it."""
    folder = os.path.join(common, "worktrees")
    trees = []
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        file = os.path.join(folder, name, "gitdir")
        if os.path.isfile(file) and marks.touched_since(file, began):
            trees.append(os.path.dirname(os.path.join(folder, name, worktree.first_line(file))))
    return trees
