"""Whether a copy or a move replaces a file that exists nowhere else."""

from __future__ import annotations

import filecmp
import os

from recipes._paths.generated import is_generated
from recipes._runtime import worktree
from recipes._runtime.git import at_stake
from recipes.guard.effects.plan import Effect
from recipes.guard.policy import ignored
from recipes.guard.policy.places import Places, holds, targets

# A file with one of these in its name is being put back, or is the next version of its target.
_COPY_MARKS = ("bak", "backup", "orig", "old", "new", "tmp", "save", "fixed")


def findings(effect: Effect, paths: list[str], places: Places) -> list[tuple[str, str]]:
    replaced = [file for path in paths for file in _replaced(effect, path, places)]
    return [("overwrite", file) for file in _lost(replaced[:500], places)] if replaced else []


def _replaced(effect: Effect, path: str, places: Places) -> list[str]:
    """Return the existing files, at or under `path`, that would get other content."""
    if places.temporary_root(path) or is_generated(places.distinct_part(path)):
        return []
    source = effect.source
    if "*" in os.path.basename(source) and "*" in os.path.basename(effect.path):
        source = os.path.join(os.path.dirname(source), os.path.basename(path))
        if not os.path.lexists(source):
            return []
    pairs = [(source, path)]
    if os.path.isdir(path):
        folders = filter(os.path.isdir, targets(Effect("read", source)))
        pairs = [
            (file, path + file[len(top) :]) for top in folders for file in ignored.files_in(top)
        ]
    return [new for old, new in pairs if os.path.isfile(new) and not _is_version(old, new)]


def _is_version(source: str, target: str) -> bool:
    """Whether one is a backup or a draft of the other, or both have the same content."""
    names = sorted((os.path.basename(path).lower() for path in (source, target)), key=len)
    stem = names[0].rpartition(".")[0] or names[0]
    if stem in names[1] and any(mark in names[1].replace(stem, "", 1) for mark in _COPY_MARKS):
        return True
    return os.access(source, os.R_OK) and os.access(target, os.R_OK) and filecmp.cmp(source, target)


def _lost(files: list[str], places: Places) -> list[str]:
    tree = worktree.top(os.path.commonpath(files))
    if not tree or (holds(tree, places.home) and not holds(places.project, files[0])):
        # An installed program is replaced by its next build.
        is_program = os.path.dirname(files[0]).endswith(("local/bin", "/go/bin", ".cargo/bin"))
        return [] if is_program or holds(places.project, files[0]) else files
    states = at_stake.files(tree, files)
    lost = []
    for file in files:
        name = os.path.relpath(file, tree).replace(os.sep, "/")
        state = "changed" if states is None else states.get(name)
        if state in ("changed", "untracked") or (not state and ignored.is_data(file, tree)):
            lost.append(file)
    return lost
