"""Tells the user what a plan does."""

from collections.abc import Iterable

from hookgen.bundle.catalogue import Catalogue
from hookgen.install.changes import FileChange
from hookgen.install.plan import InstallPlan
from hookgen.paths import shown
from hookgen.terminal import ui

# With more changes than this, the generated folder takes one row.
_MAX_GENERATED_ROWS = 8


def preview(plan: InstallPlan, *, generated_too: bool = False) -> None:
    """Show the files and their diffs. Generated files' diffs are long, and need `generated_too`."""
    installation = plan.installation
    if not plan.items:
        ui.say("Nothing would change.")
    summary(plan)
    for change in plan.items:
        if installation.folder in change.path.parents:
            is_record = change.path == installation.record_file
            has_diff = generated_too and change.verb == "change" and not is_record
        else:
            has_diff = change.verb == "change" or change.path.suffix == ".json"
        if has_diff:
            ui.say()
            ui.diff(change.diff(shown(change.path)))
    ui.say("\nThis was a dry run: nothing was written.")


def summary(plan: InstallPlan) -> None:
    folder = plan.installation.folder
    rows: dict[str, list[FileChange]] = {}
    inside = [change for change in plan.items if folder in change.path.parents]
    for change in plan.items:
        is_grouped = len(inside) > _MAX_GENERATED_ROWS and folder in change.path.parents
        path = folder if is_grouped else change.path
        name = f"{shown(path)}/ ({len(inside)} files)" if is_grouped else shown(path)
        if path.resolve() != path:
            name += f" -> {shown(path.resolve())}"
        rows.setdefault(name, []).append(change)
    ui.table((_verb(changes), name) for name, changes in sorted(rows.items()))


def notes(plan: InstallPlan, catalogue: Catalogue | None = None, new: Iterable[str] = ()) -> None:
    """Say what the user must know once a plan has been applied, and about the `new` recipes."""
    lines = list(plan.notes)
    for name in new:
        if catalogue and name in catalogue.recipes:
            listed = catalogue.recipes[name].notes
            lines += [note.text.strip() for note in listed if note.applies(plan.answers.written())]
    for line in dict.fromkeys(lines):
        ui.note(line)


def _verb(changes: list[FileChange]) -> str:
    verbs = {change.verb for change in changes}
    return verbs.pop() if len(verbs) == 1 else "change"
