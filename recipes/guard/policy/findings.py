"""Judges effects. One path policy serves the shell and the file tools alike."""

from __future__ import annotations

import os
import time

from recipes import _paths
from recipes._runtime import Decision, Event, Options
from recipes.guard.effects.plan import MAX_SECONDS, Effect, Plan
from recipes.guard.policy.places import FIXTURES, Places, holds, targets

_DISKS = (
    "sd",
    "hd",
    "vd",
    "xvd",
    "nvme",
    "mmcblk",
    "disk",
    "rdisk",
    "mapper/",
    "md",
    "dm-",
    "loop",
)
# Anyone may read these, but they decide who can log in, and where.
_LOGINS = ("authorized_keys", os.path.join(".ssh", "config"))
# Files in .git that people and tools write by hand.
_GIT_SCRATCH = (
    ".lock",
    "info/exclude",
    "info/sparse-checkout",
    "_EDITMSG",
    "_MSG",
    ".sample",
    "gc.log",
)


def judge(plan: Plan, event: Event, options: Options) -> Decision | None:
    places = Places(plan, event, options)
    findings: dict[tuple[str, str], Effect] = {}
    settled = set()
    for effect in plan.effects:
        if time.monotonic() > plan.deadline and effect.rule != "unreadable":
            plan.problem = f"it takes more than {MAX_SECONDS} seconds to follow"
            findings["unreadable", ""] = effect
            break
        key = _identity(effect)
        if key in settled or (effect.rule, "") in findings:
            continue
        places.saw_details = False
        findings.update(dict.fromkeys(_findings(effect, places), effect))
        if not places.saw_details:
            settled.add(key)
    answers = []
    if findings:
        from recipes.guard.policy import rules

        answers += rules.answers(findings, places)
    if options["rules"]:
        from recipes.guard.policy import team

        answers += team.answers(places)
    return min(answers, key=lambda answer: answer.verdict != "deny", default=None)


def _identity(effect: Effect) -> object:
    """A long script does the same thing to the same path many times, and that is judged once."""
    if effect.kind == "risk":
        return effect
    how = effect.recursive, effect.selection, effect.mode, effect.through_unset
    return effect.kind, effect.path, how


def _findings(effect: Effect, places: Places) -> list[tuple[str, str]]:
    """Each rule that an effect meets, with the path that met it."""
    if effect.kind == "risk":
        return [(effect.rule, "")] if _is_real(effect, places) else []
    paths = targets(effect)
    names = effect.selection.names if effect.selection else []
    named = [*paths, *(os.path.join(path, name) for path in paths for name in names)]
    found = [(rule, path) for path in named for rule in _rules_for(effect, path, places)]
    if effect.kind not in ("read", "write"):
        from recipes.guard.policy import losses

        found += losses.findings(effect, paths, places)
    return found


def _is_real(risk: Effect, places: Places) -> bool:
    """Work in a temporary clone is as disposable as the clone."""
    is_local = risk.rule in ("git-discard", "git-clean", "git-history")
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
    if effect.kind == "read" or places.temporary_root(path):
        return [rule for rule in rules if rule]
    slashed = path.replace(os.sep, "/")
    if slashed.startswith("/dev/") and slashed[5:].startswith(_DISKS):
        rules.append("disk")
    if "/.git/" in slashed + "/" and _harms_git(effect, slashed, places):
        rules.append("git-internals")
    if (
        "claude" in slashed.lower()
        or "CLAUDE_CONFIG_DIR" in os.environ
        or holds(places.event.folder, path)
    ):
        from recipes.guard.policy import hooks

        places.saw_details = True
        rules.append(hooks.rule_for(effect, path, places))
    if places.options["protect"] or places.options["protect_existing"]:
        from recipes.guard.policy import protected

        rules.append(protected.rule_for(effect, path, places))
    return [rule for rule in rules if rule]


def _names_secret(effect: Effect, path: str) -> bool:
    names = (name.rstrip("*") for name in {path, effect.path})
    return path.endswith(".envrc") or any(map(_paths.is_secret, names))


def _harms_git(effect: Effect, path: str, places: Places) -> bool:
    git_folder = (path + "/").partition("/.git/")[0] + "/.git"
    names = effect.selection.names if effect.selection else []
    if effect.kind == "permissions" or all(name.endswith(_GIT_SCRATCH) for name in names or [path]):
        return False
    return os.path.exists(git_folder) and FIXTURES.isdisjoint(places.relative(path).split("/"))
