"""The part of doctor that judges what a repository commits, and so suits CI and reviewers."""

from collections.abc import Iterator
from pathlib import Path

from hookgen import BUNDLE
from hookgen.doctor import caution, setup
from hookgen.doctor.checks import loading
from hookgen.doctor.findings import Fault, Place
from hookgen.doctor.installed import configuration, diagnoses, generated, integrity, protection
from hookgen.doctor.installed.copy import Copy
from hookgen.install import installation
from hookgen.install.installation import Scope
from hookgen.install.plugin_install import PluginInstall
from hookgen.install.scopes import Installation

# What `--allow-edits` accepts.
EDITS = ("file-edited", "not-verified")


def faults(cwd: Path, scope: Scope | None, *, trusted: bool) -> list[Fault]:
    """Return every reason why the hooks may not be on, or not be what was released."""
    caution.apply(cwd)
    try:
        targets = installation.nearest(cwd, scope)
    except installation.NotInstalled:
        problem = "No hooks of hookgen's are installed here."
        return [Fault("error", "not-installed", Place(cwd), problem, "Run: hookgen init")]
    found = [fault for target in targets for fault in _check(target, cwd, trusted)]
    return [fault for fault in dict.fromkeys(found) if fault.level == "error" or fault.id in EDITS]


def _check(target: Installation, cwd: Path, trusted: bool) -> Iterator[Fault]:
    settings = setup.read(target.root if target.in_one_repository else cwd)
    if isinstance(target, PluginInstall):
        # The plugin is not in the repository, so hookgen's own schema judges the configuration.
        copy = Copy(settings, BUNDLE)
        yield from integrity.plugin_settings(target)
    else:
        copy = Copy(settings, target.folder, target)
        yield from generated.check(target, trusted=trusted)
    if target.settings_file is None:
        return
    yield from integrity.check(copy)
    # A personal file can switch the team's hooks off too.
    yield from loading.disabled(settings)
    personal = [path for path in copy.personal_files if path != target.config_file]
    for fault in (*configuration.check(copy), *protection.guard_off(copy)):
        if fault.place.file not in personal:
            yield fault
    if copy.config and "guard" in copy.recipes:
        yield from diagnoses.of_recipe(copy, BUNDLE, "guard")
