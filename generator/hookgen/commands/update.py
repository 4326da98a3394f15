"""hookgen update: brings the newest recipes, and rewires."""

from pathlib import Path
from typing import Annotated

import typer

from hookgen.errors import HookgenError
from hookgen.install import installation
from hookgen.install.installation import Installation
from hookgen.terminal import options, prompts, ui


def command(
    yes: options.Yes = False,
    dry_run: options.DryRun = False,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; exit 1 if anything is out of date.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace edited files, and save the old copies.")
    ] = False,
    scope: options.WhichScope = None,
) -> None:
    """Bring the newest recipes, and rewire the settings."""
    for target in installation.nearest(Path.cwd(), scope):
        _update(target, confirm=not (yes or force), dry_run=dry_run, check=check, force=force)


def _update(
    target: Installation, *, confirm: bool, dry_run: bool, check: bool, force: bool
) -> None:
    from hookgen.bundle import source
    from hookgen.install import lifecycle
    from hookgen.terminal import report

    answers = lifecycle.recorded_answers(target)
    template = source.newest(answers, dry_run=dry_run or check)
    if template.note:
        ui.note(template.note)
    before = target.record().get("version", "unknown")
    plan = lifecycle.plan(target, template, answers, overwrite=target.damage() if force else ())
    name = ui.shown(target.folder)
    if all(change.path == target.answers_file for change in plan.changes.items):
        # Recording a commit that only this machine has would be churn for the rest of the team.
        if not (dry_run or check or template.note):
            plan.apply()
        ui.say(f"{name} is up to date ({before}).")
        report.edits(plan)
        return
    if dry_run:
        report.preview(plan)
    else:
        ui.say(f"{name}: {before} to {template.catalogue.version} ({template.commit})", "bold")
        report.summary(plan)
    if check:
        raise HookgenError("The hooks or their wiring are out of date. Run: hookgen update")
    if dry_run:
        return
    if confirm:
        prompts.need_terminal()
        if not prompts.Prompts(silent=False).confirm("Apply these changes?"):
            raise HookgenError("Nothing was written.")
    plan.apply()
    report.edits(plan)
    ui.say("Updated.")
