"""The recipes that a project wrote itself, which updates never touch."""

import unicodedata
from pathlib import Path

from hookgen.agents import events
from hookgen.bundle.manifest import Recipe
from hookgen.errors import HookgenError
from hookgen.schemas import likely_meant
from recipes._runtime.agents.claude import exact_names


def recipes(folder: Path) -> list[Recipe]:
    manifests = sorted(folder.glob("*/recipe.yml"))
    found = [Recipe.load(path.parent, is_own=True) for path in manifests]
    for recipe in found:
        uses = [(entry.event, "command") for entry in recipe.events]
        uses += [(entry.event, entry.handler.type) for entry in recipe.handlers]
        for event, kind in uses:
            if fault := refusal(event, kind):
                raise HookgenError(f"{recipe.folder / 'recipe.yml'}: {fault}")
    return found


def refusal(event: str, kind: str) -> str:
    """Return why `event` cannot take a `kind` handler, or "". An unknown event takes any."""
    if event in events.EVENTS:
        types = events.EVENTS[event].handler_types
        return "" if kind in types else f"{event} takes no {kind} handler, only {', '.join(types)}."
    # The client silently skips a misspelt event.
    names = [*events.EVENTS, *events.UNDOCUMENTED_EVENTS]
    meant = likely_meant(unicodedata.normalize("NFKC", event), names) or event
    return "" if meant == event else f"There is no event named {event!r}. Did you mean {meant}?"


def alternatives(matcher: str) -> list[str]:
    """Return a matcher in parts that keep their meaning when joined to others by `|`."""
    return exact_names(matcher) or [matcher]
