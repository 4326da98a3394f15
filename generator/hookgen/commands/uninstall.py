"""hookgen uninstall: removes everything that `init` added."""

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
    """Remove everything that init added. Files that you edited stay."""
    try:
        target = installation.single(Path.cwd(), scope)
    except installation.NotInstalled:
        ui.say("No hookgen hooks are installed here, so there is nothing to remove.")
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
    ui.note("Your checkpoints stay. To delete them, run: hookgen undo --forget")
    ui.say("Uninstalled.")
