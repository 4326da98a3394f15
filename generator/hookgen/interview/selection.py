"""Adds and removes recipes, at the version that is installed."""

from functools import partial

from hookgen import detection
from hookgen.bundle.catalogue import Catalogue, split
from hookgen.errors import HookgenError
from hookgen.install import lifecycle
from hookgen.install.answers import Answers
from hookgen.install.plan import carry_out
from hookgen.install.scopes import Installation
from hookgen.interview import flags
from hookgen.interview.fetching import Fetcher
from hookgen.interview.questions import Interview
from hookgen.paths import shown
from hookgen.terminal import report, ui


def change(
    target: Installation, fetcher: Fetcher, typed: list[str], data: list[str] | None, *, add: bool
) -> None:
    """Add or remove the recipes that were `typed`. Only a new recipe's questions are asked."""
    previous, template = target.required_answers(), fetcher.installed(target)
    catalogue, installed = template.catalogue, set(previous.recipes)
    named = _names(target, catalogue, previous, typed)
    recipes = installed | named if add else installed - named
    found = None
    if recipes - installed and target.in_one_repository:
        found = detection.detect(target.root, template.folder)
    given = {**flags.given(catalogue, data), "recipes": sorted(recipes)}
    interview = Interview(catalogue, fetcher.prompts, found, given, previous)
    interview.note_choice(named)
    interview.follow_ups(again=False)
    make = partial(lifecycle.plan, target, template, interview.answers, previous)
    if fetcher.dry_run:
        report.preview(make())
        return
    plan, changed = carry_out(make), sorted(recipes ^ installed)
    for name in sorted(named.difference(changed)):
        ui.say(f"{name} is already installed." if add else f"{name} is not installed.")
    if changed:
        where = f"in {target.scope} scope"
        if target.scope == "user":
            where += ", for every repository"
        ui.say(f"{'Added' if add else 'Removed'} {', '.join(changed)} {where}", "bold")
    report.summary(plan)
    report.notes(plan, catalogue, sorted(named & recipes))


def _names(
    target: Installation, catalogue: Catalogue, previous: Answers, typed: list[str]
) -> set[str]:
    """Return the typed recipes. Each must be in the catalogue, installed, or in the plugin."""
    names = set(split(typed))
    for name in sorted(names - catalogue.recipes.keys()):
        if (folder := target.own_folder / name).is_dir():
            raise HookgenError(
                f"{name} is your own recipe. To remove it, delete "
                f"{shown(folder)} and run: hookgen doctor --fix"
            )
    in_plugin = previous.marketplace.recipes if previous.marketplace else ()
    valid = names & {*previous.recipes, *in_plugin}
    return {*valid, *catalogue.recipe_names(names - valid)}
