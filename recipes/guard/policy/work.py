"""Whether deleting paths in a repository loses tracked files or work that is not committed."""

from __future__ import annotations

import os

from recipes._paths.generated import is_generated
from recipes._runtime import worktree
from recipes._runtime.git import at_stake, status
from recipes.guard.effects.plan import Effect
from recipes.guard.policy import ignored
from recipes.guard.policy.places import Places, holds


def findings(
    effect: Effect, paths: list[str], is_many: bool, places: Places
) -> list[tuple[str, str]]:
    by_tree: dict[str, list[str]] = {}
    for path in paths:
        if os.path.islink(path) or (
            os.path.isdir(path) and not (effect.recursive or effect.selection)
        ):
            continue
        # The project's own rules say whether a repository nested in it is disposable.
        start = places.project if holds(places.project, path) else os.path.dirname(path)
        tree, nearest = worktree.top(start), worktree.top(os.path.dirname(path))
        tree = nearest if nearest != tree and nearest in worktree.linked_trees(tree) else tree
        by_tree.setdefault(tree, []).append(path)
    found = []
    for tree, inside in by_tree.items():
        states = at_stake.files(tree, inside) if tree else None
        for path in inside:
            if states is None:
                rule = _without_git(effect, path, places, tree)
            else:
                lost = _lost(effect, os.path.relpath(path, tree).replace(os.sep, "/"), states)
                rule = _rule(lost, os.path.isdir(path), is_many)
                if rule in ("", "delete-file"):
                    rule = beyond_git(effect, path, tree, states) or rule
                if rule == "delete-file" and not lost and not holds(places.project, path):
                    continue
            if rule:
                found.append((rule if holds(places.project, path) else "delete-outside", path))
    return found


def _lost(effect: Effect, path: str, states: dict[str, str]) -> set[str]:
    """Return the states, such as `changed`, of the files that would be deleted."""
    prefix = "" if path == "." else path + "/"
    selection = effect.selection
    lost: set[str] = set()
    for file, state in states.items():
        if state in lost or not (file == path or file.startswith(prefix)):
            continue
        if selection and not selection.takes(file[len(prefix) :], effect.recursive):
            continue
        if state != "untracked" or not (is_generated(file) or file.endswith(".log")):
            lost.add(state)
    return lost


def _rule(lost: set[str], is_folder: bool, is_many: bool) -> str:
    if "changed" in lost or ("untracked" in lost and is_folder):
        return "delete-uncommitted"
    if "tracked" in lost and (is_folder or is_many):
        return "delete-tracked"
    return "delete-file" if lost else ""


def beyond_git(effect: Effect, path: str, tree: str, states: dict[str, str]) -> str:
    """Return the rule for deleting files that git has no copy of, such as worktrees and data."""
    taken = (top for top in worktree.linked_trees(tree) if _takes_worktree(effect, path, top))
    if any(map(is_in, taken)):
        return "delete-uncommitted"
    rule = ""
    for file in [] if is_generated(path[len(tree) :]) else ignored.selected(effect, path):
        name = os.path.relpath(file, tree).replace(os.sep, "/")
        if states.get(name) == "tracked" or is_generated(name) or name.endswith(".log"):
            continue
        if ignored.is_data(file, tree):
            return "delete-data"
        rule = "delete-file"
    return rule


def is_in(tree: str) -> bool:
    """Whether a working tree has edits, or untracked files that no build made."""
    found = status.read(tree)
    if found is None or not all(map(is_generated, found.untracked)):
        return True
    return any(not file.sides.endswith(("D", "D.")) for file in found.modified.values())


def _takes_worktree(effect: Effect, path: str, worktree_top: str) -> bool:
    """Whether a delete reaches a worktree. A `find` does if it selects its `.git` file."""
    if not holds(path, worktree_top):
        return False
    name = os.path.relpath(os.path.join(worktree_top, ".git"), path).replace(os.sep, "/")
    return effect.selection.takes(name, effect.recursive) if effect.selection else effect.recursive


def _without_git(effect: Effect, path: str, places: Places, tree: str) -> str:
    names = effect.selection.names if effect.selection else []
    if all(map(is_generated, names or [places.relative(path)])):
        return ""
    if tree:
        return "git-refused"
    if not os.path.isdir(path):
        return "delete-data" if ignored.is_data(path, places.project) else "delete-file"
    return "delete-uncommitted" if any(files for _, _, files in os.walk(path)) else ""
