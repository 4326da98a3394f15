"""One hook event, checked at the edge so that recipes can trust it."""

from __future__ import annotations

import os
import time

from recipes._runtime import worktree
from recipes._runtime.decision import Decision

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Options = dict[str, Any]
else:
    Options = dict

SHELL_TOOLS = ("Bash", "Monitor", "PowerShell")
_FIELDS = {
    "cwd": str,
    "session_id": str,
    "prompt_id": str,
    "prompt": str,
    "message": str,
    "tool_name": str,
    "tool_input": dict,
    "stop_hook_active": bool,
}
_PATH_FIELDS = ("file_path", "notebook_path")


class BadInput(Exception):
    """Something the user can mend. The text, which names the file and the cause, goes to them."""


class Event:
    """What the client sent, and where it happened.

    name, payload: the event's name and its whole JSON input.
    session, cwd, tool, tool_input: those fields of the payload, empty where it has none.
    folder: the installation that is running (`.claude/hookgen`, or a plugin's root).
    project: the project's top folder, in the worktree that Claude is working in.
    config: the merged configuration, for a recipe that needs another's options.
    so_far: the merged answer of the recipes that ran before this one.
    started: `time.monotonic()` when the hook began, to budget against its timeout.
    """

    def __init__(self, name: str, payload: Any, folder: str = "") -> None:
        _check(name, payload)
        self.started = time.monotonic()
        self.name = name
        self.payload: dict[str, Any] = payload
        self.folder = folder
        self.session: str = payload.get("session_id") or ""
        self.tool: str = payload.get("tool_name") or ""
        self.tool_input: dict[str, Any] = payload.get("tool_input") or {}
        started_in = os.environ.get("CLAUDE_PROJECT_DIR", "")
        self.cwd: str = payload.get("cwd") or started_in or os.getcwd()
        self.project = worktree.project(self.cwd, started_in or self.cwd)
        self.config: dict[str, Any] = {}
        self.so_far = Decision()

    @property
    def command(self) -> str:
        """The command line of a shell tool, or an empty string."""
        return str(self.tool_input.get("command") or "") if self.tool in SHELL_TOOLS else ""

    @property
    def file(self) -> str:
        """The absolute path that a file tool works on, or an empty string."""
        for field in _PATH_FIELDS:
            path = self.tool_input.get(field)
            if path and isinstance(path, str):
                return os.path.join(self.cwd, os.path.expanduser(path))
        return ""

    def is_on(self, recipe: str) -> bool:
        """Whether this installation has the recipe and the configuration leaves it on."""
        installed = self.config.get("recipes", ())
        return recipe in installed and recipe not in self.config.get("disable", ())


def _check(name: str, payload: Any) -> None:
    if not isinstance(payload, dict):
        raise BadInput("the input is not a JSON object")
    for field, kind in _FIELDS.items():
        if payload.get(field) is not None and not isinstance(payload[field], kind):
            raise BadInput(f"the input's {field} has the wrong type")
    if "\0" in (payload.get("cwd") or ""):
        raise BadInput("the input's cwd is not a path")
    if name != "PreToolUse":
        return
    tool, tool_input = payload.get("tool_name"), payload.get("tool_input")
    if not tool or tool_input is None:
        raise BadInput("the input has no tool_name or no tool_input")
    needed: tuple[str, ...] = ()
    if tool in ("Bash", "PowerShell") or (tool == "Monitor" and "command" in tool_input):
        needed = ("command",)
    elif tool in ("Read", "Edit", "Write", "NotebookEdit"):
        needed = _PATH_FIELDS
    if needed and not any(isinstance(tool_input.get(field), str) for field in needed):
        raise BadInput(f"the input has no {needed[0]} in its tool_input")
