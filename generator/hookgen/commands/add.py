"""hookgen add: installs more recipes."""

from pathlib import Path

from hookgen.install import installation
from hookgen.install.plan import carry_out
from hookgen.interview import flags
from hookgen.interview.selection import Selection
from hookgen.terminal import options, report, ui
from hookgen.terminal.prompts import Prompts, has_terminal


def command(
    recipes: options.RecipeNames,
    yes: options.Yes = False,
    data: options.Data = None,
    dry_run: options.DryRun = False,
    scope: options.WhichScope = None,
    trust_template: options.TrustTemplate = False,
) -> None:
    """Add recipes, without updating the others."""
    target, prompts = (
        installation.single(Path.cwd(), scope),
        Prompts(silent=yes or not has_terminal()),
    )
    selection = Selection.of(target, prompts, trusted=trust_template, dry_run=dry_run)
    named = selection.names(recipes)
    given = flags.given(selection.catalogue, data)
    answers = selection.answers(selection.installed | named, named, given)
    if dry_run:
        report.preview(selection.plan(answers))
        return
    plan = carry_out(lambda: selection.plan(answers))
    for name in sorted(named & selection.installed):
        ui.say(f"{name} is already installed.")
    if added := sorted(named - selection.installed):
        ui.say(f"Added {', '.join(added)} {selection.where}", "bold")
    report.summary(plan)
    report.aftermath(plan)
    report.notes(selection.catalogue, sorted(named), answers)
