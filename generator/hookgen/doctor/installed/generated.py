"""Whether the generated files are what their release renders."""

from collections.abc import Iterator

from hookgen import paths
from hookgen.bundle import packed
from hookgen.doctor.findings import Fault, Place
from hookgen.errors import HookgenError
from hookgen.install import release, repair
from hookgen.install.changes import FileChange
from hookgen.install.record import Damage
from hookgen.install.scopes import Installation
from recipes._runtime.text import listed

FIX = "Run: hookgen doctor --fix"
MAX_LISTED = 10
_DAMAGED = {
    "missing": "This generated file is missing.",
    "conflict": "This generated file has merge conflict markers.",
    "edited": "This generated file was changed, and no longer loads.",
}
_IF_MEANT = "If it is meant, pass --allow-edits."


def check(installation: Installation, *, trusted: bool = False) -> Iterator[Fault]:
    try:
        differences = release.differences(installation, trusted=trusted)
    except release.Unproven as error:
        problem = f"{error} So they cannot be compared with it."
        yield Fault("warning", "not-verified", Place(installation.folder), problem, error.fix)
        for name, damage in list(installation.damage().items())[:MAX_LISTED]:
            yield _fault(installation, name, damage)
        return
    except HookgenError as error:
        fix = "Restore it from git: update and --fix need it."
        yield Fault("error", "file-damaged", Place(installation.answers_file), str(error), fix)
        return
    for found in differences[:MAX_LISTED]:
        yield _fault(installation, found.name, found.damage, found.change)
    # With a damaged record, every file would count as a stray.
    for path in release.strays(installation)[:MAX_LISTED] if installation.record().files else ():
        problem = "hookgen did not generate this file, but it is among the hooks."
        yield Fault("error", "file-edited", Place(path), problem, f"Delete it. {_IF_MEANT}")


def _fault(
    installation: Installation, name: str, damage: Damage, change: FileChange | None = None
) -> Fault:
    path = installation.path_of(name)
    if damage != "edited" or not repair.loads(installation, name):
        return Fault("error", "file-damaged", Place(path), _DAMAGED[damage], FIX)
    problem = "This generated file differs from what hookgen renders."
    if change and name == packed.NAME:
        old, new = packed.sections(change.old or b""), packed.sections(change.new or b"")
        if modules := sorted({module for module, _ in old.items() ^ new.items()}):
            problem += f" Changed: {listed(modules)}."
    fix = f"{_IF_MEANT} To undo it, run: hookgen update --force"
    diff = change.diff(paths.shown(path)) if change else ""
    return Fault("error", "file-edited", Place(path), problem, fix, diff)
