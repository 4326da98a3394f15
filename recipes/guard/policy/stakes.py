"""Whether a command that can lose work has any to lose."""

from __future__ import annotations

import os
from collections.abc import Callable
from fnmatch import fnmatchcase

from recipes._paths import is_secret
from recipes._paths.generated import is_generated
from recipes._runtime import worktree
from recipes._runtime.git import at_stake, history, status
from recipes._shell.arguments import UNKNOWN
from recipes.guard.effects.plan import Effect
from recipes.guard.policy import ignored, work
from recipes.guard.policy.places import Places, holds


def exist(risk: Effect, places: Places) -> bool:
    if risk.call and risk.call.is_remote:
        # Git cannot be asked there, so work counts as present.
        return risk.rule not in ("hooks-missing", "foreign-stash") and risk.stake not in (
            "resolutions",
            "rebased",
        )
    return _STAKES[risk.stake](risk, places)


def _edits(risk: Effect, places: Places) -> bool:
    """Edits under the named paths, or anywhere. Those that are staged count only as `changes`."""
    if not os.path.isdir(risk.path):
        return False
    if risk.names:
        found = status.read(risk.path, *risk.names)
    else:
        top = worktree.top(os.path.realpath(risk.path))
        found = places.event.shared(status.Statuses).of(top or risk.path)
    if found is None:
        return True
    sides = {file.sides for file in found.modified.values()}
    # An unstaged A is from `git add -N`. Bringing back a deleted file loses nothing.
    if any(pair.endswith(("M", "T", "A")) for pair in sides):
        return True
    if risk.stake == "changes" and any(pair.startswith(("M", "A")) for pair in sides):
        return True
    return "U" in sides and at_stake.has_resolved_conflicts(risk.path, risk.names)


def _text(risk: Effect, places: Places) -> bool:
    """Edits in the named file. `: > list; echo a >> list` writes it afresh, and passes."""
    later = places.plan.effects[places.plan.effects.index(risk) :]
    written = [os.path.normpath(effect.path) for effect in later if effect.kind == "write"]
    return risk.names[0] not in written and bool(worktree.top(risk.path)) and _edits(risk, places)


def _untracked(risk: Effect, places: Places) -> bool:
    """Files that `git clean` would take. The names are its arguments."""
    if not os.path.isdir(risk.path):
        return False
    removed = at_stake.cleaned(risk.path, risk.names)
    if removed is None or any(map(is_secret, removed)):
        return True
    for path in (os.path.realpath(os.path.join(risk.path, name)) for name in removed):
        delete = Effect("delete", path, recursive=True)
        if work.beyond_git(delete, path, worktree.top(risk.path), {}) not in ("", "delete-file"):
            return True
    if "-x" in risk.names:
        removed = at_stake.cleaned(risk.path, [word for word in risk.names if word != "-x"])
    return "-X" not in risk.names and (removed is None or not all(map(is_generated, removed)))


def _worktrees(risk: Effect, places: Places) -> bool:
    """Work in a worktree that the name, which may be a wildcard or unknown, can stand for."""
    path = os.path.realpath(risk.names[0])
    pattern = "*" if risk.names[0].startswith(UNKNOWN) else path.replace(UNKNOWN, "*")
    listed = worktree.linked_trees(worktree.top(risk.path))
    named = [tree for tree in listed if tree == path or fnmatchcase(tree, pattern)]
    # Git also takes the last part of a worktree's path.
    named = named or [tree for tree in listed if os.path.basename(tree) == os.path.basename(path)]
    return any(not places.temporary_root(tree) and work.is_in(tree) for tree in named)


def _file(risk: Effect, places: Places) -> bool:
    """The named database, unless it is a temporary file."""
    return not places.temporary_root(os.path.realpath(risk.names[0]))


def _data(risk: Effect, places: Places) -> bool:
    """The named file, if it is a database or other stored data."""
    file = os.path.realpath(risk.names[0])
    tree = places.project if holds(places.project, file) else os.path.dirname(file)
    return _file(risk, places) and ignored.is_data(file, tree)


def _hooks(risk: Effect, places: Places) -> bool:
    """Committed hooks that the named commit lacks. With no name, any committed hooks.

    As `new-hooks`, those that are not committed yet.
    """
    tree, folder = worktree.top(os.path.realpath(risk.path)), os.path.realpath(places.event.folder)
    if not tree or os.path.basename(folder) != "hookgen" or worktree.top(folder) != tree:
        return False
    paths = [os.path.join(folder, "defaults.json"), os.path.join(folder, "..", "settings.json")]
    if not risk.names:
        state = "untracked" if risk.stake == "new-hooks" else "tracked"
        return state in (at_stake.files(tree, paths) or {}).values()
    removes = at_stake.checkout_removes(tree, paths, risk.names[0])
    if removes is None:
        # For a name that only the remote has, git makes the branch.
        removes = at_stake.checkout_removes(tree, paths, f"origin/{risk.names[0]}")
    return bool(removes)


def _stash(risk: Effect, places: Places) -> bool:
    """The named stash, if it was made on a branch that another worktree has checked out."""
    top = worktree.top(os.path.realpath(risk.path))
    others = {worktree.main_tree(top), *worktree.linked_trees(top)} - {top} if top else set()
    branches = {history.branch(tree) for tree in others} - {""}
    if not branches or at_stake.stash_branch(top, risk.names[0]) not in branches:
        return False
    if risk.stake == "stash":
        return True
    # The line stashes first, but with nothing to stash git adds no entry.
    found = places.event.shared(status.Statuses).of(top)
    return bool(found and not found.modified)


def _branches(risk: Effect, places: Places) -> bool:
    """Commits that only the named branches reach."""
    return any(at_stake.strands_commits(risk.path, name) is not False for name in risk.names)


def _commits(risk: Effect, places: Places) -> bool:
    """Commits that nothing reaches once the current branch has moved to the named one."""
    strands = at_stake.strands_commits(risk.path, "HEAD", risk.names[0])
    return at_stake.is_refused(risk.path) if strands is None else strands


_STAKES: dict[str, Callable[[Effect, Places], bool]] = {
    "resolutions": lambda risk, _: at_stake.has_resolved_conflicts(risk.path, risk.names),
    "rebased": lambda risk, _: at_stake.rebase_has_resolved_commits(risk.path),
    "stash": _stash,
    "stash-if-clean": _stash,
    "edits": _edits,
    "changes": _edits,
    "text": _text,
    "untracked": _untracked,
    "branches": _branches,
    "commits": _commits,
    "worktrees": _worktrees,
    "hooks": _hooks,
    "new-hooks": _hooks,
    "file": _file,
    "data": _data,
}
