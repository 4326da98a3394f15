"""Adds and removes recipes, at the version that is installed."""

from hookgen import detection
from hookgen.bundle.catalogue import Answers, Catalogue, split
from hookgen.errors import HookgenError
from hookgen.install import lifecycle
from hookgen.install.plan import InstallPlan, carry_out
from hookgen.install.scopes import Installation
from hookgen.interview import flags
from hookgen.interview.fetching import Fetcher
from hookgen.interview.questions import Interview
from hookgen.paths import shown
from hookgen.terminal import report, ui


def change(
    target: Installation, fetcher: Fetcher, typed: list[str], data: list[str] | None, *, add: bool
) -> None:
    """Only the questions of a new recipe are asked."""
    previous, template = target.required_answers(), fetcher.installed(target)
    catalogue, installed = template.catalogue, set(previous.get("recipes", ()))
    named = _names(target, catalogue, previous, typed)
    recipes = installed | named if add else installed - named
    found = None
    if recipes - installed and target.in_one_repository:
        found = detection.detect(target.root, template.folder)
    given = {**flags.given(catalogue, data), "recipes": sorted(recipes)}
    interview = Interview(catalogue, fetcher.prompts, found, given, previous)
    interview.note_choice(named)
    answers = interview.follow_ups(again=False)

    def make() -> InstallPlan:
        return lifecycle.plan(target, template, answers, previous)

    if fetcher.dry_run:
        report.preview(make())
        return
    plan, changed = carry_out(make), sorted(recipes ^ installed)
    for name in sorted(named.difference(changed)):
        ui.say(f"{name} is already installed." if add else f"{name} is not installed.")
    if changed:
        where = (
            f"in {target.scope} scope{', for every repository' if target.scope == 'user' else ''}"
        )
        ui.say(f"{'Added' if add else 'Removed'} {', '.join(changed)} {where}", "bold")
    report.summary(plan)
    report.notes(plan, catalogue, sorted(named & recipes))


def _names(
    target: Installation, catalogue: Catalogue, previous: Answers, typed: list[str]
) -> set[str]:
    """Return the recipes that were typed. An installed one, or the plugin's, need not be listed."""
    names = set(split(typed))
    for name in sorted(names - catalogue.recipes.keys()):
        if (folder := target.own_folder / name).is_dir():
            raise HookgenError(
                f"{name} is your own recipe. To remove it, delete "
                f"{shown(folder)} and run: hookgen doctor --fix"
            )
    in_plugin = previous.get("marketplace", {}).get("recipes", ())
    valid = names & {*previous.get("recipes", ()), *in_plugin}
    return {*valid, *catalogue.recipe_names(names - valid)}
