"""Chooses the formatter or the linter that a project uses for a file, and builds its command."""

from __future__ import annotations

import os
import re
from itertools import product

from recipes import _tools
from recipes._languages import KnownTool
from recipes._languages.signs import ProjectFiles, Sign
from recipes._runtime import patterns
from recipes._tools.source import Source

_WRAPPER_DOWNLOAD = r"^distributionUrl.*/(.+?)(?:-bin)?\.zip"
_EDITORCONFIG_LINE_ENDS = {".editorconfig": r"^\[\*\](?:\n(?!\[).*)*\nend_of_line"}


class Tool:
    """A formatter or a linter, ready to run on one project's files.

    folder: the folder that holds the tool's settings, or another sign of it.
    program: the words that start it. It is empty when the tool is not installed.
    is_certain: the project has settings for it or runs it, and the file is of its main type.
    """

    def __init__(
        self, entry: KnownTool, folder: str, source: Source, is_certain: bool = True
    ) -> None:
        self.name = entry.name
        self.entry = entry
        self.folder = folder
        self.is_certain = is_certain
        self.at_stop = entry.at_stop or bool(source.find(entry.at_stop_if))
        self.takes_many = entry.input != "stdin" and "{file}" not in " ".join(entry.command)
        self.cwd = source.chain[0] if entry.runs_in_files_folder else folder
        search_path = _tools.environment(source.chain[0], source.project)
        self.env = {**_tools.OFFLINE, "NO_COLOR": "1", **search_path, **entry.env}
        name, *arguments = _launcher(entry, source)
        start = self.cwd if os.path.dirname(name) else source.chain[0]
        path = _tools.find(name, start, source.project)
        self.program = [path, *arguments] if path else []
        self.flags = []
        for flag, signs in entry.flags.items():
            if sign := source.find(signs):
                self.flags.append(flag.format(*sign.captured))

    def is_set_up_by(self, source: Source) -> bool:
        """Return True if `source` is one of this tool's settings files."""
        folder, name = os.path.split(source.path)
        return folder == self.folder and patterns.matches(list(self.entry.signs), name)

    def argv(self, files: list[str], cwd: str) -> list[str]:
        """Return the command. Paths are absolute or start with a dot, so none looks like a flag."""
        words = list(self.program)
        for word in self.entry.command[1:]:
            if word == "{files}":
                # Flags go first: some tools read every word after the first file as another file.
                return words + self.flags + files
            if word == "{relative}":
                words += [os.path.join(".", os.path.relpath(file, cwd)) for file in files]
            elif "{patterns}" in word:
                regexes = (re.escape(file).replace(",", ".") for file in files)
                words.append(word.replace("{patterns}", ",".join(regexes)))
            else:
                words.append(word.replace("{file}", files[0]))
        return words + self.flags


def choose(
    source: Source, commands: dict[str, list[str]], table: dict[str, KnownTool]
) -> Tool | None:
    """Return the configured command, or else the project's own tool, if hookgen can run it."""
    if pattern := patterns.selecting(list(commands), source.name):
        return configured(commands[pattern], source)
    found = detected(table, source.files, source.chain)
    if not found:
        return None
    entry, sign, is_hint = found
    if not entry.command or source.find(entry.unless):
        return None
    rivals = [table[name] for name in entry.rivals if name in table]
    has_rival = any(source.files.find(rival.signs, sign.folder) for rival in rivals)
    is_certain = not (is_hint or has_rival or entry.also_takes(source.path))
    return Tool(entry, sign.folder, source, is_certain)


def detected(
    table: dict[str, KnownTool], files: ProjectFiles, chain: list[str]
) -> tuple[KnownTool, Sign, bool] | None:
    """Return the tool with a sign in the nearest folder, the sign, and whether it is only a hint.

    In one folder a sign beats a hint, and then the table's order decides.
    """
    for depth, folder in enumerate(chain):
        for is_hint, entry in product((False, True), table.values()):
            nearest = files.find(entry.hints if is_hint else entry.signs, folder)
            if not nearest:
                continue
            for name in (*entry.yields_to, entry.name):
                if sign := files.find(table[name].signs, *chain[depth:]):
                    return table[name], sign, False
            return entry, nearest, True
    return None


def configured(command: list[str], source: Source) -> Tool:
    """Return the tool for a command from the user's configuration."""
    if not any("{file}" in word for word in command[1:]):
        command = [*command, "{file}"]
    # The copy goes beside the file: `uv run` or `docker` sees a temporary tree as a new project.
    row = {"command": command, "input": "beside", "line_ends": _EDITORCONFIG_LINE_ENDS, "hook": ""}
    return Tool(KnownTool(command[0], row), source.project, source)


def _launcher(entry: KnownTool, source: Source) -> list[str]:
    """Return the words that start the tool, such as `./gradlew` or `bundle exec rubocop`."""
    wrapper = entry.wrapper
    if wrapper and (sign := source.find({wrapper.settings: _WRAPPER_DOWNLOAD})):
        # A wrapper script would download the build tool if its cache lacked it.
        cached = os.path.join(os.path.expanduser(wrapper.cache), sign.captured[0])
        if os.path.isdir(cached) or os.path.isdir(f"{cached}-bin"):
            return [os.path.join(sign.folder, wrapper.program)]
    for launcher, signs in entry.through.items():
        if source.find(signs):
            return launcher.split()
    return entry.command[:1]
