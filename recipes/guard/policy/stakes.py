"""Finds out whether a command that can lose work has any to lose.

A risk's `stake` says what would be lost, in the folder `path`. The code for each stake returns
True if there is such work, and its comment says what the risk's `names` are.
"""

from __future__ import annotations

import os
from fnmatch import fnmatchcase

from recipes._paths import is_secret
from recipes._paths.generated import is_generated
from recipes._runtime import worktree
from recipes._runtime.git import at_stake, history, status
from recipes._shell.arguments import UNKNOWN
from recipes.guard.effects.plan import Risk
from recipes.guard.policy.places import Places, holds

# These harm only the clone in which they run.
_OF_ONE_CLONE = ("git-discard", "git-clean", "git-history", "skip-checks", "foreign-stash")
# hookgen cannot ask git on another machine, so it assumes every stake there except these.
_UNLIKELY = ("hooks", "new-hooks", "stash", "stash-if-clean", "resolutions", "rebased")


def exist(risk: Risk, places: Places) -> bool:
    call, stake, folder, names = risk.call, risk.stake, risk.path, risk.names
    if call and call.is_remote:
        return stake not in _UNLIKELY
    # A clone in a temporary folder has nothing to lose.
    is_local = call and call.name != "gh" and risk.rule in _OF_ONE_CLONE
    if is_local and places.temporary_root(os.path.realpath(folder)):
        return False
    if stake == "resolutions":
        # Conflicts that someone has resolved, under the named paths or anywhere.
        return at_stake.has_resolved_conflicts(folder, names)
    if stake == "rebased":
        return at_stake.rebase_has_resolved_commits(folder)
    if stake == "branches":
        # Commits that only one of the named branches has.
        return any(at_stake.strands_commits(folder, name) is not False for name in names)
    if stake == "commits":
        # Commits that are left behind when the current branch moves to the named commit.
        strands = at_stake.strands_commits(folder, "HEAD", names[0])
        return bool(strands) or (strands is None and not places.checkout(worktree.top(folder)))
    return not stake or _STAKES[stake](risk, places)


def _edits(risk: Risk, places: Places) -> bool:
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


def _text(risk: Risk, places: Places) -> bool:
    """Edits in the named file, unless the line refills it, as in `: > list; echo a >> list`."""
    later = places.plan.effects[places.plan.effects.index(risk) :]
    written = [os.path.normpath(effect.path) for effect in later if effect.kind == "write"]
    return risk.names[0] not in written and bool(worktree.top(risk.path)) and _edits(risk, places)


def _untracked(risk: Risk, places: Places) -> bool:
    """Files that `git clean` would take. The names are its arguments."""
    from recipes.guard.policy import losses

    if not os.path.isdir(risk.path):
        return False
    removed = at_stake.cleaned(risk.path, risk.names)
    if removed is None or any(map(is_secret, removed)):
        return True
    for path in (os.path.realpath(os.path.join(risk.path, name)) for name in removed):
        if losses.beyond_git(risk, path, worktree.top(risk.path)) not in ("", "delete-file"):
            return True
    if "-x" in risk.names:
        removed = at_stake.cleaned(risk.path, [word for word in risk.names if word != "-x"])
    return "-X" not in risk.names and (removed is None or not all(map(is_generated, removed)))


def _worktrees(risk: Risk, places: Places) -> bool:
    """Work in a worktree that the name, which may be a wildcard or unknown, can stand for."""
    from recipes.guard.policy import losses

    path = os.path.realpath(risk.names[0])
    pattern = "*" if risk.names[0].startswith(UNKNOWN) else path.replace(UNKNOWN, "*")
    listed = worktree.linked_trees(worktree.top(risk.path))
    named = [tree for tree in listed if tree == path or fnmatchcase(tree, pattern)]
    # Git also takes the last part of a worktree's path.
    named = named or [tree for tree in listed if os.path.basename(tree) == os.path.basename(path)]
    return any(not places.temporary_root(tree) and losses.has_work(tree) for tree in named)


def _file(risk: Risk, places: Places) -> bool:
    """The named file, unless it is temporary. As `data`, only if it looks like stored data."""
    from recipes.guard.policy import files

    file = os.path.realpath(risk.names[0])
    tree = places.project if holds(places.project, file) else os.path.dirname(file)
    return not places.temporary_root(file) and (risk.stake == "file" or files.is_data(file, tree))


def _hooks(risk: Risk, places: Places) -> bool:
    """Committed hooks that the named commit lacks. With no name, any committed hooks.

    As `new-hooks`, those that are not committed yet.
    """
    tree, folder = worktree.top(os.path.realpath(risk.path)), os.path.realpath(places.event.folder)
    if not tree or os.path.basename(folder) != "hookgen" or worktree.top(folder) != tree:
        return False
    settings = os.path.join(os.path.dirname(folder), "settings.json")
    paths = [os.path.join(folder, "defaults.json"), settings]
    if not risk.names:
        checkout = places.checkout(tree)
        states = map(checkout.state, filter(os.path.exists, paths)) if checkout else ()
        return ("untracked" if risk.stake == "new-hooks" else "tracked") in states
    removes = at_stake.checkout_removes(tree, paths, risk.names[0])
    if removes is None:
        # For a name that only the remote has, git makes the branch.
        removes = at_stake.checkout_removes(tree, paths, f"origin/{risk.names[0]}")
    return bool(removes)


def _stash(risk: Risk, places: Places) -> bool:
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


_STAKES = {
    **dict.fromkeys(("edits", "changes"), _edits),
    **dict.fromkeys(("file", "data"), _file),
    **dict.fromkeys(("hooks", "new-hooks"), _hooks),
    **dict.fromkeys(("stash", "stash-if-clean"), _stash),
    "text": _text,
    "untracked": _untracked,
    "worktrees": _worktrees,
}
