"""The handlers that an installation needs, in Claude Code's terms: hooks.json, plus own recipes."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from hookgen.agents import launcher
from hookgen.agents.agent import Json, Wiring, group
from hookgen.bundle.catalogue import Recipe
from recipes._health import manifests
from recipes._runtime.agents.claude import exact_names


def wanted(
    hooks_file: Json, folder: Path, own: Sequence[Recipe], spelled: Callable[[Path], str]
) -> Wiring:
    """`spelled` says how a handler names a path."""
    wiring: Wiring = copy.deepcopy(hooks_file.get("hooks", {}))
    for recipe in own:
        for entry in recipe.manifest.get("events", []):
            _add_own(wiring, entry, spelled(recipe.folder), recipe.name)
        for entry in recipe.manifest.get("handlers", []):
            handler = {**entry["handler"], "statusMessage": launcher.STATUS_MARK + recipe.name}
            wiring.setdefault(entry["event"], []).append(group(entry.get("matcher"), handler))
    digest = manifests.digest([str(recipe.folder) for recipe in own])
    for event, groups in wiring.items():
        for handler in (entry["hooks"][0] for entry in groups):
            if launch := launcher.parse(handler):
                checked = digest if event == "SessionStart" else ""
                launch = replace(launch, folder=spelled(folder), manifests=checked, prelude="")
                handler.update(launch.fields())
    return wiring


def alternatives(matcher: str) -> list[str]:
    """A matcher in parts that keep their meaning when joined to others by `|`."""
    return exact_names(matcher) or [matcher]


def _add_own(wiring: Wiring, entry: Json, folder: str, name: str) -> None:
    """Put one of the project's recipes into the event's one process, which is its first group."""
    event, matcher = entry["event"], entry.get("matcher") or "*"
    launches = {at: launch for at, _, _, launch in launcher.shared(wiring)}
    groups = wiring.setdefault(event, [])
    if event not in launches:
        # Every installation has a SessionStart handler, whose launcher serves any event.
        launches[event] = replace(launches["SessionStart"], event=event, own=())
        handler = {"type": "command", **launches[event].fields(), "timeout": 0}
        handler["statusMessage"] = launcher.STATUS_MARK + entry.get("statusMessage", name)
        groups.insert(0, group("|".join(alternatives(matcher)), handler))
    launch, handler = launches[event], groups[0]["hooks"][0]
    handler.update(replace(launch, own=(*launch.own, (folder, matcher))).fields())
    handler["timeout"] = max(handler["timeout"], entry.get("timeout", 10))
    names = [*groups[0].get("matcher", "*").split("|"), *alternatives(matcher)]
    groups[0] = group("*" if "*" in names else "|".join(dict.fromkeys(names)), handler)
