"""The interface that recipes are written against. docs/writing-a-recipe.md describes it."""

from __future__ import annotations

import os
import time

from recipes._runtime import agents, worktree
from recipes._runtime.agents import claude
from recipes._runtime.config import Config
from recipes._runtime.terms import BadInput, Decision, Facts, File, Json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    Shared = TypeVar("Shared")

__all__ = ["BadInput", "Decision", "Event", "File", "Json", "Options"]

# A recipe's options.
Options = Json


class Event(Facts):
    """What the agent sent, and where it happened. It is built from a payload of Claude Code's.

    name, payload, tool, tool_input: the event and its input, in Claude Code's terms.
    folder: the installation that is running (`.claude/hookgen`, or a plugin's root).
    started_in: the folder that the agent was started in.
    project: the project's top folder, in the worktree that Claude is working in.
    config: the merged configuration, for a recipe that needs another's options.
    so_far: the merged answer of the recipes that ran before this one.
    started: `time.monotonic()` when the hook began, to budget against its timeout.
    """

    def __init__(self, name: str, payload: Any, folder: str = "", agent: str = "claude") -> None:
        self.started = time.monotonic()
        self.name = claude.SEEN_AS.get(name, name)
        self.agent, self.agent_title = agent, agents.module(agent).TITLE
        self.payload: Json = payload
        self.folder = folder
        self.tool, tool_input = claude.decode(self.name, payload, self)
        started_in = claude.started_in()
        self.cwd = self.cwd or started_in or os.getcwd()
        self.started_in = started_in or self.cwd
        self.project = worktree.project(self.cwd, self.started_in)
        self.tool_input = tool_input
        if name in ("PostToolUse", "PostToolUseFailure"):
            agents.module(agent).decode_result(name, payload, self)
        self.config = Config({})
        self.so_far = Decision()
        self._is_compound = False
        self._shared: dict[object, Any] = {}

    def shared(self, make: Callable[[Event], Shared]) -> Shared:
        """Return `make(self)`, which is called once however many recipes ask in this event."""
        if make not in self._shared:
            self._shared[make] = make(self)
        found: Shared = self._shared[make]
        return found

    def touch(self, files: list[File]) -> None:
        """Make this a call on all these files, such as a patch, which no payload can express."""
        self.files, self._is_compound = files, True

    def in_claudes_terms(self) -> list[Event]:
        """The event itself or, for a call on several files, one event for each change."""
        if not self._is_compound:
            return [self]
        parts = []
        for tool, given in (call for file in self.files for call in claude.calls(file)):
            payload = {**self.payload, "tool_name": tool, "tool_input": given}
            part = Event(self.name, payload, self.folder, self.agent)
            part.config, part.so_far, part.started = self.config, self.so_far, self.started
            parts.append(part)
        return parts

    @property
    def tool_input(self) -> Json:
        return self._tool_input

    @tool_input.setter
    def tool_input(self, value: Json) -> None:
        self._tool_input = value
        claude.decode_call(self.tool, value, self.payload, self)

    @property
    def file(self) -> str:
        """The absolute path that a file tool works on, or an empty string."""
        return next((file.path for file in self.files if file.action != "search"), "")

    @property
    def commands(self) -> list[list[str]]:
        """For own recipes: each program that a shell call starts, with its arguments."""
        from recipes._shell import calls

        return calls.argument_lists(self.command, self.cwd, self.shell)

    def with_command(self, line: str) -> Json:
        """The `updated_input` that makes a shell tool run another command line."""
        return claude.with_command(self.tool_input, line)

    def is_on(self, recipe: str) -> bool:
        """Whether this installation has the recipe and the configuration leaves it on."""
        return recipe in self.config.installed and recipe not in self.config.disabled
