"""Picks a file's linter: the configured one, or else the one with the nearest sign."""

from __future__ import annotations

from recipes._runtime import Event, Options, patterns
from recipes._tools import choice
from recipes._tools.source import Source
from recipes._tools.tables import LINTERS
from recipes.lint.linter import Linter


def choose(source: Source, event: Event, options: Options) -> Linter | None:
    if pattern := patterns.selecting(list(options["linters"]), source.name):
        return Linter(choice.configured(options["linters"][pattern]), source.project, source)
    language = choice.language(source)
    entries = {}
    for name, entry in LINTERS.items():
        is_for_language = language and entry.language == language
        takes_file = is_for_language or patterns.matches(entry.files, source.name)
        if takes_file and (name in options["slow"] or not entry.slow):
            entries[name] = entry
    if shown := choice.shown(entries, source):
        entry, folder, _ = shown
        return Linter(entry, folder, source)
    # Projects run a usual linter with no settings, so nothing shows it.
    for entry in entries.values():
        if entry.usual and _was_given_to_init(language, source, event):
            linter = Linter(entry, source.project, source)
            return linter if linter.program else None
    return None


def _was_given_to_init(language: str, source: Source, event: Event) -> bool:
    """That holds for no submodule, and for no repository that a plugin happens to run in."""
    return (
        event.config.scope in ("project", "local")
        and language in event.config.get("languages", [])
        and source.project in source.chain
    )
