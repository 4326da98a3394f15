"""Picks a file's linter: the configured one, or the one with the nearest sign."""

from __future__ import annotations

from recipes._runtime import Event, Options, patterns
from recipes._tools import choice, signs
from recipes._tools.source import Source
from recipes.lint.linter import Linter


def choose(source: Source, event: Event, options: Options) -> Linter | None:
    if pattern := patterns.selecting(list(options["linters"]), source.name):
        return configured(options["linters"][pattern], source)
    language = choice.language(source.path)
    entries = {
        name: entry
        for name, entry in signs.knowledge("linters").items()
        if (name in options["slow"] or not entry.get("slow"))
        and (
            entry.get("language") == language
            or patterns.matches(entry.get("files", []), source.name)
        )
    }
    if shown := choice.shown(entries, source.chain):
        name, folder, _ = shown
        return Linter(name, entries[name], folder, source)
    # A usual linter is one that projects run with no settings, so that nothing shows it.
    for name, entry in entries.items():
        if entry.get("usual") and choice.was_chosen(language, source, event):
            linter = Linter(name, entry, source.project, source)
            return linter if linter.program else None
    return None


def configured(command: list[str], source: Source) -> Linter:
    return Linter(command[0], choice.configured(command), source.project, source)
