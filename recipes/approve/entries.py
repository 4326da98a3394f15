"""The user's list, without the entries that would approve anything at all."""

from __future__ import annotations

import os
import re

from recipes._runtime import Options
from recipes._runtime.agents.claude import SHELL_TOOLS
from recipes._shell import wrappers
from recipes.approve import lines

# Besides the wrappers, each of these runs whatever follows it.
_INTERPRETERS = ". source bun cmd deno lua node osascript perl php powershell pwsh python ruby ssh"
_RUNNERS = ("deno eval", "deno run", "docker exec", "docker run")
_ONLY_PRINTS = ("--version", "--help")
_EVERYTHING = "it would approve every command"


class Entries:
    """tools: names. commands: each entry's words. problems: why the others are refused."""

    def __init__(self, options: Options) -> None:
        self.tools: list[str] = []
        self.commands: list[list[str]] = []
        self.problems: list[str] = []
        for name in options["tools"]:
            if fault := _tool_fault(name):
                self.problems.append(f'approve.tools: "{name}" is refused, because {fault}.')
            else:
                self.tools.append(name)
        for entry in options["commands"]:
            # The client's own rules end a prefix this way, so people write it here too.
            text = entry.strip().removesuffix(":*").removesuffix(" *")
            commands = lines.plain_commands(text)
            if fault := _command_fault(text, commands):
                self.problems.append(f'approve.commands: "{entry}" is refused, because {fault}.')
            else:
                self.commands += commands


def _tool_fault(name: str) -> str:
    if name in SHELL_TOOLS:
        return _EVERYTHING
    if name == "AskUserQuestion":
        return "only the user can answer a question"
    return "" if re.fullmatch(r"[\w-]+", name) else "it is not the exact name of one tool"


def _command_fault(text: str, commands: list[list[str]]) -> str:
    if not text.strip("*.+^$ "):
        return _EVERYTHING
    if len(commands) != 1:
        return "it is not one command in plain words"
    return _EVERYTHING if _runs_anything(commands[0]) else ""


def _runs_anything(words: list[str]) -> bool:
    """Whether the entry stops before it says what is run, as `sudo`, `sh -c` and `uv run` do."""
    if words[-1] in _ONLY_PRINTS:
        return False
    names = [
        os.path.basename(word).rstrip("0123456789.") or word
        for word in words
        if not re.fullmatch(r"-.*|[\d.]*\d[smh]?|\w+=.*", word)
    ]
    rest = f" {' '.join(names)} "
    listed = wrappers.RUNNERS.items()
    for runner in (
        *_RUNNERS,
        *(f"{name} {verb}" for name, verbs in listed for verb in verbs.split()),
    ):
        rest = rest.replace(f" {runner} ", " ")
    return all(name in wrappers.PLAIN or name in _INTERPRETERS.split() for name in rest.split())
