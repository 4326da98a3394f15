"""Picks a file's formatter: the configured one, the one with the nearest sign, or the usual one."""

from __future__ import annotations

import os
import re

from recipes._runtime import Event, Options, patterns
from recipes.format import exclusions, folders
from recipes.format.formatter import CHOSEN, LIKELY, USUAL, Formatter
from recipes.format.source import Source


def choose(source: Source, event: Event, options: Options) -> Formatter | None:
    """None where no formatter applies, or where its own settings exclude the file."""
    commands = options.get("formatters", {})
    if pattern := patterns.selecting(list(commands), source.name):
        return configured(commands[pattern], source)
    language = _language(source.path)
    own = folders.knowledge("languages")[language]["formatters"] if language else []
    shown = _shown(source, own)
    if not shown and _gets_its_usual(language, source, event):
        shown = own[0], USUAL, source.project
    if not shown:
        return None
    formatter = known(*shown, source)
    if formatter and not formatter.program and "or" in formatter.entry:
        other = known(formatter.entry["or"], *shown[1:], source)
        return other if other and other.program else formatter
    return formatter


def known(name: str, basis: str, folder: str, source: Source) -> Formatter | None:
    """An entry with no command is a tool that hookgen does not run, and must not fight."""
    entry = folders.knowledge("formatters")[name]
    if "command" not in entry or exclusions.excluded(entry, source.path, source.chain):
        return None
    return Formatter(name, entry, basis, folder, source)


def configured(command: list[str], source: Source) -> Formatter:
    if not any("{file}" in word for word in command[1:]):
        command = [*command, "{file}"]
    entry = {"command": command, "in_place": True, "configured": True}
    return Formatter(command[0], entry, CHOSEN, source.project, source)


def _language(path: str) -> str:
    name = os.path.basename(path)
    first_line = "" if "." in name else folders.text(path).partition("\n")[0]
    for key, language in folders.knowledge("languages").items():
        if patterns.matches(language["files"], name):
            return key
        if first_line[:2] == "#!" and re.search(language.get("shebang", "(?!)"), first_line):
            return key
    return ""


def _shown(source: Source, own: list[str]) -> tuple[str, str, str] | None:
    """The name, basis and folder of the formatter that the repository shows for this file."""
    file_name = os.path.basename(source.path)
    entries = {
        name: entry
        for name, entry in folders.knowledge("formatters").items()
        if name in own or patterns.matches(entry.get("files", entry.get("also", [])), file_name)
    }
    for depth, folder in enumerate(source.chain):
        for strength in ("signs", "hints"):
            for name, entry in entries.items():
                if folders.nearest([folder], entry.get(strength, {})):
                    sign = folders.nearest(source.chain[depth:], entry["signs"])
                    # A project may have prettier for its code and never run it on its Markdown.
                    is_firm = sign and (name in own or "files" in entry)
                    return name, CHOSEN if is_firm else LIKELY, sign.folder if sign else folder
    return None


def _gets_its_usual(language: str, source: Source, event: Event) -> bool:
    """The languages were chosen for one repository, so not for a submodule or a stranger's."""
    return (
        event.config.get("scope") in ("project", "local")
        and language in event.config.get("languages", [])
        and source.project in source.chain
    )
