"""The recipes that a project wrote itself, which updates never touch."""

import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hookgen import documents
from hookgen.agents import events
from hookgen.agents.handlers import alternatives
from hookgen.bundle.catalogue import Recipe
from hookgen.errors import HookgenError
from hookgen.schemas import likely_meant


def recipes(folder: Path) -> list[Recipe]:
    manifests = sorted(folder.glob("*/recipe.yml"))
    found = [Recipe.load(path.parent, is_own=True) for path in manifests]
    for recipe in found:
        uses = [(entry["event"], "command") for entry in recipe.manifest.get("events", [])]
        uses += [(e["event"], e["handler"]["type"]) for e in recipe.manifest.get("handlers", [])]
        for event, kind in uses:
            if fault := refusal(event, kind):
                raise HookgenError(f"{recipe.folder / 'recipe.yml'}: {fault}")
    return found


def refusal(event: str, kind: str) -> str:
    """Why the event cannot take this type of handler. An event newer than we know can take any."""
    if event in events.EVENTS:
        types = events.EVENTS[event].handler_types
        return "" if kind in types else f"{event} takes no {kind} handler, only {', '.join(types)}."
    # The client would skip a misspelt event without a word.
    names = [*events.EVENTS, *events.UNDOCUMENTED_EVENTS]
    meant = likely_meant(unicodedata.normalize("NFKC", event), names) or event
    return "" if meant == event else f"There is no event named {event!r}. Did you mean {meant}?"


def packed(recipe: Recipe, check: Callable[[Path], None]) -> dict[str, Any]:
    """A recipe as one answer, so that plain `copier update` can render it into a plugin."""
    sources = {}
    for path in sorted(recipe.folder.rglob("*")):
        name = path.relative_to(recipe.folder)
        hidden = any(part.startswith((".", "__pycache__", "test_")) for part in name.parts)
        if path.is_file() and not hidden:
            check(path)
            sources[name.as_posix()] = documents.read_text(path).replace("\r\n", "\n")
    return {
        "name": recipe.name,
        "summary": recipe.summary,
        "events": [
            {**entry, "matcher": "|".join(alternatives(entry.get("matcher") or "*"))}
            for entry in recipe.manifest.get("events", [])
        ],
        "handlers": recipe.manifest.get("handlers", []),
        "sources": sources,
    }
