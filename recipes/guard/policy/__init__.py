"""Judges effects. One path policy serves the shell and the file tools alike.

This is the only stage that asks git. Each module is imported by the effects that need it.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterator

from recipes import _paths
from recipes._paths import agreed
from recipes._runtime import state, worktree
from recipes._shell.arguments import UNKNOWN
from recipes.guard.effects.plan import MAX_SECONDS, Effect, Risk
from recipes.guard.policy.places import Places, holds, targets

_DISKS = (
    "sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "mapper/", "md", "dm-", "loop",
)  # fmt: skip
# These hold no secret, but changing them changes who can log in, or where `ssh` connects.
_LOGINS = ("authorized_keys", os.path.join(".ssh", "config"))
_SYSTEM_LOGINS = ("/etc/ssh/sshd_config", "/etc/sudoers", "/etc/pam.d/", "/etc/passwd")
# Files in .git that people and tools write by hand.
_GIT_SCRATCH = (".lock", "info/exclude", "info/sparse-checkout", "_msg", "_editmsg", ".sample")
# What git itself keeps there, and hookgen at local scope. Other tools add folders of their own.
_GIT_NAMES = (
    "objects", "refs", "head", "config", "index", "hooks", "packed-refs", "logs", "worktrees",
    "modules", "info", "lfs", "annex", "rebase-", "sequencer", "reftable", "shallow", "commondir",
    "sharedindex", "hookgen",
)  # fmt: skip
# A path with one of these in it may be an agent's settings, or hookgen's.
_HOOK_PLACES = ("claude", "hookgen", ".codex", ".gemini", "copilot", ".github/hooks")
_MOVED_SETTINGS = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME")


def findings(places: Places) -> Iterator[tuple[str, str, Effect]]:
    """Yield each built-in rule that a call meets, with the path and the effect that meet it."""
    plan = places.plan
    settled = set()
    for effect in plan.effects:
        if time.monotonic() > plan.deadline:
            plan.problem = plan.problem or f"it takes more than {MAX_SECONDS} seconds to follow"
            yield "unreadable", "", Risk("unreadable")
            return
        if (key := _identity(effect)) not in settled:
            places.saw_details = False
            yield from ((rule, path, effect) for rule, path in _met_by(effect, places) if rule)
            if not places.saw_details:
                settled.add(key)


def _identity(effect: Effect) -> object:
    """Return a key under which equal effects are judged once. A long script repeats many."""
    if isinstance(effect, Risk):
        words = (effect.call.program, *effect.call.args) if effect.call else ()
        is_remote = effect.call and effect.call.is_remote
        return effect.rule, effect.stake, effect.path, tuple(effect.names), words, is_remote
    how = effect.recursive, effect.selection, effect.mode, effect.through_unset, effect.source
    return effect.kind, effect.path, effect.is_filter, effect.destination, how


def _met_by(effect: Effect, places: Places) -> list[tuple[str, str]]:
    if isinstance(effect, Risk):
        from recipes.guard.policy import stakes

        subject = effect.names[0] if effect.stake == "data" else ""
        return [(effect.rule, subject)] if stakes.exist(effect, places) else []
    paths = targets(effect)
    if effect.is_filter and _names_secret(effect, effect.path):
        paths = _filtered_at_any_depth(effect, paths)
    named = paths + [os.path.join(path, name) for path in paths for name in effect.selected_names]
    found = [(rule, path) for path in named for rule in _rules_for(effect, path, places)]
    if effect.kind not in ("read", "write") or (effect.source and any(map(os.path.exists, paths))):
        from recipes.guard.policy import losses

        found += losses.findings(effect, paths, places)
    return found


def _filtered_at_any_depth(effect: Effect, paths: list[str]) -> list[str]:
    """Return the files that a search's filter picks, or `paths` where that cannot be known."""
    from fnmatch import fnmatchcase

    from recipes.guard.policy import files

    folder, pattern = os.path.split(effect.path)
    searched = files.under(os.path.realpath(folder)) if os.path.isdir(folder) else []
    found = [file for file in searched if fnmatchcase(os.path.basename(file), pattern)]
    is_unknown = folder.startswith(UNKNOWN) or len(searched) > files.MAX_LOOKED_AT // 2
    return found or (paths if is_unknown else [])


def _rules_for(effect: Effect, path: str, places: Places) -> Iterator[str]:
    """Yield the rules that apply because of what the path is. The caller skips empty ones."""
    if _names_secret(effect, path) or (effect.kind == "write" and path.endswith(_LOGINS)):
        from recipes.guard.policy import secrets

        places.saw_details = True
        yield secrets.rule_for(effect, path, places)
    if _reaches_checkpoints(effect, path):
        # The checkpoint store holds copies of files such as .env, named by their hashes.
        yield "secret-read" if effect.kind == "read" else "checkpoints"
    if effect.kind == "read" or places.temporary_root(path):
        return
    slashed = places.spelt(path)
    if slashed.startswith("/dev/") and slashed[5:].startswith(_DISKS):
        yield "disk"
    is_edit = effect.kind == "write" and not effect.only_creates
    if is_edit and slashed.removeprefix("/private").startswith(_SYSTEM_LOGINS):
        yield "lock-out"
    in_main = "/.git/" not in slashed and places.is_in_main_checkout(path)
    if in_main and not agreed.covers(places.event, path):
        yield "main-checkout"
    is_fixture = not _paths.FIXTURES.isdisjoint(places.relative(path).split("/"))
    if "/.git/" in slashed + "/" and not is_fixture and _harms_git(effect, slashed):
        yield "git-internals"
    if (
        any(name in (slashed + effect.path).lower() for name in _HOOK_PLACES)
        or any(name in os.environ for name in _MOVED_SETTINGS)
        or slashed.endswith("/.github")
        or holds(places.event.folder, path)
    ):
        from recipes.guard.policy import hooks

        places.saw_details = True
        yield "hooks-off" if hooks.are_weakened(effect, path, places) else ""
    if _is_protected(effect, path, places):
        yield "protected-path"


def _names_secret(effect: Effect, path: str) -> bool:
    names = (name.rstrip("*") for name in {path, path if effect.is_filter else effect.path})
    return any(map(_paths.may_hold_secrets, names))


def _reaches_checkpoints(effect: Effect, path: str) -> bool:
    """Whether the path is in the checkpoint store, or the effect takes in the whole store."""
    if "hookgen" not in path.lower() and not effect.reaches_inside:
        return False
    store = os.path.realpath(os.path.join(state.root(), "checkpoints"))
    # A search of the whole home folder does not count.
    is_aimed = effect.kind in ("delete", "move") or path == os.path.dirname(store)
    is_above = effect.reaches_inside and holds(path, store) and is_aimed
    return holds(store, path) or (is_above and os.path.exists(store))


def _harms_git(effect: Effect, path: str) -> bool:
    tree, _, inside = (path + "/").partition("/.git/")
    if all(name.lower().endswith(_GIT_SCRATCH) for name in effect.selected_names or [path]):
        return False
    if effect.kind == "permissions" and not (inside.startswith("hooks") and "-x" in effect.mode):
        return False
    first = inside.partition("/")[0].lower()
    is_gits_own = first.startswith(_GIT_NAMES) or first.endswith("_head")
    return (is_gits_own or not first or "*" in first) and os.path.exists(tree + "/.git")


def _is_protected(effect: Effect, path: str, places: Places) -> bool:
    options = places.options
    if not (options["protect"] or options["protect_existing"]) or effect.kind == "permissions":
        return False
    for name in changed_names(effect, path, places.relative(path), places):
        is_listed = _paths.protecting(options, name, "protect_existing")
        if (is_listed and _counts_as_existing(name, places)) or _paths.protecting(options, name):
            return not agreed.has(places.event, path)
    return False


def changed_names(effect: Effect, path: str, relative: str, places: Places) -> list[str]:
    """Return the names that an effect changes at or under `path`, whose name is `relative`."""
    if not relative or relative.startswith(".git/"):
        return []
    if not os.path.isdir(path):
        return [relative]
    if not effect.recursive or effect.selection:
        return []
    # Ignored files are left out: a lock file inside node_modules is not protected.
    checkout = places.checkout(worktree.top(os.path.dirname(path)))
    inside = [file[len(path) :] for file, _ in checkout.files(path)] if checkout else []
    return [relative + name.replace(os.sep, "/") for name in ("/", *inside)]


def _counts_as_existing(name: str, places: Places) -> bool:
    """Whether `protect_existing` covers a file: it predates the installation, or git has it."""
    file = os.path.normpath(os.path.join(places.project, name))
    installed = os.path.join(places.event.folder, "defaults.json")
    if "node_modules/" in name or not (os.path.exists(file) and os.path.exists(installed)):
        return False
    if os.path.getmtime(file) <= os.path.getmtime(installed):
        return True
    checkout = places.checkout(worktree.top(places.project))
    return not checkout or os.path.isdir(file) or checkout.state(file) != "untracked"
