"""Whether a command that can lose work has any to lose."""

from __future__ import annotations

import os

from recipes._paths import is_secret
from recipes._paths.generated import is_generated
from recipes._runtime import worktree
from recipes._shell.arguments import UNKNOWN
from recipes.guard.effects.plan import Effect
from recipes.guard.policy import ignored, repository
from recipes.guard.policy.places import Places, holds


def exist(risk: Effect, places: Places) -> bool:
    if risk.call and risk.call.is_remote:
        return "hooks" not in risk.stake  # Git cannot be asked there.
    return _STAKES[risk.stake](risk, places)


def _edits(risk: Effect, places: Places) -> bool:
    """Edits under the named paths, or anywhere. Those that are staged count only as `changes`."""
    return repository.has_changes(risk.path, risk.names, staged_too=risk.stake == "changes")


def _text(risk: Effect, places: Places) -> bool:
    """Edits in the named file. `: > list; echo one >> list` writes it afresh, and passes."""
    folder, name = os.path.split(risk.names[0])
    later = places.plan.effects[places.plan.effects.index(risk) :]
    if any(one.kind == "write" and os.path.normpath(one.path) == risk.names[0] for one in later):
        return False
    return bool(worktree.top(folder)) and repository.has_changes(folder, [name], staged_too=False)


def _untracked(risk: Effect, places: Places) -> bool:
    """Files that `git clean` would take, with these flags and paths."""
    if not os.path.isdir(risk.path):
        return False
    removed = repository.would_clean(risk.path, risk.flags, risk.names)
    if removed is None or any(map(is_secret, removed)):
        return True
    tree = worktree.top(risk.path)
    for path in (os.path.realpath(os.path.join(risk.path, name)) for name in removed):
        files = [] if is_generated(path[len(tree) :]) else ignored.files_in(path)
        inside = (one for one in ignored.worktrees(tree) if holds(path, one))
        has_data = any(ignored.is_data(file, tree) for file in files)
        if has_data or any(map(repository.has_work, inside)):
            return True
    if "-x" in risk.flags:
        flags = [flag for flag in risk.flags if flag != "-x"]
        removed = repository.would_clean(risk.path, flags, risk.names)
    return "-X" not in risk.flags and (removed is None or not all(map(is_generated, removed)))


def _worktrees(risk: Effect, places: Places) -> bool:
    """Work in a worktree that the name, which may be a wildcard or unknown, can stand for."""
    from fnmatch import fnmatchcase

    path = os.path.realpath(risk.names[0])
    pattern = "*" if risk.names[0].startswith(UNKNOWN) else path.replace(UNKNOWN, "*")
    listed = ignored.worktrees(worktree.top(risk.path))
    named = [one for one in listed if one == path or fnmatchcase(one, pattern)]
    # Git also takes the last part of a worktree's path.
    named = named or [one for one in listed if os.path.basename(one) == os.path.basename(path)]
    return any(not places.temporary_root(one) and repository.has_work(one) for one in named)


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
        return state in (repository.files_at_stake(tree, paths) or {}).values()
    commit = risk.names[0]
    removes = repository.removes(tree, paths, commit)
    # For a name that only the remote has, git makes the branch.
    return bool(repository.removes(tree, paths, f"origin/{commit}") if removes is None else removes)


def _branches(risk: Effect, places: Places) -> bool:
    """Commits that only the named branches reach."""
    return any(repository.strands(risk.path, name) is not False for name in risk.names)


def _commits(risk: Effect, places: Places) -> bool:
    """Commits that nothing reaches once the current branch has moved to the named one."""
    strands = repository.strands(risk.path, "HEAD", risk.names[0])
    return bool(repository.refusal(risk.path) if strands is None else strands)


_STAKES = {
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
