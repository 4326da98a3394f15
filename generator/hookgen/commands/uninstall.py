"""hookgen uninstall: takes out all that `init` put in."""

from pathlib import Path

from hookgen.install import installation, lifecycle
from hookgen.install.plan import carry_out
from hookgen.paths import shown
from hookgen.terminal import options, prompts, report, ui


def command(
    yes: options.Yes = False,
    dry_run: options.DryRun = False,
    scope: options.WhichScope = None,
) -> None:
    """Take out all that init put in. Files that you edited stay."""
    try:
        target = installation.single(Path.cwd(), scope)
    except installation.NotInstalled:
        ui.say("No hooks of hookgen's are installed here, so there is nothing to take out.")
        return
    plan = lifecycle.removal(target)
    if dry_run:
        report.preview(plan)
        return
    ui.say(f"Uninstall from {target.scope} scope", "bold")
    report.summary(plan)
    if not yes:
        prompts.require_yes("Go ahead?", default=False)
    # Planned again: the client may have saved a permission while the question was open.
    report.notes(carry_out(lambda: lifecycle.removal(target)))
    if target.own_folder.is_dir():
        ui.note(f"Your own recipes stay in {shown(target.own_folder)}, and no longer run.")
    ui.note("The copies of your files that undo uses stay. To delete them: hookgen undo --forget")
    ui.say("Uninstalled.")
