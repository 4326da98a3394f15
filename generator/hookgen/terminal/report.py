"""Tells the user what a plan does."""

from collections.abc import Iterable

from hookgen.bundle.catalogue import Answers, Catalogue
from hookgen.install.changes import Change
from hookgen.install.lifecycle import Plan
from hookgen.terminal import ui


def preview(plan: Plan) -> None:
    """Every file, then the diff of the settings and of each file that is there already."""
    if not plan.changes.items:
        ui.say("Nothing would change.")
    ui.table((change.verb, ui.shown(change.path)) for change in plan.changes.items)
    for change in plan.changes.items:
        worth_showing = change.verb == "change" and change.path != plan.installation.record_file
        if worth_showing or change.path == plan.installation.settings_file:
            ui.say()
            ui.diff(change.diff(ui.shown(change.path)))
    ui.say("\nThis was a dry run: nothing was written.")


def summary(plan: Plan) -> None:
    """One row for each file outside the generated folder, and for each part of that folder."""
    folder = plan.installation.folder
    rows: dict[str, list[Change]] = {}
    is_new = any(c.path == plan.installation.record_file and not c.old for c in plan.changes.items)
    is_gone = any(c.path == plan.installation.record_file and not c.new for c in plan.changes.items)
    for change in plan.changes.items:
        name = ui.shown(change.path)
        if folder in change.path.parents and (is_new or is_gone):
            name = f"{ui.shown(folder)}/"
        elif change.path.parent.is_relative_to(folder / "recipes"):
            part = change.path.relative_to(folder / "recipes").parts[0]
            name = f"{ui.shown(folder / 'recipes' / part)}/"
        rows.setdefault(name, []).append(change)
    ui.table((_verb(changes), _named(name, changes)) for name, changes in sorted(rows.items()))


def edits(plan: Plan) -> None:
    for path in plan.kept:
        ui.note(f"{ui.shown(path)} has your edits, and was left as it is.")
    for path, copy in plan.saved.items():
        ui.note(f"Your version of {ui.shown(path)} is saved as {ui.shown(copy)}")


def notes(catalogue: Catalogue, names: Iterable[str], answers: Answers) -> None:
    for name in names:
        for text in catalogue.recipes[name].notes(answers) if name in catalogue.recipes else ():
            ui.note(text)


def _verb(changes: list[Change]) -> str:
    verbs = {change.verb for change in changes}
    return next(iter(verbs)) if len(verbs) == 1 else "change"


def _named(name: str, changes: list[Change]) -> str:
    if len(changes) == 1:
        return ui.shown(changes[0].path)
    return f"{name} ({len(changes)} files)"
