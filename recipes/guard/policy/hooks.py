"""Finds out whether a change to a file switches hooks off, or weakens them."""

from __future__ import annotations

import json
import os

from recipes._runtime import Json, config, state, text
from recipes._shell.arguments import UNKNOWN
from recipes.guard.effects.plan import Effect
from recipes.guard.policy.places import Places, holds

_FOLDERS = (".claude", "claudecode", "claude-code", ".codex", ".gemini", ".copilot")
_SETTINGS = (
    "settings.json", "settings.local.json", "managed-settings.json", "hooks.json", "config.json",
    "config.toml",
)  # fmt: skip
_CONFIGURATION = ("hookgen.json", "hookgen.local.json")
# The options of these recipes cannot let anything through.
_HARMLESS = (
    "$schema", "version", "format", "lint", "notify", "reinject", "context", "env", "custom",
)  # fmt: skip
_PROTECTING = ("protect", "protect_existing", "rules")
_HOOK_WORDS = ("hook", "pretooluse", "matcher", '"command"', '"args"', "disable", "guard")


def are_weakened(effect: Effect, path: str, places: Places) -> bool:
    names = effect.selected_names
    is_compiled = "__pycache__" in path or (names and all("pyc" in name for name in names))
    if is_compiled or (effect.kind == "permissions" and "+" in effect.mode):
        return False
    if places.event.folder and holds(os.path.realpath(places.event.folder), path):
        # A plugin's root may be the very repository that is being worked on.
        return not holds(os.path.realpath(places.event.folder), places.project)
    if holds(os.path.realpath(state.root()), path) and os.path.basename(path).startswith("python-"):
        return effect.kind == "write"  # It names the interpreter that the launcher starts.
    entry = _entry_in_agents_folder(path, places) or _entry_in_agents_folder(effect.path, places)
    if entry in _SETTINGS + _CONFIGURATION:
        return effect.kind != "write" or _write_weakens(effect, path, entry, places)
    if entry not in (".", "hooks", "plugins"):
        return entry == "hookgen" or entry.lower() == "trustedfolders.json"
    if effect.kind == "write":
        return entry == "hooks"
    # A `find` may look only for files that hooks are not made of.
    takes_hooks = any(name.endswith(("json", "py", "sh", "*")) for name in names or ["*"])
    return takes_hooks and (os.path.lexists(path) or "claude" in path.lower())


def _entry_in_agents_folder(path: str, places: Places) -> str:
    """Return `hooks` for `.claude/hooks/a.sh`, `.` for `.claude`, and "" for other paths."""
    # The user can move each agent's folder with a variable.
    moved = [config.user_folder(), *map(os.environ.get, ("CODEX_HOME", "COPILOT_HOME"))]
    personal = {places.spelt(os.path.realpath(folder)) for folder in moved if folder}
    parts = [*places.spelt(os.path.normpath(path)).split("/"), "."]
    if parts[-2] == ".github" and os.path.isdir(os.path.join(path, "hooks")):
        return "."
    for at in reversed(range(len(parts) - 1)):
        name, above = parts[at].lower(), parts[at - 1]
        if (above, name) == (".github", "hooks"):
            return parts[at]
        is_named = name in _FOLDERS and (name != "claude-code" or above == "etc")
        is_personal = "/".join(parts[: at + 1]) in personal
        if is_named or is_personal or (above, name) == (".github", "copilot"):
            return parts[at + 1]
    return ""


def _write_weakens(effect: Effect, path: str, name: str, places: Places) -> bool:
    old = text.read_or_empty(path).replace("\r\n", "\n")
    new = effect.edit.after(old) if effect.edit else (effect.content and effect.content())
    is_settings = name in _SETTINGS
    if new is None or UNKNOWN in new:
        replaces_toml = name == "config.toml" and "hooks" in old and bool(effect.content)
        return replaces_toml or _may_weaken(effect, old, is_settings, places)
    if name == "config.toml":
        return _lines_about_hooks(old) != _lines_about_hooks(new)
    before, after = _parsed(old, is_settings) or {}, _parsed(new, is_settings)
    if after is None:
        # The client and hookgen both ignore a file that is not valid.
        return bool(before.get("hooks") if is_settings else before) or "disable" in new
    if not is_settings:
        return _loosens(before, after)
    return bool(_switches(after) - _switches(before) or _handlers(before) - _handlers(after))


def _may_weaken(effect: Effect, old: str, is_settings: bool, places: Places) -> bool:
    """Guess from a change's words, where the file's new text cannot be worked out."""
    if effect.edit:
        words = " ".join(old + " " + new for old, new, _ in effect.edit.edits).lower()
        return any(word in words for word in _HOOK_WORDS)
    if not is_settings or "hook" in places.event.command.lower().replace("hookgen", ""):
        return True
    adds_to = any(call.name == "jq" and "=" in "".join(call.args) for call in places.plan.calls)
    return '"hooks"' in old and not adds_to


def _lines_about_hooks(toml: str) -> list[str]:
    """Return the lines of Codex's config.toml that switch hooks on, or record trust in them."""
    found, table = [], ""
    for line in filter(None, map(str.strip, toml.splitlines())):
        table = line if line.startswith("[") else table
        if "hook" in table + line or line.startswith("trust_level"):
            found.append(line)
    return found


def _parsed(content: str, is_settings: bool) -> Json | None:
    """Parse a file as its reader does: hookgen forgives comments, and the client does not."""
    data = content.encode(errors="replace")
    try:
        value = json.loads(data) if is_settings else config.parse_layer(data, [])
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def _switches(settings: Json) -> set[str]:
    """Return the settings that turn hooks off. Gemini CLI has its own under `hooksConfig`."""
    found = {key for key in ("disableAllHooks", "allowManagedHooksOnly") if settings.get(key)}
    gemini = settings.get("hooksConfig")
    if isinstance(gemini, dict) and isinstance(gemini.get("disabled"), list):
        found.update(map(str, gemini["disabled"]))
    if isinstance(gemini, dict) and gemini.get("enabled") is False:
        found.add("hooksConfig")
    return found


def _handlers(settings: Json) -> set[str]:
    try:
        return {
            json.dumps([event, group.get("matcher"), handler], sort_keys=True)
            for event, groups in settings.get("hooks", {}).items()
            for group in groups
            for handler in group["hooks"]
        }
    except (AttributeError, KeyError, TypeError):
        return set()


def _loosens(before: Json, after: Json) -> bool:
    """Whether a change to hookgen's configuration does more than add protection."""
    for key in {*before, *after}.difference(_HARMLESS):
        old, new = before.get(key, {}), after.get(key, {})
        if old == new or (key == "disable" and _only_adds(new or [], old or [])):
            continue
        if not (key == "guard" and isinstance(old, dict) and isinstance(new, dict)):
            return True
        for name in {*old, *new}:
            has_grown = name in _PROTECTING and _only_adds(old.get(name, []), new.get(name))
            is_same = name in old and name in new and old[name] == new[name]
            if not (has_grown or is_same):
                return True
    return False


def _only_adds(old: object, new: object) -> bool:
    """Whether a list keeps all its items, and gains no pattern that makes an exception."""
    if not (isinstance(old, list) and isinstance(new, list)):
        return False
    gains_exception = any(str(item).startswith("!") for item in new if item not in old)
    return all(item in new for item in old) and not gains_exception
