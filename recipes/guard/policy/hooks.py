"""Whether a change to a file switches hooks off, or weakens them."""

from __future__ import annotations

import json
import os

from recipes._runtime import config, state, text
from recipes._shell.arguments import UNKNOWN
from recipes.guard.effects.plan import Effect
from recipes.guard.policy.places import Places, holds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._runtime import Json

_FOLDERS = (".claude", "claudecode", "claude-code", ".codex", ".gemini", ".copilot")
_SETTINGS = (
    "settings.json", "settings.local.json", "managed-settings.json", "hooks.json", "config.json",
)  # fmt: skip
_CONFIGURATION = ("hookgen.json", "hookgen.local.json")
# The options of these recipes cannot let anything through.
_HARMLESS = (
    "$schema", "version", "format", "lint", "notify", "reinject", "context", "env", "custom",
)  # fmt: skip
_ONLY_ADD = ("protect", "protect_existing", "rules")
_HOOK_WORDS = ("hook", "pretooluse", "matcher", '"command"', '"args"')


def rule_for(effect: Effect, path: str, places: Places) -> str:
    names = effect.selection.names if effect.selection else []
    if "__pycache__" in path or (names and all("pyc" in name for name in names)):
        return ""
    return "hooks-off" if _switches_off(effect, path, places) else ""


def _switches_off(effect: Effect, path: str, places: Places) -> bool:
    if effect.kind == "permissions" and "+" in effect.mode:
        return False
    if places.event.folder and holds(os.path.realpath(places.event.folder), path):
        # A plugin's root may be the very repository that is being worked on.
        return not holds(os.path.realpath(places.event.folder), places.project)
    if holds(os.path.realpath(state.root()), path) and os.path.basename(path).startswith("python-"):
        return effect.kind == "write"  # It names the interpreter that the launcher starts.
    inside = _inside_agent_folder(path, places) or _inside_agent_folder(effect.path, places)
    if not inside:
        return False
    first = inside[0]
    if first == "config.toml":
        return effect.kind != "write" or _changes_toml(effect, path, places)
    if first == "hookgen" or first.lower() == "trustedfolders.json":
        return True
    if first in (".", "hooks", "plugins"):
        is_gone = not os.path.lexists(path) and "claude" not in path.lower()
        return (
            first == "hooks" if effect.kind == "write" else not (is_gone or _spares_hooks(effect))
        )
    if first not in _SETTINGS + _CONFIGURATION:
        return False
    return effect.kind != "write" or _weakens(effect, path, first in _SETTINGS, places)


def _spares_hooks(effect: Effect) -> bool:
    """A `find` for files that hooks are not made of."""
    names = effect.selection.names if effect.selection else []
    return bool(names) and not any(name.endswith(("json", "py", "sh", "*")) for name in names)


def _inside_agent_folder(path: str, places: Places) -> list[str]:
    """The parts of a path below the nearest folder that holds an agent's settings."""
    moved = [config.user_folder(), *map(os.environ.get, ("CODEX_HOME", "COPILOT_HOME"))]
    personal = {places.spelt(os.path.realpath(folder)) for folder in moved if folder}
    parts = places.spelt(os.path.normpath(path)).split("/")
    if parts[-1] == ".github" and os.path.isdir(os.path.join(path, "hooks")):
        return ["."]
    for at in reversed(range(len(parts))):
        name, above = parts[at].lower(), "".join(parts[at - 1 : at])
        if above == ".github" and name in ("hooks", "copilot"):
            return parts[at + (name == "copilot") :] or ["."]
        is_named = name in _FOLDERS and (name != "claude-code" or above == "etc")
        if is_named or "/".join(parts[: at + 1]) in personal:
            return parts[at + 1 :] or ["."]
    return []


def _weakens(effect: Effect, path: str, is_settings: bool, places: Places) -> bool:
    old = _text(path)
    new = _new_text(effect, old)
    if new is None:
        return _may_weaken(effect, old, is_settings, places)
    before, after = _object(old, is_settings) or {}, _object(new, is_settings)
    if after is None:
        # The client and hookgen both ignore a file that is not valid.
        return bool(before.get("hooks") if is_settings else before) or "disable" in new
    if not is_settings:
        return _loosens(before, after)
    return bool(_switches(after) - _switches(before) or _handlers(before) - _handlers(after))


def _switches(settings: Json) -> set[str]:
    """The settings that turn hooks off. Gemini CLI has its own under `hooksConfig`."""
    found = {key for key in ("disableAllHooks", "allowManagedHooksOnly") if settings.get(key)}
    gemini = settings.get("hooksConfig")
    if isinstance(gemini, dict):
        disabled = gemini.get("disabled")
        found |= set(map(str, disabled)) if isinstance(disabled, list) else set()
        found |= {"hooksConfig"} if gemini.get("enabled") is False else set()
    return found


def _changes_toml(effect: Effect, path: str, places: Places) -> bool:
    """Codex keeps a switch for hooks, and its trust in each of them, in its configuration."""
    old = _text(path)
    new = _new_text(effect, old)
    if new is None:
        return _may_weaken(effect, old, True, places) or ("hooks" in old and bool(effect.content))
    return _about_hooks(old) != _about_hooks(new)


def _about_hooks(toml: str) -> list[str]:
    found, table = [], ""
    for line in filter(None, map(str.strip, toml.splitlines())):
        table = line if line.startswith("[") else table
        found += [line] if "hook" in table + line or line.startswith("trust_level") else []
    return found


def _may_weaken(effect: Effect, old: str, is_settings: bool, places: Places) -> bool:
    """A change whose result cannot be worked out is judged by the words in it."""
    if effect.edit:
        words = " ".join(old + " " + new for old, new, _ in effect.edit.edits).lower()
        return any(word in words for word in (*_HOOK_WORDS, "disable", "guard"))
    line = places.event.command.lower()
    if not is_settings or "hook" in line.replace("hookgen", ""):
        return True
    adds_to = any(call.name == "jq" and "=" in "".join(call.args) for call in places.plan.calls)
    return '"hooks"' in old and not adds_to


def _new_text(effect: Effect, old: str) -> str | None:
    if effect.edit:
        return effect.edit.after(old)
    content = effect.content() if effect.content else UNKNOWN
    return None if UNKNOWN in content else content


def _loosens(before: Json, after: Json) -> bool:
    for key in {*before, *after}.difference(_HARMLESS):
        old, new = before.get(key, {}), after.get(key, {})
        if key == "disable":
            new = {} if isinstance(new, list) and all(name in old for name in new) else new
            old = {}
        elif key == "guard" and isinstance(old, dict) and isinstance(new, dict):
            grown = [name for name in _ONLY_ADD if _only_adds(old.get(name, []), new.get(name))]
            old = {name: value for name, value in old.items() if name not in grown}
            new = {name: value for name, value in new.items() if name not in grown}
        if old != new:
            return True
    return False


def _only_adds(old: object, new: object) -> bool:
    if not (isinstance(old, list) and isinstance(new, list)):
        return False
    return all(item in new for item in old) and not any(
        str(item).startswith("!") for item in new if item not in old
    )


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


def _text(path: str) -> str:
    try:
        return text.read(path).replace("\r\n", "\n")
    except OSError:
        return ""


def _object(content: str, is_settings: bool) -> Json | None:
    """Parse a file as its reader does: hookgen forgives comments, and the client does not."""
    data = content.encode(errors="replace")
    try:
        value = json.loads(data) if is_settings else config.parse_layer(data, [])
    except ValueError:
        return None
    return value if isinstance(value, dict) else None
