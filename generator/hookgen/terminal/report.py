"""Tells the user what a plan does."""

from collections.abc import Iterable

from hookgen.bundle.catalogue import Answers, Catalogue
from hookgen.install.changes import FileChange
from hookgen.install.plan import InstallPlan
from hookgen.paths import shown
from hookgen.terminal import ui


def preview(plan: InstallPlan, *, generated_too: bool = False) -> None:
    """The files, with the generated folder in one row, then the diffs of the others."""
    installation = plan.installation
    if not plan.changes.items:
        ui.say("Nothing would change.")
    summary(plan, by_part=False)
    for change in plan.changes.items:
        if installation.folder in change.path.parents:
            is_record = change.path == installation.record_file
            has_diff = generated_too and change.verb == "change" and not is_record
        else:
            has_diff = change.verb == "change" or change.path.suffix == ".json"
        if has_diff:
            ui.say()
            ui.diff(change.diff(shown(change.path)))
    ui.say("\nThis was a dry run: nothing was written.")


def summary(plan: InstallPlan, *, by_part: bool = True) -> None:
    """One row for each file outside the generated folder, and for each part of that folder."""
    folder, items = plan.installation.folder, plan.changes.items
    comes_or_goes = any(
        c.path == plan.installation.record_file and c.verb != "change" for c in items
    )
    rows: dict[str, list[FileChange]] = {}
    for change in items:
        name = shown(change.path)
        if folder in change.path.parents and (comes_or_goes or not by_part):
            name = f"{shown(folder)}/"
        elif change.path.is_relative_to(folder / "recipes") and change.new is None:
            name = f"{shown(folder / 'recipes')}/"
        rows.setdefault(name, []).append(change)
    ui.table((_verb(changes), _named(name, changes)) for name, changes in sorted(rows.items()))


def aftermath(plan: InstallPlan) -> None:
    """What the user must know once a plan has been applied."""
    for path in plan.kept:
        ui.note(f"{shown(path)} has your edits, and was left as it is.")
    for path, copy in plan.saved.items():
        ui.note(f"Your version of {shown(path)} is saved as {shown(copy)}")
    for text in plan.all_notes():
        ui.note(text)


def notes(catalogue: Catalogue, names: Iterable[str], answers: Answers) -> None:
    for name in names:
        for text in catalogue.recipes[name].notes(answers) if name in catalogue.recipes else ():
            ui.note(text)


def _verb(changes: list[FileChange]) -> str:
    verbs = {change.verb for change in changes}
    return next(iter(verbs)) if len(verbs) == 1 else "change"


def _named(name: str, changes: list[FileChange]) -> str:
    """With the real place, where a link leads elsewhere."""
    path = changes[0].path
    name = shown(path) if len(changes) == 1 else f"{name} ({len(changes)} files)"
    real = path.resolve() if len(changes) == 1 else path.parent.resolve()
    is_linked = real != (path if len(changes) == 1 else path.parent)
    return f"{name} -> {shown(real)}" if is_linked else name
