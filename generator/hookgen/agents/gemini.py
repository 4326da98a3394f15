"""Gemini CLI, which has its own names for events and tools, and counts in milliseconds."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hookgen.agents import events, launcher, settings, settings_file
from hookgen.agents.agent import Agent, HookGroups, Json, Obstacle, group
from hookgen.agents.settings_file import SettingsFile
from recipes._runtime.agents.claude import exact_names
from recipes._runtime.agents.gemini import EVENTS, TITLE, TOOLS

_NAME = "hookgen"
_SWITCHED_OFF = f"{TITLE}'s settings switch the hooks off."


def _translated(hooks: HookGroups) -> HookGroups:
    result: HookGroups = {}
    for event, matcher, handler, launch in launcher.shared(hooks):
        if event in EVENTS:
            entry = {
                "name": _NAME,
                "type": "command",
                **replace(launch, agent="gemini").fields(),
                "timeout": round(handler["timeout"] * 1000),
            }
            result[EVENTS[event]] = [group(_matcher(event, matcher), entry)]
    return result


def _matcher(event: str, matcher: str) -> str | None:
    """Translate a list of tool names. Drop any other matcher: the hooks apply it themselves."""
    names = exact_names(matcher) if events.EVENTS[event].matches == "tool" else None
    return "|".join(theirs for theirs, ours in TOOLS.items() if ours in (names or ()))


def _off_switches(path: Path, file: SettingsFile) -> Iterator[Obstacle]:
    if _turns_off(file.value.get("hooksConfig", {}), file):
        yield _SWITCHED_OFF, f"Change hooksConfig in {path}."


def _turns_off(switches: Json, file: SettingsFile) -> bool:
    """Return True if a `hooksConfig` turns off all the hooks in `file`, or hookgen's there."""
    names_ours = _NAME in switches.get("disabled", ()) and bool(settings.ours(file.value))
    return names_ours or not switches.get("enabled", True)


def _obstacles(path: Path, file: SettingsFile) -> Iterator[Obstacle]:
    users_path = _home() / "settings.json"
    users = settings_file.read(users_path, comments=True).value
    switches = users.get("hooksConfig", {})
    # A project's `enabled` overrides the user's, but the two `disabled` lists add up.
    if "enabled" in file.value.get("hooksConfig", {}):
        switches = {**switches, "enabled": True}
    if path != users_path and _turns_off(switches, file):
        yield _SWITCHED_OFF, f"Change hooksConfig in {users_path}."
    asks = users.get("security", {}).get("folderTrust", {}).get("enabled", True)
    if _home().is_dir() and asks and path.parent != _home() and not _is_trusted(path.parents[1]):
        problem = f"{TITLE} does not trust this folder, so it runs none of its hooks."
        yield problem, "Start gemini here, and trust the folder."


def _is_trusted(folder: Path) -> bool:
    """The rule for the nearest folder decides."""
    file = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or _home() / "trustedFolders.json"
    rules = {
        Path(name).parent if level == "TRUST_PARENT" else Path(name): level != "DO_NOT_TRUST"
        for name, level in settings_file.read(Path(file), comments=True).value.items()
    }
    return next((rules[parent] for parent in (folder, *folder.parents) if parent in rules), False)


def _home() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()).absolute() / ".gemini"


AGENT = Agent(
    name="gemini",
    title=TITLE,
    project_file=".gemini/settings.json",
    user_file=lambda: _home() / "settings.json",
    signs=(".gemini", "GEMINI.md"),
    root="${GEMINI_PROJECT_DIR}",
    translated=_translated,
    takes_comments=True,
    off_switches=_off_switches,
    obstacles=_obstacles,
)
