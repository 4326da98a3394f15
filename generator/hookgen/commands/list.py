"""hookgen list: the catalogue, and what is installed."""

from pathlib import Path
from typing import Any

from hookgen.bundle import source
from hookgen.bundle.catalogue import Catalogue
from hookgen.install import installation, own, release
from hookgen.terminal import options, ui


def command(as_json: options.AsJson = False, scope: options.WhichScope = None) -> None:
    """Show the recipes, and which are installed."""
    rows = _rows(Path.cwd(), scope)
    if as_json:
        ui.print_json({"recipes": rows})
        return
    ui.table(
        ((row["name"], ", ".join(row["scopes"]) or "-", row["summary"]) for row in rows),
        header=("recipe", "installed", "does"),
    )
    verb = "add NAME" if any(row["installed"] for row in rows) else "init"
    ui.say(f"\nTo install, run: hookgen {verb}")


def _rows(cwd: Path, scope: str | None) -> list[dict[str, Any]]:
    recipes = dict(Catalogue.bundled().recipes)
    scopes: dict[str, list[str]] = {}
    own_names: set[str] = set()
    for installed in installation.every(cwd, scope):
        answers = installed.answers()
        names = answers.recipes
        # A team's template can have recipes that this hookgen lacks.
        if set(names) - recipes.keys() and release.is_trusted(installed):
            template = source.recorded(answers.template_url, answers.commit)
            recipes |= template.catalogue.recipes if template else {}
        made_here = {recipe.name: recipe for recipe in own.recipes(installed.own_folder)}
        recipes |= made_here
        own_names |= made_here.keys()
        for name in (*names, *made_here):
            scopes.setdefault(name, []).append(installed.scope)
    return [
        {
            "name": name,
            "summary": recipe.summary,
            "events": recipe.event_names,
            "default": recipe.default,
            "own": name in own_names,
            "installed": name in scopes,
            "scopes": scopes.get(name, []),
        }
        for name, recipe in recipes.items()
    ]
