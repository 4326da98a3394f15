"""A formatter or a linter, as one part of a project runs it."""

from __future__ import annotations

import os
import re

from recipes import _tools
from recipes._runtime import patterns
from recipes._tools.source import Source
from recipes._tools.tables import Entry, Wrapper


class Tool:
    """folder: where the project shows the tool.

    program: the words that start it. It is empty when the tool is not installed.
    """

    # For messages: the recipe, what it calls such a tool, and what that does to a file.
    recipe = role = deed = ""
    # How many times the timeout a run may take.
    patience = 1

    def __init__(self, entry: Entry, folder: str, source: Source) -> None:
        self.name = entry.name
        self.entry = entry
        self.folder = folder
        self.cwd = source.chain[0] if entry.runs_in_files_folder else folder
        search_path = _tools.environment(source.chain[0], source.project)
        self.env = {**_tools.OFFLINE, "NO_COLOR": "1", **search_path, **entry.env}
        self.program = self._find_program(source)
        self.flags = []
        for flag, signs in entry.flags.items():
            if sign := source.find(signs):
                self.flags.append(flag.format(*sign.captured))

    @property
    def remedy(self) -> str:
        if self.entry.install:
            return f"To install it: {self.entry.install}"
        return f"Install it, or change {self.recipe}.{self.role}s in .claude/hookgen.json."

    def is_set_up_by(self, source: Source) -> bool:
        folder, name = os.path.split(source.path)
        return folder == self.folder and patterns.matches(list(self.entry.signs), name)

    def argv(self, files: list[str], cwd: str) -> list[str]:
        """Paths are absolute or start with a dot, so that none can be taken for an option."""
        words = list(self.program)
        for word in self.entry.command[1:]:
            if word == "{files}":
                # Some tools take all that follows a file for a file.
                return words + self.flags + files
            if word == "{relative}":
                words += [os.path.join(".", os.path.relpath(file, cwd)) for file in files]
            elif "{patterns}" in word:
                regexes = (re.escape(file).replace(",", ".") for file in files)
                words.append(word.replace("{patterns}", ",".join(regexes)))
            else:
                words.append(word.replace("{file}", files[0]))
        return words + self.flags

    def _find_program(self, source: Source) -> list[str]:
        name, *rest = self._launcher(source)
        start = self.cwd if os.path.dirname(name) else source.chain[0]
        path = _tools.find(name, start, source.project)
        return [path, *rest] if path else []

    def _launcher(self, source: Source) -> list[str]:
        if self.entry.wrapper and (script := _wrapper_script(self.entry.wrapper, source)):
            return [script]
        for launcher, signs in self.entry.through.items():
            if source.find(signs):
                return launcher.split()
        return self.entry.command[:1]


def _wrapper_script(wrapper: Wrapper, source: Source) -> str:
    """Return a build tool's wrapper script, but only once it has no need to download the tool."""
    sign = source.find({wrapper.settings: r"^distributionUrl.*/(.+?)(?:-bin)?\.zip"})
    if not sign:
        return ""
    cached = os.path.join(os.path.expanduser(wrapper.cache), sign.captured[0])
    present = os.path.isdir(cached) or os.path.isdir(f"{cached}-bin")
    return os.path.join(sign.folder, wrapper.program) if present else ""
