"""A formatter or a linter, as one part of a project runs it."""

from __future__ import annotations

import os
import re

from recipes import _tools
from recipes._runtime import Json
from recipes._tools import signs
from recipes._tools.source import Source


class Tool:
    """entry: as in formatters.json and linters.json. folder: where the project shows the tool.

    program: the words that start it. It is empty when the tool is not installed.
    """

    # For messages: the recipe, what it calls such a tool, and what it does to a file.
    recipe = role = deed = ""
    # Nothing in the project shows the tool: it is only its language's usual one.
    is_optional = False

    def __init__(self, name: str, entry: Json, folder: str, source: Source) -> None:
        self.name = name
        self.entry = entry
        self.folder = folder
        self.cwd = source.chain[0] if entry.get("cwd") == "file" else folder
        found = _tools.environment(source.chain[0], source.project)
        self.env = {**_tools.OFFLINE, "NO_COLOR": "1", **found, **entry.get("env", {})}
        self.program = self._program(source)
        self.flags = [
            flag.format(*sign.captured)
            for rule in entry.get("flags", [])
            if (sign := signs.nearest(source.chain, rule["signs"]))
            for flag in rule["add"]
        ]

    @property
    def remedy(self) -> str:
        if "install" in self.entry:
            return f"To install it: {self.entry['install']}"
        return f"Install it, or change {self.recipe}.{self.role}s in .claude/hookgen.json."

    def argv(self, template: list[str], files: list[str]) -> list[str]:
        """Paths are absolute or start with a dot, so that none can be taken for an option."""
        words = list(self.program)
        for word in template[1:]:
            if word == "{files}":
                # Some tools take all that follows a file for a file.
                return words + self.flags + files
            if word == "{relative}":
                words += [os.path.join(".", os.path.relpath(file, self.cwd)) for file in files]
            elif "{patterns}" in word:
                regexes = (re.escape(file).replace(",", ".") for file in files)
                words.append(word.replace("{patterns}", ",".join(regexes)))
            else:
                words.append(word.replace("{file}", files[0]))
        return words + self.flags

    def _program(self, source: Source) -> list[str]:
        wrapper = _wrapper(self.entry["wrapper"], source.chain) if "wrapper" in self.entry else ""
        launchers = (
            one["program"]
            for one in self.entry.get("through", [])
            if signs.nearest(source.chain, one["signs"])
        )
        name, *rest = [wrapper] if wrapper else next(launchers, self.entry["command"][:1])
        start = self.cwd if os.path.dirname(name) else source.chain[0]
        path = _tools.find(name, start, source.project)
        return [path, *rest] if path else []


def _wrapper(wrapper: Json, chain: list[str]) -> str:
    """A build tool's wrapper script, but only once it has no need to download the tool."""
    sign = signs.nearest(chain, {wrapper["settings"]: r"^distributionUrl.*/(.+?)(?:-bin)?\.zip"})
    if not sign:
        return ""
    cached = os.path.join(os.path.expanduser(wrapper["cache"]), sign.captured[0])
    present = os.path.isdir(cached) or os.path.isdir(f"{cached}-bin")
    return os.path.join(sign.folder, wrapper["program"]) if present else ""
