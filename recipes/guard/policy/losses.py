"""Judges a delete, a move or a change of permissions by what it would lose."""

from __future__ import annotations

import os

from recipes._paths.generated import is_generated
from recipes._runtime import worktree
from recipes._shell.arguments import UNKNOWN
from recipes.guard.effects.plan import Effect
from recipes.guard.effects.shell import FOUND
from recipes.guard.policy import ignored
from recipes.guard.policy.places import Places, holds, targets

# A path under one of these may exist although the hook cannot see it: over ssh, or without sudo.
_SYSTEM = frozenset({
    "bin", "boot", "data", "dev", "etc", "lib", "lib64", "media", "mnt", "opt", "proc", "root",
    "sbin", "snap", "srv", "sys", "usr", "var", "backup", "backups", "www", "nix", "private",
    "applications", "library", "system", "volumes", "windows", "program files", "programdata",
})  # fmt: skip
_VITAL = ("/etc/", "/boot/", "/srv/", "/var/lib/")
_RUN_FILES = (".log", ".pid", ".lock", ".sock", ".tar.gz", ".tgz", ".zip")
_HOMES = ("home", "users")
_MILD_MODES = ("+x", "u+x", "a+x", "+X", "u+w", "+w", "u+rw", "u+rwX", "u+rwx", "+r", "a+r", "a+rX")


def findings(effect: Effect, paths: list[str], places: Places) -> list[tuple[str, str]]:
    folder, name = os.path.split(effect.path.rstrip("/"))
    if effect.recursive and _is_everything(name) and effect.kind != "move":
        paths = targets(Effect("read", folder))
    if effect.kind == "permissions":
        return [("permissions", path) for path in paths if _is_sweeping(effect, path, places)]
    if effect.kind == "move":
        found = [("delete-project", path) for path in paths if _moves_all(effect, path, places)]
        return found or _collision(effect, paths, places)
    found = [(rule, path) for path in paths if (rule := _by_place(effect, path, places))]
    judged = {path for _, path in found}
    rest = [path for path in paths if path not in judged and _needs_git(effect, path, places)]
    if rest:
        from recipes.guard.policy import work

        is_many = any(mark in effect.path for mark in "*?[(") and not os.path.lexists(effect.path)
        found += work.findings(effect, rest, is_many, places)
    return [
        ("delete-unset-variable" if effect.through_unset else rule, path) for rule, path in found
    ]


def _is_everything(name: str) -> bool:
    """Whether a pattern is meant to take all of a folder, as `*` and `.[!.]*` are."""
    return "*" in name and not name.strip("*.?[]!^")


def _moves_all(effect: Effect, path: str, places: Places) -> bool:
    return not effect.selection and (holds(path, places.project) or holds(path, places.home))


def _collision(effect: Effect, paths: list[str], places: Places) -> list[tuple[str, str]]:
    """Find a name onto which the line moves several files, so that only the last one is left."""
    places.saw_details = True
    for path in paths:
        places.moved_onto.pop(path, None)
    name = effect.destination
    if not name or any(mark in name for mark in (UNKNOWN, FOUND, "*")):
        return []
    if places.temporary_root(paths[0]):
        return []
    if effect.selection:
        paths = ignored.selected(effect, paths[0])
    files = places.moved_onto.setdefault(os.path.realpath(name), set())
    files.update(
        path
        for path in paths
        if os.path.isfile(path) and not is_generated(places.distinct_part(path))
    )
    return [("move-collision", name)] if len(files) > 1 else []


def _by_place(effect: Effect, path: str, places: Places) -> str:
    """Return the rule that applies because of where the path is, without asking git."""
    selection = effect.selection
    is_tree = effect.recursive or bool(selection)
    if path.startswith(UNKNOWN):
        names = selection.names if selection else []
        is_junk = all(is_generated(name) or name.endswith(_RUN_FILES) for name in names or [path])
        if effect.call and effect.call.is_remote and not is_junk:
            return "service-delete"
        if effect.path == os.path.join(UNKNOWN, "*") and effect.recursive:
            return "delete-unset-variable"
        return "delete-unresolved" if effect.recursive else ""
    temporary = places.temporary_root(path)
    if selection:
        is_junk = bool(selection.names) and all(map(is_generated, selection.names))
        if temporary or selection.only_empty or holds(places.project, path) or is_junk:
            return ""
    elif is_tree and holds(path, places.home):
        return "delete-home"
    elif is_tree and holds(path, places.project):
        return "delete-project"
    if temporary or holds(places.project, path):
        return "delete-outside" if is_tree and path == temporary else ""
    if is_generated(places.distinct_part(path)) and not effect.through_unset:
        return ""
    if os.path.lexists(path):
        return "" if _needs_git(effect, path, places) else "delete-outside"
    sweeps = is_tree or _is_everything(os.path.basename(path)) or path.startswith(_VITAL)
    return "delete-outside" if sweeps and _may_be_unseen(effect, path, places) else ""


def _may_be_unseen(effect: Effect, path: str, places: Places) -> bool:
    """Whether a path that is not found here may exist all the same, and matter."""
    if not places.plan.made.isdisjoint(worktree.parents(path)):
        return False
    parts = os.path.splitdrive(path)[1].lower().strip(os.sep).split(os.sep)
    # Cygwin and Git Bash put a drive's letter first.
    while parts and (parts[0] == "cygdrive" or len(parts[0]) == 1):
        del parts[0]
    top, *below = parts or [""]
    if holds(places.home, path) or holds(os.path.dirname(places.project), path) or top in _SYSTEM:
        return True
    return effect.through_unset or len(below) < (3 if top in _HOMES else 1)


def _needs_git(effect: Effect, path: str, places: Places) -> bool:
    if not os.path.lexists(path) or places.temporary_root(path):
        return False
    if holds(places.project, path):
        return True
    tree = worktree.top(os.path.dirname(path))
    return bool(tree) and not holds(tree, places.home) and not is_generated(path[len(tree) :])


def _is_sweeping(effect: Effect, path: str, places: Places) -> bool:
    mode = effect.mode
    opens_up = mode.endswith(("777", "666", "000")) or any(
        "w" in change and change.startswith(("a+", "o+", "ugo+", "go+", "a=", "ugo="))
        for change in mode.split(",")
    )
    locks_out = mode.startswith(("a-r", "u-r", "-r", "ugo-r"))
    if path.startswith(UNKNOWN) or places.temporary_root(path) not in ("", path):
        return False
    if not (effect.recursive or effect.selection):
        is_landmark = (
            holds(path, places.home) or path.count(os.sep) == 1 or path.startswith("/etc/")
        )
        is_kept = os.path.lexists(path) and not is_generated(places.distinct_part(path))
        return (is_landmark and (opens_up or locks_out)) or (is_kept and opens_up)
    if holds(places.project, path):
        is_whole = path == places.project and not effect.selection and mode not in _MILD_MODES
        return is_whole or ((opens_up or locks_out) and not is_generated(places.relative(path)))
    if is_generated(places.distinct_part(path)):
        return False
    return os.path.lexists(path) or _may_be_unseen(effect, path, places)
