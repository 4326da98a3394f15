"""The languages' usual checks, for hooks that serve projects which `init` never saw."""

from __future__ import annotations

import json

from recipes._checks.check import TESTS, Check
from recipes._runtime import Event, Json, config, data
from recipes.gate import services


def checks(event: Event) -> Json:
    """Return those that the project shows it has. Tests that may reach a service are withheld."""
    found: Json = {}
    for name, entry in known(event).items():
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


def known(event: Event) -> Json:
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
