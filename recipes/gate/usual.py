"""The languages' usual checks, for hooks that serve projects which `init` never saw."""

from __future__ import annotations

import os

from recipes._checks.check import Check
from recipes._runtime import Event, Options, config


def checks(event: Event) -> Options:
    """Those that the project shows it has, each watching its language's files."""
    found: Options = {}
    for name, entry in known(event).items():
        check = Check(name, entry, event.project, 0)
        if entry.get("unless") not in found and not check.lacks():
            found[name] = {**entry, "run": _command(check, entry.get("forms", []))}
    return found


def known(event: Event) -> Options:
    table = config.read(os.path.join(event.folder, "recipes", "_languages", "languages.json"))
    found: Options = {}
    for language in (table.get(name, {}) for name in event.config.get("languages", ())):
        paths = [path for key in ("files", "also", "markers") for path in language.get(key, ())]
        for name, entry in language.get("checks", {}).items():
            found.setdefault(name, {**entry, "paths": []})["paths"] += paths
    return found


def _command(check: Check, forms: list[Options]) -> str | list[str]:
    """A form that takes its arguments from the project's scripts is for `init` to fill in."""
    fitting = (form for form in forms if "{" not in form["run"] and check.shows(form["signs"]))
    return next((form["run"] for form in fitting), check.run)
