"""Which checks the gate has: the configured ones, then the languages' usual ones."""

from __future__ import annotations

from recipes._checks.check import TESTS, Check, from_entries
from recipes._runtime import Event, Json, Options, config

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._languages import KnownCheck

# The handler has 600 seconds. The rest is for saving results, and for the recipes that follow.
BUDGET_SECONDS = 570


def checks(event: Event, options: Options) -> list[Check]:
    found = from_entries(entries(event, options), event.project)
    if event.name == "PreToolUse" and options["before_commit"]:
        return [check for check in found if check.name in options["before_commit"]]
    return found


def entries(event: Event, options: Options) -> Json:
    """Return each check's settings. An entry with no `run` adjusts the usual check of its name."""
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
    for name, known in usual(event).items():
        entry = _entry(event, known)
        if known.unless not in found and not Check(name, entry, event.project).dormancy():
            found[name] = {**entry, "run": _command(event, known)}
    tests = [name for name, entry in found.items() if entry["cost"] == TESTS]
    if tests and (sign := services.sign(event.project)):
        for name in tests:
            found[name]["withheld"] = (
                f"{sign}, so it could change real data. "
                f"If it is safe, set gate.checks.{name}.run in .claude/hookgen.json."
            )
    return found


def usual(event: Event) -> dict[str, KnownCheck]:
    """Return the languages' usual checks, which serve projects that `init` never saw."""
    from recipes._languages import TABLES

    names = [name for name in event.config.get("languages", ()) if name in TABLES.languages]
    return {check.name: check for name in names for check in TABLES.languages[name].checks}


def _entry(event: Event, known: KnownCheck) -> Json:
    """Return a usual check as the configuration would hold it."""
    entry: Json = {"run": known.run, "whole": known.whole, "fix": known.fix, "cost": known.cost}
    entry |= {"env": known.env, "needs": known.needs}
    # Tests get no patterns, so that any change but prose triggers them.
    if known.cost < TESTS:
        entry |= {"paths": known.paths, "settings": known.settings}
    config.completed(event.folder, "gate", {"checks": {known.name: entry}})
    return entry


def _command(event: Event, known: KnownCheck) -> str:
    """Return the form of the command that fits the project. Only `init` fills in a form's `{0}`."""
    from recipes._languages.signs import ProjectFiles

    for form in known.forms:
        if "{0}" not in form.run and event.shared(ProjectFiles).find(form.signs, event.project):
            return form.run
    return known.run
