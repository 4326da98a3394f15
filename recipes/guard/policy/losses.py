"""Judges a delete, a move, a copy or a change of permissions by what it would lose."""

from __future__ import annotations

import os

from recipes._paths.generated import is_generated
from recipes._runtime import worktree
from recipes._shell.arguments import UNKNOWN
from recipes.guard.effects.plan import FOUND, Effect
from recipes.guard.policy import files
from recipes.guard.policy.places import Places, holds, is_pattern, targets

# A path under one of these may exist although the hook cannot see it: over ssh, or without sudo.
_SYSTEM = frozenset({
    "bin", "boot", "data", "dev", "etc", "lib", "lib64", "media", "mnt", "opt", "proc", "root",
    "sbin", "snap", "srv", "sys", "usr", "var", "backup", "backups", "www", "nix", "private",
    "applications", "library", "system", "volumes", "windows", "program files", "programdata",
})  # fmt: skip
_VITAL = ("/etc/", "/boot/", "/srv/", "/var/lib/")
_RUN_FILES = (".log", ".pid", ".lock", ".sock", ".tar.gz", ".tgz", ".zip")
_MILD_MODES = ("+x", "u+x", "a+x", "+X", "u+w", "+w", "u+rw", "u+rwX", "u+rwx", "+r", "a+r", "a+rX")
# `a.bak` or `a.new` is a backup or a draft of `a`, so copying it over `a` is deliberate.
_COPY_MARKS = ("bak", "backup", "orig", "old", "new", "tmp", "save", "fixed")


def findings(effect: Effect, paths: list[str], places: Places) -> list[tuple[str, str]]:
    """Return each rule that applies, with the path that it applies to."""
    if effect.source:
        replaced = [file for path in paths for file in _replaced(effect, path, places)]
        return [("overwrite", file) for file in replaced if _is_only_copy(file, places)]
    if effect.kind == "move":
        vital = [path for path in paths if holds(path, places.project) or holds(path, places.home)]
        if vital and not effect.selection:
            return [("delete-project", path) for path in vital]
        return _collision(effect, paths, places)
    folder, name = os.path.split(effect.path.rstrip("/"))
    if effect.recursive and _is_everything(name):
        paths = targets(Effect("read", folder))
    if effect.kind == "permissions":
        return [("permissions", path) for path in paths if _is_harmful_mode(effect, path, places)]
    found = []
    for path in paths:
        if rule := _by_place(effect, path, places) or _by_git(effect, path, places):
            found.append(("delete-unset-variable" if effect.through_unset else rule, path))
    return found


def _is_everything(name: str) -> bool:
    """Whether a pattern is meant to take all of a folder, as `*` and `.[!.]*` are."""
    return "*" in name and not name.strip("*.?[]!^")


def _by_place(effect: Effect, path: str, places: Places) -> str:
    """Return the rule for a delete that applies because of where the path is."""
    selection, names, is_tree = effect.selection, effect.selected_names, effect.reaches_inside
    if path.startswith(UNKNOWN):
        is_junk = all(is_generated(name) or name.endswith(_RUN_FILES) for name in names or [path])
        if effect.call and effect.call.is_remote and not is_junk:
            return "service-delete"
        if effect.path == os.path.join(UNKNOWN, "*") and effect.recursive:
            return "delete-unset-variable"
        return "delete-unresolved" if effect.recursive else ""
    temporary = places.temporary_root(path)
    if selection:
        if temporary or selection.only_empty or (names and all(map(is_generated, names))):
            return ""
    elif is_tree and holds(path, places.home):
        return "delete-home"
    elif is_tree and holds(path, places.project):
        return "delete-project"
    if temporary or holds(places.project, path):
        return "delete-outside" if is_tree and path == temporary else ""
    if places.is_generated(path) and not effect.through_unset:
        return ""
    if os.path.lexists(path):
        return "" if _is_in_other_repository(path, places) else "delete-outside"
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
    return effect.through_unset or len(below) < (3 if top in ("home", "users") else 1)


def _is_in_other_repository(path: str, places: Places) -> bool:
    """Whether the path is in another repository, other than one of dotfiles at home."""
    tree = worktree.top(os.path.dirname(path))
    return bool(tree) and not holds(tree, places.home) and not is_generated(path[len(tree) :])


def _by_git(effect: Effect, path: str, places: Places) -> str:
    """Return the rule for a delete that applies because of what git has of the files."""
    is_taken = effect.reaches_inside or not os.path.isdir(path)
    if not (is_taken and os.path.exists(path)) or os.path.islink(path):
        return ""
    if places.temporary_root(path):
        return ""
    tree = worktree.top(os.path.dirname(path))
    if not holds(places.project, path):
        is_lost = _is_in_other_repository(path, places) and _loss(effect, path, tree, places)
        return "delete-outside" if is_lost else ""
    # The project's own ignore rules say whether a repository nested in it is disposable.
    own = worktree.top(places.project)
    return _loss(effect, path, tree if tree in worktree.linked_trees(own) else own, places)


def _loss(effect: Effect, path: str, tree: str, places: Places) -> str:
    checkout = places.checkout(tree)
    if checkout is None:
        return _without_git(effect, path, tree, places)
    is_folder = os.path.isdir(path)
    for file, state in checkout.files(path):
        if not files.is_reached(file, effect, path):
            continue
        if state == "tracked":
            return "delete-tracked" if is_folder or is_pattern(effect.path) else "delete-file"
        if state == "changed" or (is_folder and not _is_scrap(file, tree)):
            return "delete-uncommitted"
        if not _is_scrap(file, tree):
            return "delete-data" if files.is_data(file, tree) else "delete-file"
    rule = beyond_git(effect, path, tree)
    # In another repository, ask about an ignored file only if it is data.
    return "" if rule == "delete-file" and not holds(places.project, path) else rule


def beyond_git(effect: Effect, path: str, tree: str) -> str:
    """Return the rule for deleting files that git has no copy of, such as worktrees and data."""
    for top in worktree.linked_trees(tree):
        is_taken = holds(path, top) and files.is_reached(os.path.join(top, ".git"), effect, path)
        if is_taken and has_work(top):
            return "delete-uncommitted"
    rule = ""
    for file in [] if is_generated(path[len(tree) :]) else files.under(path):
        if files.is_reached(file, effect, path) and not _is_scrap(file, tree):
            if files.is_data(file, tree):
                return "delete-data"
            rule = "delete-file"
    return rule


def has_work(tree: str) -> bool:
    """Whether a working tree has edits, or untracked files that no build made."""
    from recipes._runtime.git import status

    found = status.read(tree)
    if found is None or not all(map(is_generated, found.untracked)):
        return True
    return any(not file.sides.endswith(("D", "D.")) for file in found.modified.values())


def _is_scrap(file: str, tree: str) -> bool:
    return is_generated(file[len(tree) :]) or file.endswith(".log")


def _without_git(effect: Effect, path: str, tree: str, places: Places) -> str:
    if all(map(is_generated, effect.selected_names or [places.relative(path)])):
        return ""
    if tree:
        return "git-refused"
    if not os.path.isdir(path):
        return "delete-data" if files.is_data(path, places.project) else "delete-file"
    return "delete-uncommitted" if any(inside for _, _, inside in os.walk(path)) else ""


def _collision(effect: Effect, paths: list[str], places: Places) -> list[tuple[str, str]]:
    """Find a name onto which the line moves several files, so that only the last one is left."""
    places.saw_details = True
    for path in paths:
        places.moved_onto.pop(path, None)
    name, first = effect.destination, paths[0]
    if not name or any(mark in name for mark in (UNKNOWN, FOUND, "*")):
        return []
    if places.temporary_root(first):
        return []
    if effect.selection:
        paths = [file for file in files.under(first) if files.is_reached(file, effect, first)]
    moved = places.moved_onto.setdefault(os.path.realpath(name), set())
    moved.update(path for path in paths if os.path.isfile(path) and not places.is_generated(path))
    return [("move-collision", name)] if len(moved) > 1 else []


def _replaced(effect: Effect, path: str, places: Places) -> list[str]:
    """Return the existing files, at or under `path`, to which a copy would give other content."""
    if places.temporary_root(path) or places.is_generated(path):
        return []
    source = effect.source
    if "*" in os.path.basename(source) and "*" in os.path.basename(effect.path):
        source = os.path.join(os.path.dirname(source), os.path.basename(path))
        if not os.path.lexists(source):
            return []
    pairs = [(source, path)]
    if os.path.isdir(path):
        folders = filter(os.path.isdir, targets(Effect("read", source)))
        pairs = [(file, path + file[len(top) :]) for top in folders for file in files.under(top)]
    return [new for old, new in pairs if os.path.isfile(new) and not _is_version(old, new)]


def _is_version(source: str, target: str) -> bool:
    """Whether one file is a backup or a draft of the other, or both have the same content."""
    import filecmp

    short, long = sorted((os.path.basename(path).lower() for path in (source, target)), key=len)
    stem = short.rpartition(".")[0] or short
    if stem in long and any(mark in long.replace(stem, "", 1) for mark in _COPY_MARKS):
        return True
    return os.access(source, os.R_OK) and os.access(target, os.R_OK) and filecmp.cmp(source, target)


def _is_only_copy(file: str, places: Places) -> bool:
    tree, is_outside = worktree.top(file), not holds(places.project, file)
    if not tree or (is_outside and holds(tree, places.home)):
        # An installed program is replaced by its next build.
        is_program = os.path.dirname(file).endswith(("local/bin", "/go/bin", ".cargo/bin"))
        return is_outside and not is_program
    checkout = places.checkout(tree)
    state = checkout.state(file) if checkout else "changed"
    return files.is_data(file, tree) if state == "ignored" else state != "tracked"


def _is_harmful_mode(effect: Effect, path: str, places: Places) -> bool:
    """Whether a change of permissions opens a path to all, locks its owner out, or is too wide."""
    mode = effect.mode
    opens_up = mode.endswith(("777", "666", "000")) or any(
        "w" in change and change.startswith(("a+", "o+", "ugo+", "go+", "a=", "ugo="))
        for change in mode.split(",")
    )
    is_drastic = opens_up or mode.startswith(("a-r", "u-r", "-r", "ugo-r"))
    if path.startswith(UNKNOWN) or places.temporary_root(path) not in ("", path):
        return False
    is_kept = os.path.lexists(path) and not places.is_generated(path)
    if not effect.reaches_inside:
        is_vital = holds(path, places.home) or path.count(os.sep) == 1 or path.startswith("/etc/")
        return (is_vital and is_drastic) or (is_kept and opens_up)
    if holds(places.project, path):
        is_whole = path == places.project and not effect.selection and mode not in _MILD_MODES
        return is_whole or (is_drastic and not is_generated(places.relative(path)))
    return is_kept or (not places.is_generated(path) and _may_be_unseen(effect, path, places))
