"""One formatter, as one part of a project runs it."""

from __future__ import annotations

import os
import re

from recipes import _tools
from recipes._runtime import Options
from recipes.format import folders
from recipes.format.source import Source

# How firmly the project has chosen a formatter for a kind of file.
CHOSEN, LIKELY, USUAL = "chosen", "likely", "usual"


class Formatter:
    """`entry` is in the form of formatters.json. `program` is empty when it is not installed."""

    def __init__(self, name: str, entry: Options, basis: str, folder: str, source: Source) -> None:
        self.name = name
        self.entry = entry
        self.basis = basis
        self.folder = folder
        self.cwd = source.chain[0] if entry.get("cwd") == "file" else folder
        self.search_path = _tools.search_path(source.chain[0], source.project)
        self.program = self._program(source)
        self.flags = [
            flag.format(*sign.captured)
            for rule in entry.get("flags", [])
            if (sign := folders.nearest(source.chain, rule["signs"]))
            for flag in rule["add"]
        ]
        waits = entry.get("at_stop", False)
        self.at_stop = bool(
            folders.nearest(source.chain, waits) if isinstance(waits, dict) else waits
        )
        self.in_place = bool(entry.get("in_place"))
        # The command line that turns stdin into stdout, where the tool has one.
        self.filter: list[str] = entry.get("filter", []) if self.in_place else entry["command"]
        self.takes_many = self.in_place and not any("{file}" in word for word in entry["command"])

    def argv(self, template: list[str], files: list[str]) -> list[str]:
        """Paths are absolute or start with a dot, so that none can be taken for an option."""
        words = list(self.program)
        for word in template[1:]:
            if word == "{files}":
                words += files
            elif word == "{relative}":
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
            if folders.nearest(source.chain, one["signs"])
        )
        name, *rest = [wrapper] if wrapper else next(launchers, self.entry["command"][:1])
        start = self.cwd if os.path.dirname(name) else source.chain[0]
        path = _tools.find(name, start, source.project)
        return [path, *rest] if path else []


def _wrapper(wrapper: Options, chain: list[str]) -> str:
    """A build tool's wrapper script, but only once it has no need to download the tool."""
    sign = folders.nearest(chain, {wrapper["settings"]: r"^distributionUrl.*/(.+?)(?:-bin)?\.zip"})
    if not sign:
        return ""
    cached = os.path.join(os.path.expanduser(wrapper["cache"]), sign.captured[0])
    present = os.path.isdir(cached) or os.path.isdir(f"{cached}-bin")
    return os.path.join(sign.folder, wrapper["program"]) if present else ""
