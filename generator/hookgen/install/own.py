"""The recipes that a project wrote itself, which updates never touch."""

import unicodedata
from pathlib import Path

from hookgen.agents import events
from hookgen.bundle.catalogue import Recipe
from hookgen.errors import HookgenError
from hookgen.schemas import likely_meant
from recipes._runtime.agents.claude import exact_names


def recipes(folder: Path) -> list[Recipe]:
    manifests = sorted(folder.glob("*/recipe.yml"))
    found = [Recipe.load(path.parent, is_own=True) for path in manifests]
    for recipe in found:
        uses = [(entry["event"], "command") for entry in recipe.events]
        uses += [(e["event"], e["handler"]["type"]) for e in recipe.handlers]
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


def alternatives(matcher: str) -> list[str]:
    """Return a matcher in parts that keep their meaning when joined to others by `|`."""
    return exact_names(matcher) or [matcher]
