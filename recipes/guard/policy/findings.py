"""Judges effects. One path policy serves the shell and the file tools alike."""

from __future__ import annotations

import os
import time

from recipes import _paths
from recipes._paths import agreed
from recipes._runtime import state
from recipes._shell.arguments import UNKNOWN
from recipes.guard.effects.plan import MAX_SECONDS, Effect
from recipes.guard.policy.places import Places, holds, targets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes.guard.policy.objection import Objection

_DISKS = (
    "sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "mapper/", "md", "dm-", "loop",
)  # fmt: skip
# Anyone may read these, but they decide who can log in, and where.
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
_OF_ONE_CLONE = ("git-discard", "git-clean", "git-history", "skip-checks", "foreign-stash")


def objections(places: Places) -> list[Objection]:
    """Return each objection of the guard's own rules, in the order of the effects."""
    plan = places.plan
    findings: list[tuple[str, str, Effect]] = []
    settled = set()
    for effect in plan.effects:
        if time.monotonic() > plan.deadline and effect.rule != "unreadable":
            plan.problem = f"it takes more than {MAX_SECONDS} seconds to follow"
            findings.append(("unreadable", "", Effect("risk")))
            break
        key = _identity(effect)
        if key in settled:
            continue
        places.saw_details = False
        findings += [(rule, path, effect) for rule, path in _findings(effect, places)]
        if not places.saw_details:
            settled.add(key)
    if not findings:
        return []
    from recipes.guard.policy import rules

    found = [rules.objection(rule, path, effect, places) for rule, path, effect in findings]
    return [objection for objection in found if objection]


def _identity(effect: Effect) -> object:
    """Return a key under which equal effects are judged once. A long script repeats many."""
    if effect.kind == "risk":
        words = (effect.call.program, *effect.call.args) if effect.call else ()
        is_remote = effect.call and effect.call.is_remote
        return effect.rule, effect.stake, effect.path, tuple(effect.names), words, is_remote
    how = effect.recursive, effect.selection, effect.mode, effect.through_unset, effect.source
    return effect.kind, effect.path, effect.is_filter, effect.destination, how


def _findings(effect: Effect, places: Places) -> list[tuple[str, str]]:
    """Return each rule that applies to an effect, with the path that it applies to."""
    if effect.kind == "risk":
        subject = effect.names[0] if effect.stake == "data" else ""
        return [(effect.rule, subject)] if _is_real(effect, places) else []
    paths = targets(effect)
    if effect.is_filter:
        paths = _filtered(effect, paths)
    names = effect.selection.names if effect.selection else []
    named = [*paths, *(os.path.join(path, name) for path in paths for name in names)]
    found = [(rule, path) for path in named for rule in _rules_for(effect, path, places)]
    if effect.kind not in ("read", "write"):
        from recipes.guard.policy import losses

        found += losses.findings(effect, paths, places)
    elif effect.source and any(map(os.path.exists, paths)):
        from recipes.guard.policy import copies

        found += copies.findings(effect, paths, places)
    return found


def _filtered(effect: Effect, paths: list[str]) -> list[str]:
    """The files that a search's filter picks. Subfolders are tried only if it names secrets."""
    folder, pattern = os.path.split(effect.path)
    if not _names_secret(effect, effect.path):
        return paths
    if not os.path.isdir(folder):
        return paths if folder.startswith(UNKNOWN) else []
    from fnmatch import fnmatchcase

    from recipes.guard.policy import ignored

    files = ignored.files_in(os.path.realpath(folder))
    found = [file for file in files if fnmatchcase(os.path.basename(file), pattern)]
    return found or (paths if len(files) > ignored.MAX_LOOKED_AT // 2 else [])


def _is_real(risk: Effect, places: Places) -> bool:
    """Whether a risk has anything to lose. A clone in a temporary folder has nothing."""
    call = risk.call
    is_local = risk.rule in _OF_ONE_CLONE and call and not (call.is_remote or call.name == "gh")
    if is_local and places.temporary_root(os.path.realpath(risk.path)):
        return False
    if not risk.stake:
        return True
    from recipes.guard.policy import stakes

    return stakes.exist(risk, places)


def _rules_for(effect: Effect, path: str, places: Places) -> list[str]:
    rules = []
    if _names_secret(effect, path) or (effect.kind == "write" and path.endswith(_LOGINS)):
        from recipes.guard.policy import secrets

        places.saw_details = True
        rules.append(secrets.rule_for(effect, path, places))
    if _reaches_checkpoints(effect, path):
        # The store holds copies of .env and its like, under names that do not show it.
        rules.append("secret-read" if effect.kind == "read" else "checkpoints")
    if effect.kind == "read" or places.temporary_root(path):
        return [rule for rule in rules if rule]
    slashed = places.spelt(path)
    if slashed.startswith("/dev/") and slashed[5:].startswith(_DISKS):
        rules.append("disk")
    is_edit = effect.kind == "write" and not effect.only_creates
    if is_edit and slashed.removeprefix("/private").startswith(_SYSTEM_LOGINS):
        rules.append("lock-out")
    if (
        places.is_in_main_checkout(path)
        and "/.git/" not in slashed
        and not agreed.covers(places.event, path)
    ):
        rules.append("main-checkout")
    is_fixture = not _paths.FIXTURES.isdisjoint(places.relative(path).split("/"))
    if "/.git/" in slashed + "/" and not is_fixture and _harms_git(effect, slashed):
        rules.append("git-internals")
    if (
        any(name in (slashed + effect.path).lower() for name in _HOOK_PLACES)
        or any(name in os.environ for name in _MOVED_SETTINGS)
        or slashed.endswith("/.github")
        or holds(places.event.folder, path)
    ):
        from recipes.guard.policy import hooks

        places.saw_details = True
        rules.append(hooks.rule_for(effect, path, places))
    if places.options["protect"] or places.options["protect_existing"]:
        from recipes.guard.policy import protected

        rules.append(protected.rule_for(effect, path, places))
    return [rule for rule in rules if rule]


def _reaches_checkpoints(effect: Effect, path: str) -> bool:
    is_sweeping = effect.recursive or effect.selection
    if "hookgen" not in path.lower() and not is_sweeping:
        return False
    store = os.path.realpath(os.path.join(state.root(), "checkpoints"))
    is_aimed = effect.kind in ("delete", "move") or path == os.path.dirname(store)
    is_above = bool(is_sweeping) and holds(path, store) and is_aimed
    return holds(store, path) or (is_above and os.path.exists(store))


def _names_secret(effect: Effect, path: str) -> bool:
    names = (name.rstrip("*") for name in {path, path if effect.is_filter else effect.path})
    return any(map(_paths.may_hold_secrets, names))


def _harms_git(effect: Effect, path: str) -> bool:
    tree, _, inside = (path + "/").partition("/.git/")
    names = effect.selection.names if effect.selection else []
    if all(name.lower().endswith(_GIT_SCRATCH) for name in names or [path]):
        return False
    if effect.kind == "permissions" and not (inside.startswith("hooks") and "-x" in effect.mode):
        return False
    first = inside.partition("/")[0].lower()
    is_gits = not first or "*" in first or first.startswith(_GIT_NAMES) or first.endswith("_head")
    return is_gits and os.path.exists(tree + "/.git")
