"""What the command line needs to know of an agent, in order to write its hook settings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hookgen.agents.settings_file import SettingsFile

Json = dict[str, Any]
# Groups of handlers, by event.
HookGroups = dict[str, list[Json]]
# Why an agent will not run hooks whose settings are right, and the fix.
Obstacle = tuple[str, str]


@dataclass(frozen=True)
class Agent:
    name: str
    title: str
    # Its settings file in a project, and for all of a user's projects.
    project_file: str
    user_file: Callable[[], Path]
    # Files and folders that show that a repository is used with it.
    signs: tuple[str, ...]
    # The shell variable that holds the project's folder when a handler starts.
    root: str
    # Claude Code's handlers in this agent's terms.
    translated: Callable[[HookGroups], HookGroups]
    # Whether it loads a project's hooks when it starts in a folder inside the project.
    looks_upwards: bool = False
    takes_comments: bool = False
    # Whether it reads a file that begins with a byte-order mark, as UTF-16 does.
    takes_mark: bool = False
    # Why it would ignore the whole of a file that is valid JSON, or an empty string.
    fault: Callable[[SettingsFile], str] = lambda file: ""
    # The switch in a settings file, or in a file beside it, that turns that file's hooks off.
    off_switches: Callable[[Path, SettingsFile], Iterable[Obstacle]] = lambda path, file: ()
    # What in the user's own settings and trust keeps it from running a settings file's hooks.
    obstacles: Callable[[Path, SettingsFile], Iterable[Obstacle]] = lambda path, file: ()
    # What the user must do after its handlers have changed.
    after_change: str = ""


def group(matcher: str | None, handler: Json) -> Json:
    if matcher in (None, "", "*"):
        return {"hooks": [handler]}
    return {"matcher": matcher, "hooks": [handler]}


def handlers_in(hooks: HookGroups) -> list[Json]:
    return [handler for groups in hooks.values() for entry in groups for handler in entry["hooks"]]


def handlers_of(entry: object) -> list[Any]:
    handlers = entry.get("hooks") if isinstance(entry, dict) else None
    return handlers if isinstance(handlers, list) else []
