"""Paths that a team protects."""

from __future__ import annotations

import os

from recipes import _paths
from recipes._paths import agreed
from recipes._runtime import worktree
from recipes._runtime.git import at_stake
from recipes.guard.effects.plan import Effect
from recipes.guard.policy.places import Places


def rule_for(effect: Effect, path: str, places: Places) -> str:
    if effect.kind == "permissions" or agreed.has(places.event, path):
        return ""
    options = places.options
    for file in reached(effect, path, places.relative(path), places):
        if _paths.protecting(options, file):
            return "protected-path"
        if _paths.protecting(options, file, "protect_existing") and _is_established(file, places):
            return "protected-path"
    return ""


def reached(effect: Effect, path: str, relative: str, places: Places) -> list[str]:
    """The project's paths that an effect changes, as patterns see them."""
    if relative.startswith(".git/"):
        return []
    if not os.path.isdir(path):
        return [relative] if relative else []
    if not relative or not effect.recursive or effect.selection:
        return []
    # Only the files that git knows: a lock file inside node_modules is not protected.
    known = at_stake.files(places.project, [relative]) if worktree.top(path) else None
    return [relative + "/", *(known or ())]


def _is_established(file: str, places: Places) -> bool:
    """A migration that was generated a moment ago, and is not yet in git, is still a draft."""
    if "node_modules/" in file:
        return False
    try:
        changed = os.path.getmtime(os.path.join(places.project, file))
        if changed <= os.path.getmtime(os.path.join(places.event.folder, "defaults.json")):
            return True
    except OSError:
        return False
    return (at_stake.files(places.project, [file]) or {}).get(file) != "untracked"
