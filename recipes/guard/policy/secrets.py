"""Whether touching a path with a secret's name shows or changes a secret."""

from __future__ import annotations

import os
import re
import shlex

from recipes import _paths
from recipes._credentials import values
from recipes._runtime import text, worktree
from recipes._shell.arguments import UNKNOWN
from recipes.guard.effects import outputs
from recipes.guard.effects.plan import Effect, Process
from recipes.guard.policy.places import Places

_SETTING = (
    r"""(?m)^[ \t]*(?:export[ \t]+)?([A-Za-z_][\w.]*)[ \t]*=[ \t]*"""
    r"""("(?:[^"\\]|\\[\s\S])*"?|'[^']*'?|`[^`]*`?|-----BEGIN[\s\S]*?(?:-----END|\Z)|[^=\n].*|$)"""
)
_LONGEST_NAME = 60
_MAX_NAMES = 100
_MAX_BYTES = 100_000
_LIST_NAMES = "grep -oE '^(export )?[A-Z_][A-Z0-9_]*='"


def rule_for(effect: Effect, path: str, places: Places) -> str:
    relative = places.relative(path)
    if places.temporary_root(path) or not _paths.FIXTURES.isdisjoint(relative.split("/")):
        return ""
    if _paths.is_excepted(places.options, relative or path):
        return ""
    # An older commit, as in `git show v1:.env`, may hold secrets that the file has since lost.
    git_words = effect.call.args if effect.call and effect.call.name == "git" else []
    reads_history = any(":" in word and not word.startswith("HEAD:") for word in git_words)
    if not reads_history and values.is_ordinary_file(path):
        return ""
    if path.endswith(".envrc") and not _is_private(path, places):
        return ""
    if ".tfvars" in path and not _paths.is_secret(path):
        is_shown = effect.kind == "read" and not _is_hidden(effect.call, places)
        shows_secret = is_shown and worktree.top(path) and _is_private(path, places)
        return "secret-print" if shows_secret else ""
    if effect.kind == "permissions":
        return "permissions" if effect.mode.endswith(("777", "666")) else ""
    is_new = not os.path.lexists(path)
    # Some projects call their virtual environment .env.
    if (effect.only_creates and is_new) or os.path.exists(os.path.join(path, "pyvenv.cfg")):
        return ""
    if effect.kind == "read":
        is_keyless = "/.ssh/" in places.spelt(path) and not _may_hold_key(path)
        return "" if is_keyless or _is_hidden(effect.call, places) else "secret-read"
    if effect.kind == "write" and _paths.is_environment(path) and _only_adds(effect, path):
        return "" if "secret-write" in places.options["off"] else "env-write"
    was_made = effect.kind == "delete" and is_new and path in places.plan.made
    return "" if was_made else "secret-write"


def about_names(path: str, shown: str) -> str:
    """Return the names that an environment file sets, and how to list them without the values."""
    if not _paths.is_environment(path) and not path.endswith(".envrc"):
        return ""
    names = ", ".join(variable_names(path))
    listing = f" To list its names without the values, run: {_LIST_NAMES} {shlex.quote(shown)}"
    return f" It sets: {names}.{listing}" if names else listing


def _only_adds(effect: Effect, path: str) -> bool:
    """Whether a write creates the file on this machine, or keeps all that it holds."""
    if effect.appends:
        return True
    if not os.path.lexists(path):
        replaces_text = effect.edit and any(old for old, _, _ in effect.edit.edits)
        is_remote = effect.call and effect.call.is_remote
        return not (replaces_text or is_remote or UNKNOWN in path or "*" in path)
    old = text.read_or_empty(path, _MAX_BYTES).replace("\r\n", "\n")
    new = effect.edit.after(old) if effect.edit else None
    return new is not None and new.startswith(old)


def variable_names(path: str) -> list[str]:
    """Return the names that a file sets, and never a line from inside a multi-line value."""
    found = re.findall(_SETTING, text.read_or_empty(path, _MAX_BYTES))
    # The last line of unquoted base64 looks like a name with no value.
    names = [
        name for name, value in found if value or "_" in name or (name.isalpha() and name.isupper())
    ]
    return [name for name in dict.fromkeys(names) if len(name) <= _LONGEST_NAME][:_MAX_NAMES]


def _may_hold_key(path: str) -> bool:
    """Judge a file in `.ssh` by its text or, if it is on another machine, by its name."""
    if start := text.read_or_empty(path, 200):
        is_named = os.path.basename(path).startswith("id_")
        return is_named or "PRIVATE KEY" in start or "PuTTY" in start
    return not path.endswith((".txt", ".conf", ".log", "_signers")) and ".d/" not in path


def _is_private(path: str, places: Places) -> bool:
    """An `.envrc` or a `.tfvars` file holds shared settings, unless git ignores it."""
    if not os.path.isfile(path):
        return False
    checkout = places.checkout(worktree.top(path))
    return not checkout or checkout.state(path) == "ignored"


def _is_hidden(call: Process | None, places: Places) -> bool:
    """Whether this command, or one that it is piped to, keeps the values off the screen."""
    if call and call.name == "while":
        # `while read line; do export "$line"; done < .env` only loads the file.
        return any(other.name in ("export", "declare") for other in places.plan.calls)
    while call:
        if outputs.hides(call):
            return True
        call = call.piped_to
    return False
