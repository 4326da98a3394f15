"""Picks a file's formatter: the configured one, the one with the nearest sign, or the usual one."""

from __future__ import annotations

import os

from recipes._runtime import Event, Options, patterns
from recipes._tools import choice, exclusions, signs
from recipes._tools.source import Source
from recipes.format.formatter import CAPABLE, CHOSEN, DISPUTED, LIKELY, USUAL, Formatter


def choose(source: Source, event: Event, options: Options) -> Formatter | None:
    """None where no formatter applies, or where its settings exclude the file."""
    if pattern := patterns.selecting(list(options["formatters"]), source.name):
        return configured(options["formatters"][pattern], source)
    language = choice.language(source.path)
    candidates = signs.knowledge("languages")[language]["formatters"] if language else []
    shown = _shown(source, candidates)
    if not shown and choice.was_chosen(language, source, event):
        shown = candidates[0], USUAL, source.project
    formatter = _known(*shown, source) if shown else None
    other = formatter and not formatter.program and related("or", formatter, source)
    return other if other and other.program else formatter


def related(key: str, formatter: Formatter, source: Source) -> Formatter | None:
    """The formatter that an entry names under `or` or `meanwhile`, to run in its place."""
    name = formatter.entry.get(key)
    return _known(name, formatter.basis, formatter.folder, source) if name else None


def _known(name: str, basis: str, folder: str, source: Source) -> Formatter | None:
    """None for an excluded file, and for a tool that hookgen cannot run as the project does.

    Such a tool's entry has no command, or the project shows one of the signs under `unless`.
    """
    entry = signs.knowledge("formatters")[name]
    if (
        "command" not in entry
        or signs.nearest(source.chain, entry.get("unless", {}))
        or exclusions.excluded(entry, folder, source.path, source.chain)
    ):
        return None
    return Formatter(name, entry, basis, folder, source)


def configured(command: list[str], source: Source) -> Formatter:
    entry = {**choice.configured(command), "in_place": True}
    return Formatter(command[0], entry, CHOSEN, source.project, source)


def _shown(source: Source, candidates: list[str]) -> tuple[str, str, str] | None:
    """The name, basis and folder of the formatter that the repository shows for this file."""
    file_name = os.path.basename(source.path)
    entries = {
        name: entry
        for name, entry in signs.knowledge("formatters").items()
        if name in candidates
        or patterns.matches(entry.get("files", entry.get("also", [])), file_name)
    }
    shown = choice.shown(entries, source.chain)
    if not shown:
        return None
    name, folder, has_sign = shown
    rivals = (entries[rival] for rival in entries[name].get("rivals", ()) if rival in entries)
    if any(signs.nearest([folder], rival["signs"]) for rival in rivals):
        return name, DISPUTED, folder
    if name not in candidates and "files" not in entries[name]:
        return name, CAPABLE, folder
    return name, CHOSEN if has_sign else LIKELY, folder
