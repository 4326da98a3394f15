"""hookgen remove: takes recipes out."""

from pathlib import Path

from hookgen.install import installation
from hookgen.install.plan import carry_out
from hookgen.interview.selection import Selection
from hookgen.terminal import options, report, ui
from hookgen.terminal.prompts import Prompts, has_terminal


def command(
    recipes: options.RecipeNames,
    yes: options.Yes = False,
    dry_run: options.DryRun = False,
    scope: options.WhichScope = None,
    trust_template: options.TrustTemplate = False,
) -> None:
    """Remove recipes, with their files and their hook settings."""
    target, prompts = (
        installation.single(Path.cwd(), scope),
        Prompts(silent=yes or not has_terminal()),
    )
    selection = Selection.of(target, prompts, trusted=trust_template, dry_run=dry_run)
    named = selection.names(recipes)
    answers = selection.answers(selection.installed - named, named, {})
    if dry_run:
        report.preview(selection.plan(answers))
        return
    plan = carry_out(lambda: selection.plan(answers))
    for name in sorted(named - selection.installed):
        ui.say(f"{name} is not installed.")
    if removed := sorted(named & selection.installed):
        ui.say(f"Removed {', '.join(removed)} {selection.where}", "bold")
    report.summary(plan)
    report.aftermath(plan)
