"""Finds a turn's work in the worktrees that it did not stop in."""

from __future__ import annotations

import os

from recipes import _turn
from recipes._runtime import Event, state, worktree
from recipes._turn import marks, snapshot


def note_edit(event: Event) -> None:
    """Remember which tree an edit tool wrote to."""
    began, tree = _turn.began(event), worktree.top(os.path.dirname(event.file))
    if began and tree and tree not in (trees := _edited(event, began)):
        state.write(state.path(event.session, "edited-trees"), {str(began): [*trees, tree]})


def changed(event: Event, began: float) -> dict[str, set[str]]:
    """The changed paths of each other worktree that the turn made or an edit tool wrote to."""
    top = _turn.top(event)
    common = worktree.common_dir(top)
    trees = {os.path.realpath(tree) for tree in _edited(event, began) + _made(common, began)}
    found = {}
    for tree in sorted(trees - {os.path.realpath(top)}):
        if worktree.common_dir(tree) == common:
            from recipes._turn import compare

            found[tree] = compare.changes(tree, None, snapshot.take(tree, tree), began).files
    return found


def _edited(event: Event, began: float) -> list[str]:
    record = state.read(state.path(event.session, "edited-trees"))
    return list(record.get(str(began), ())) if isinstance(record, dict) else []


def _made(common: str, began: float) -> list[str]:
    """Git writes a worktree's `gitdir` file, which leads to it, when it makes or moves it."""
    folder = os.path.join(common, "worktrees")
    trees = []
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        file = os.path.join(folder, name, "gitdir")
        if os.path.isfile(file) and marks.touched_since(file, began):
            with open(file, "rb") as source:
                dot_git = os.fsdecode(source.read().rstrip(b"\r\n"))
            trees.append(os.path.dirname(os.path.join(folder, name, dot_git)))
    return trees
