"""Works out which of a table's tools a project uses for a file."""

from __future__ import annotations

import os
import re

from recipes._runtime import patterns
from recipes._tools.source import Source
from recipes._tools.tables import LANGUAGES, Entry


def configured(command: list[str]) -> Entry:
    """Return an entry for a command from the configuration.

    It gets its copy beside the real file: `uv run` or `docker` would take a likeness of the tree
    for another project.
    """
    if not any("{file}" in word for word in command[1:]):
        command = [*command, "{file}"]
    line_ends = {".editorconfig": r"^\[\*\](?:\n(?!\[).*)*\nend_of_line"}
    return Entry(command[0], {"command": command, "input": "beside", "line_ends": line_ends})


def language(source: Source) -> str:
    name = os.path.basename(source.path)
    first_line = "" if "." in name else source.reader.text(source.path).partition("\n")[0]
    for key, known in LANGUAGES.items():
        if patterns.matches(known.files, name):
            return key
        if first_line.startswith("#!") and re.search(known.shebang, first_line):
            return key
    return ""


def shown(entries: dict[str, Entry], source: Source) -> tuple[Entry, str, bool] | None:
    """Return the tool that the nearest folder shows, that folder, and whether by more than a hint.

    In one folder a sign beats a hint, and then the table's order decides.
    """
    for depth, folder in enumerate(source.chain):
        here = [folder]
        found = [entry for entry in entries.values() if source.reader.nearest(here, entry.signs)]
        if not found:
            found = [
                entry for entry in entries.values() if source.reader.nearest(here, entry.hints)
            ]
        if not found:
            continue
        for name in (*found[0].yields_to, found[0].name):
            if sign := source.reader.nearest(source.chain[depth:], entries[name].signs):
                return entries[name], sign.folder, True
        return found[0], folder, False
    return None
