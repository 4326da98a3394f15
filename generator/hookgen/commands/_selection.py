"""Changes an installation's set of recipes, at the version that is installed."""

from pathlib import Path

from hookgen import detection
from hookgen.bundle import catalogue
from hookgen.errors import HookgenError
from hookgen.install import installation, lifecycle
from hookgen.install.installation import Scope
from hookgen.interview import flags
from hookgen.interview.questions import Interview
from hookgen.terminal import prompts, report, ui


def change(
    names: list[str],
    *,
    adding: bool,
    scope: Scope | None,
    data: list[str] | None,
    yes: bool,
    dry_run: bool,
) -> None:
    target = installation.one(Path.cwd(), scope)
    previous = lifecycle.recorded_answers(target)
    template = lifecycle.pinned(target, dry_run=dry_run)
    for name in catalogue.split(names):
        if name not in template.catalogue.recipes and (target.own_folder / name).is_dir():
            raise HookgenError(
                f"{name} is your own recipe. To remove it, delete "
                f"{ui.shown(target.own_folder / name)} and run: hookgen doctor --fix"
            )
    had = set(previous.get("recipes", ()))
    retired = had & template.catalogue.retired & set(catalogue.split(names))
    asked = {*retired, *template.catalogue.recipe_names(set(catalogue.split(names)) - retired)}
    given = flags.given(template.catalogue, data)
    given["recipes"] = sorted(had | asked if adding else had - asked)
    in_one_repository = target.scope in ("project", "local")
    found = detection.detect(target.root) if adding and in_one_repository else None
    asker = prompts.Prompts(silent=yes or not prompts.has_terminal())
    answers = Interview(template.catalogue, asker, found, given, previous).follow_ups(again=False)
    plan = lifecycle.plan(target, template, answers)
    if dry_run:
        report.preview(plan)
        return
    plan.apply()
    changed = asked - had if adding else asked & had
    for name in sorted(asked - changed):
        ui.say(f"{name} is {'already' if adding else 'not'} installed.")
    if changed:
        reach = ", for every repository" if target.scope == "user" else ""
        done = f"{'Added' if adding else 'Removed'} {', '.join(sorted(changed))}"
        ui.say(f"{done} in {target.scope} scope{reach}", "bold")
    report.summary(plan)
    report.edits(plan)
    report.notes(template.catalogue, sorted(asked) if adding else (), answers)
