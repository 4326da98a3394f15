"""Codex, which runs a hook only after the user has trusted that very handler."""

import os
from dataclasses import replace
from pathlib import Path

from hookgen.agents import launcher
from hookgen.agents.agent import Agent, Wiring, group
from hookgen.agents.settings_file import SettingsFile
from recipes._runtime.agents.codex import EVENTS

_DEFAULT_SECONDS = 600
# Codex starts hooks in the user's own shell, and zsh has no `command .` in its native mode.
_ANY_SHELL = "emulate sh 2>/dev/null; "
# It names no project folder, so the handler looks upwards from where the conversation began.
_FIND_TOP = (
    'top=$PWD; until [ -z "$top" ] || [ -f "$top/.codex/hooks.json" ]; do top=${top%/*}; done; '
)
_ROOT = "${top}"


def _translated(wiring: Wiring) -> Wiring:
    """With no matcher and no timeout of its own, a handler stays trusted through an update."""
    result: Wiring = {}
    for event, _, handler, launch in launcher.shared(wiring):
        if event in EVENTS:
            prelude = _ANY_SHELL + _FIND_TOP * launch.folder.startswith(_ROOT)
            launch = replace(launch, agent="codex", prelude=prelude)
            entry = {"type": "command", **launch.fields()}
            if handler["timeout"] > _DEFAULT_SECONDS:
                entry["timeout"] = handler["timeout"]
            if launch.strict:
                entry["onFailure"] = "block"
            result.setdefault(EVENTS[event], []).append(group(None, entry))
    return result


def _fault(file: SettingsFile) -> str:
    extra = sorted(file.value.keys() - {"hooks", "description"})
    return (
        f'"{extra[0]}" is not allowed at the top, only "hooks" and "description"' if extra else ""
    )


def home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex").absolute()


AGENT = Agent(
    name="codex",
    title="Codex",
    project_file=".codex/hooks.json",
    user_file=lambda: home() / "hooks.json",
    signs=(".codex",),
    root=_ROOT,
    translated=_translated,
    looks_upwards=True,
    fault=_fault,
    after_change="Codex skips a new or changed hook until each user trusts it. "
    "Start codex here, and review the hooks in /hooks.",
)
