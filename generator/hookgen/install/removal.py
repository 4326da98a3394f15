"""Undoes an installation. It needs no template, and never deletes a file that was edited."""

from hookgen.errors import HookgenError
from hookgen.install import ignores
from hookgen.install.plan import InstallPlan
from hookgen.install.scopes import Installation


def plan(installation: Installation) -> InstallPlan:
    """The settings go first and the answers last, so that the next run finishes a killed one."""
    result = InstallPlan(installation, {})
    result.wire(installation, installation.stored(), None)
    ignores.take_out(installation, result.changes)
    starters = installation.record().written_once
    result.delete({installation.folder.parent / name: starters[name] for name in starters})
    delete_generated(result, installation)
    return result


def delete_generated(result: InstallPlan, installation: Installation) -> None:
    """The generated folder, and then the answers."""
    hashes = installation.record().files
    if not hashes and any(installation.folder.rglob("*.py")) and installation.stored():
        raise HookgenError(
            f"{installation.record_file} is damaged, so edited files cannot be told from "
            "generated ones. First run: hookgen doctor --fix"
        )
    result.delete({installation.path_of(name): hashes[name] for name in hashes})
    result.changes.put(installation.record_file, None)
    result.changes.put(installation.answers_file, None)
