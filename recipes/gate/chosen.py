"""Which checks the gate has: the configured ones, then the languages' usual ones."""

from __future__ import annotations

import json

from recipes._checks.check import TESTS, Check, from_entries
from recipes._runtime import Event, Json, Options, config, data

# The handler has 600 seconds. The rest is for saving results, and for the recipes that follow.
BUDGET_SECONDS = 570


def checks(event: Event, options: Options) -> list[Check]:
    found = from_entries(entries(event, options), event.project)
    if event.name == "PreToolUse" and options["before_commit"]:
        return [check for check in found if check.name in options["before_commit"]]
    return found


def entries(event: Event, options: Options) -> Json:
    """Each check's settings, by name. One without `run` adjusts the usual check of its name."""
    found = dict(options["checks"])
    if options["usual"]:
        for name, entry in _usual_here(event).items():
            if "run" not in found.get(name, {}):
                found[name] = {**entry, **found.get(name, {})}
    return {name: entry for name, entry in found.items() if name not in options["off"]}


def _usual_here(event: Event) -> Json:
    """Return the usual checks that the project has. Tests that may reach a service are withheld."""
    from recipes.gate import services

    found: Json = {}
    for name, entry in usual(event).items():
        check = Check(name, entry, event.project)
        if entry.get("unless") not in found and not check.dormancy():
            found[name] = {**entry, "run": _command(check, entry.get("forms", []))}
    tests = [name for name, entry in found.items() if entry["cost"] == TESTS]
    if tests and (sign := services.sign(event.project)):
        for name in tests:
            found[name]["withheld"] = (
                f"{sign}, so it could change real data. "
                f"If it is safe, set gate.checks.{name}.run in .claude/hookgen.json."
            )
    return found


def usual(event: Event) -> Json:
    """Return the languages' usual checks, which serve projects that `init` never saw."""
    table = json.loads(data.read("_languages/languages.json"))
    found: Json = {}
    for language in (table.get(name, {}) for name in event.config.get("languages", ())):
        others = [*language.get("also", ()), *language.get("markers", ())]
        for name, entry in language.get("checks", {}).items():
            check = found.setdefault(name, {"paths": [], **entry})
            # Tests get no patterns, so that any change but prose triggers them.
            if entry["cost"] < TESTS:
                check["paths"] = entry.get("paths") or check["paths"] + language["files"]
                check["settings"] = check.get("settings", []) + others
    completed: Json = config.completed(event.folder, "gate", {"checks": found})["checks"]
    return completed


def _command(check: Check, forms: list[Json]) -> str | list[str]:
    """A form that takes its arguments from the project's scripts is for `init` to fill in."""
    fitting = (form for form in forms if "{0}" not in form["run"] and check.shows(form["signs"]))
    return next((form["run"] for form in fitting), check.run)
