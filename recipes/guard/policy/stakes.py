"""Whether a command that can lose work has any to lose."""

from __future__ import annotations

import os

from recipes._runtime import worktree
from recipes.guard.effects.plan import Effect
from recipes.guard.policy import repository
from recipes.guard.policy.places import Places


def exist(risk: Effect, places: Places) -> bool:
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
    return repository.clean_loses(risk.path, risk.flags, risk.names)


def _branches(risk: Effect, places: Places) -> bool:
    """Commits that only the named branches reach."""
    return any(repository.strands(risk.path, name) is not False for name in risk.names)


def _commits(risk: Effect, places: Places) -> bool:
    """Commits that nothing reaches once the current branch has moved to the named one."""
    return bool(repository.strands(risk.path, "HEAD", risk.names[0]))


_STAKES = {
    "edits": _edits,
    "changes": _edits,
    "text": _text,
    "untracked": _untracked,
    "branches": _branches,
    "commits": _commits,
}
