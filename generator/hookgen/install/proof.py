"""Compares an installation's files with a fresh render. Its own record vouches for nothing."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hookgen import documents, git
from hookgen.bundle import source
from hookgen.bundle.source import Template, address
from hookgen.errors import HookgenError
from hookgen.install import lifecycle
from hookgen.install.changes import FileChange
from hookgen.install.record import Damage, digest, fault
from hookgen.install.scopes import Installation

# What the generated .gitignore hides.
_LITTER = ("__pycache__/*", ".DS_Store", "*.orig", "*.swp", "*~")


class Unproven(HookgenError):
    """The release that the files come from is not at hand."""

    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(problem)
        self.fix = fix


@dataclass(frozen=True)
class Difference:
    name: str
    damage: Damage
    # From what the release renders, to what is on disk.
    change: FileChange


def differences(installation: Installation, *, trusted: bool = False) -> list[Difference]:
    """Return the generated files that are not as released. Raises Unproven or HookgenError."""
    answers = lifecycle.recorded_answers(installation)
    found = None
    # This needs no network, and settles the usual case. It fails on a fork's recipe.
    with suppress(HookgenError):
        found = _compare(installation, source.own())
    if found == []:
        return found
    url = address.public(str(answers.get("_src_path", "")))
    if not trusted and not lifecycle.trusts(installation, answers):
        raise Unproven(
            f"The hooks come from the template {url}, which you have not used on this machine.",
            "If you trust it, run: hookgen verify --trust-template",
        )
    if recorded := source.recorded(answers):
        return _compare(installation, recorded)
    version = installation.record().version
    if found is None or version not in ("", source.own().catalogue.version):
        raise Unproven(
            f"The hooks are from version {version}, and its template ({url}) cannot be reached.",
            "Use that version of hookgen, or run: hookgen update",
        )
    return found


def strays(installation: Installation) -> list[Path]:
    """Return the files in the generated folder that hookgen did not write. Python may load them."""
    expected = {installation.path_of(name) for name in installation.record().files}
    expected |= {installation.record_file, installation.answers_file}
    found = []
    for path in sorted(installation.folder.rglob("*")):
        if path in expected or (path.is_dir() and not path.is_symlink()):
            continue
        if not any(map(path.match, _LITTER)) or (installation.is_shared and git.tracks(path)):
            found.append(path)
    return found


def _compare(installation: Installation, template: Template) -> list[Difference]:
    files = lifecycle.rendered(installation, template, installation.answers())
    found = []
    for name, content in {**files.generated, installation.record_file.name: files.record}.items():
        path = installation.path_of(name)
        installation.check(path)
        on_disk = documents.read_bytes(path)
        if damage := fault(name, on_disk, digest(content)):
            found.append(Difference(name, damage, FileChange(path, content, on_disk)))
    return found
