"""Which checks the gate has: the configured ones, then the languages' usual ones."""

from __future__ import annotations

from recipes._checks import check
from recipes._runtime import Event, Json, Options

# The handler has 600 seconds. The rest is for saving results, and for the recipes that follow.
BUDGET_SECONDS = 570


def checks(event: Event, options: Options) -> list[check.Check]:
    found = check.from_entries(entries(event, options), event.project)
    if event.name == "PreToolUse" and options["before_commit"]:
        return [chosen for chosen in found if chosen.name in options["before_commit"]]
    return found


def entries(event: Event, options: Options) -> Json:
    """Each check's settings, by name. One without `run` adjusts the usual check of its name."""
    found = dict(options["checks"])
    if options["usual"]:
        from recipes.gate import usual

        for name, entry in usual.checks(event).items():
            if "run" not in found.get(name, {}):
                found[name] = {**entry, **found.get(name, {})}
    return {name: entry for name, entry in found.items() if name not in options["off"]}
