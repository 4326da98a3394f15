"""Picks a file's formatter: the configured one, or else the one with the nearest sign."""

from __future__ import annotations

import os

from recipes._runtime import Event, Options, patterns
from recipes._tools import choice
from recipes._tools.source import Source
from recipes._tools.tables import FORMATTERS, LANGUAGES, Entry
from recipes.format import exclusions
from recipes.format.formatter import Formatter


def choose(source: Source, event: Event, options: Options) -> Formatter | None:
    """Return None where no formatter applies, or where its settings exclude the file."""
    if pattern := patterns.selecting(list(options["formatters"]), source.name):
        return Formatter(choice.configured(options["formatters"][pattern]), source.project, source)
    language = choice.language(source)
    of_language = LANGUAGES[language].formatters if language else []
    file_name = os.path.basename(source.path)
    entries = {
        name: entry
        for name, entry in FORMATTERS.items()
        if name in of_language or patterns.matches(entry.files + entry.also, file_name)
    }
    shown = choice.shown(entries, source)
    if not shown:
        return None
    entry, folder, has_sign = shown
    rivals = [entries[name] for name in entry.rivals if name in entries]
    has_rival = any(source.reader.nearest([folder], rival.signs) for rival in rivals)
    is_certain = has_sign and not has_rival and not patterns.matches(entry.also, file_name)
    formatter = _usable(entry, folder, source, is_certain)
    if formatter and not formatter.program:
        other = related(entry.fallback, formatter, source)
        return other if other and other.program else formatter
    return formatter


def related(name: str, formatter: Formatter, source: Source) -> Formatter | None:
    """Return the formatter `name`, if there is one, to run in the place of `formatter`."""
    if not name:
        return None
    return _usable(FORMATTERS[name], formatter.folder, source, formatter.is_certain)


def _usable(entry: Entry, folder: str, source: Source, is_certain: bool) -> Formatter | None:
    """Return None for an excluded file, and for a tool that cannot be run as the project does."""
    if not entry.command or source.find(entry.unless) or exclusions.excluded(entry, folder, source):
        return None
    return Formatter(entry, folder, source, is_certain)
