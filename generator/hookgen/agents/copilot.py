"""Copilot CLI, which needs no settings of its own: it reads Claude Code's settings and plugins."""

import os
from collections.abc import Iterator
from pathlib import Path

from hookgen.agents import launcher, settings_file
from hookgen.agents.agent import HookGroups, Json, Obstacle, handlers_in
from hookgen.agents.settings_file import SettingsFile
from recipes._runtime.agents.copilot import TITLE

NAME = "copilot"


def is_used(root: Path) -> bool:
    """Return True if this user, or the repository's team, uses Copilot CLI."""
    signs = (_home(), root / ".github" / "copilot-instructions.md", root / ".github" / "hooks")
    return any(sign.exists() for sign in signs)


def obstacles(root: Path) -> Iterator[Obstacle]:
    config = settings_file.read(_home() / "config.json", comments=True)
    trusted = config.value.get("trustedFolders", ())
    if config.exact and not any(root.is_relative_to(folder) for folder in trusted):
        problem = f"{TITLE} does not trust this folder, so `copilot -p` runs none of its hooks."
        yield problem, "Start copilot here, and trust the folder for later conversations too."


def rejections(hooks: HookGroups, file: SettingsFile | None = None) -> list[Obstacle]:
    """Return each reason why Copilot CLI would ignore the whole file that holds `hooks`."""
    causes = {}
    for handler in handlers_in(hooks):
        if cause := _unsupported(handler):
            recipe = str(handler.get("statusMessage")).removeprefix(launcher.STATUS_MARK)
            causes[f"{recipe} has {cause}"] = f"run: hookgen remove {recipe}"
    if hooks and file and file.has_mark:
        causes["the settings begin with a byte-order mark"] = "save them as UTF-8 without one."
    problem = f"{TITLE} runs none of these hooks, not even the guard, since"
    return [
        (f"{problem} {cause}.", f"If your team uses it, {fix}") for cause, fix in causes.items()
    ]


def _unsupported(handler: Json) -> str:
    kind = handler.get("type")
    if kind == "http":
        return "" if str(handler.get("url")).startswith("https://") else "an http:// address"
    return "" if kind == "command" else f"a handler of type {kind}"


def _home() -> Path:
    return Path(os.environ.get("COPILOT_HOME") or Path.home() / ".copilot")
