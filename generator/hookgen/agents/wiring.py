"""The handlers that an installation needs in the settings: hooks.json, plus its own recipes."""

import copy
from pathlib import Path
from typing import Any

from hookgen import documents
from hookgen.install import own
from hookgen.install.installation import Installation, at

Json = dict[str, Any]
Wiring = dict[str, list[Json]]
ENTRY_MODULE = "recipes._runtime.main"
_MARK = "hookgen: "


def is_ours(handler: object) -> bool:
    if not isinstance(handler, dict):
        return False
    arguments = handler.get("args")
    if isinstance(arguments, list):
        return any(f"from {ENTRY_MODULE} import" in str(word) for word in arguments)
    return str(handler.get("statusMessage", "")).startswith(_MARK)


def wanted(installation: Installation, hooks_file: Json | None = None) -> Wiring:
    """Groups of handlers by event. `hooks_file` stands in for the hooks.json on disk."""
    hooks_file = hooks_file or documents.read_json(installation.folder / "hooks" / "hooks.json")
    wiring: Wiring = copy.deepcopy(hooks_file.get("hooks", {}))
    # Where both are installed, the project's handlers start the project's recipes.
    if installation.scope != "local" or not at("project", installation.root).exists():
        for recipe in own.recipes(installation):
            folder = _spelled(installation, recipe.folder)
            for entry in recipe.manifest.get("events", []):
                _add_own(wiring, entry, folder)
            for entry in recipe.manifest.get("handlers", []):
                handler = {**entry["handler"], "statusMessage": _MARK + recipe.name}
                wiring.setdefault(entry["event"], []).append(_group(entry.get("matcher"), handler))
    folder = _spelled(installation, installation.folder)
    for handler in (h for groups in wiring.values() for g in groups for h in g["hooks"]):
        if "args" in handler:
            handler["args"] = [
                folder if a == "${CLAUDE_PLUGIN_ROOT}" else a for a in handler["args"]
            ]
    return wiring


def wired(settings: Json) -> Wiring:
    """Our handlers in a settings file, each in a group of its own."""
    found: Wiring = {}
    hooks = settings.get("hooks")
    for event, groups in hooks.items() if isinstance(hooks, dict) else ():
        for group in groups if isinstance(groups, list) else ():
            for handler in filter(is_ours, handlers_of(group)):
                found.setdefault(event, []).append(_group(group.get("matcher"), handler))
    return found


def handlers_of(group: object) -> list[Any]:
    handlers = group.get("hooks") if isinstance(group, dict) else None
    return handlers if isinstance(handlers, list) else []


def _group(matcher: str | None, handler: Json) -> Json:
    return {**({} if matcher in (None, "", "*") else {"matcher": matcher}), "hooks": [handler]}


def _spelled(installation: Installation, path: Path) -> str:
    """Only a committed file can rely on the project's folder: see docs/updating.md."""
    if installation.scope == "project":
        return "${CLAUDE_PROJECT_DIR}/" + path.relative_to(installation.root).as_posix()
    return str(path)


def _add_own(wiring: Wiring, entry: Json, folder: str) -> None:
    """Put one of the project's recipes into the event's one process."""
    event, matcher = entry["event"], entry.get("matcher") or "*"
    groups = wiring.setdefault(event, [])
    if not groups or not _is_shared(groups[0]["hooks"][0]):
        # Every installation has a SessionStart handler, whose launcher serves any event.
        model = wiring["SessionStart"][0]["hooks"][0]
        launcher = model["args"][: model["args"].index("SessionStart")]
        handler = {**model, "args": [*launcher, event], "timeout": 0}
        groups.insert(0, _group(matcher, handler))
    handler = groups[0]["hooks"][0]
    handler["args"] += ["--own", folder, matcher]
    handler["timeout"] = max(handler["timeout"], entry.get("timeout", 10))
    names = [*groups[0].get("matcher", "*").split("|"), *own.alternatives(matcher)]
    groups[0] = _group("*" if "*" in names else "|".join(dict.fromkeys(names)), handler)


def _is_shared(handler: Json) -> bool:
    return "args" in handler and "--only" not in handler["args"]
