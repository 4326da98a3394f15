"""The release that an installation comes from, and how its files compare with a fresh render."""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from hookgen import documents, git
from hookgen.bundle import address, source
from hookgen.bundle.template import Template
from hookgen.errors import HookgenError
from hookgen.install.answers import Answers
from hookgen.install.changes import FileChange
from hookgen.install.record import SKILL, Damage, Record, digest, fault
from hookgen.install.scopes import Installation
from recipes._runtime.git import objects

# What the generated .gitignore hides, and the cache that ruff left beside an older ruff.toml.
_LITTER = ("__pycache__/*", ".DS_Store", "*.orig", "*.swp", "*~", ".*_cache/*", ".*_cache/*/*")


@dataclass(frozen=True)
class Rendered:
    # The files that hookgen owns, by their names in installed.json.
    generated: dict[str, bytes]
    # The answers file and installed.json.
    records: dict[Path, bytes]
    # The files that are the user's once they have been written.
    starters: dict[Path, bytes]


@dataclass(frozen=True)
class Difference:
    name: str
    damage: Damage
    # From what the release renders, to what is on disk.
    change: FileChange


class Unproven(HookgenError):
    """The release that the files come from is not at hand."""

    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(problem)
        self.fix = fix


def rendered(installation: Installation, template: Template, answers: Answers) -> Rendered:
    files = template.render(installation.answers_file, installation.scope, answers.written())
    records = {p: files.pop(p) for p in (installation.answers_file, installation.record_file)}
    generated = {}
    for name in Record.of(json.loads(records[installation.record_file])).files:
        inside = installation.folder / name
        generated[name] = files.pop(inside if inside in files else installation.path_of(name))
    if installation.defers_to_project:
        generated.pop(SKILL, None)
    return Rendered(generated, records, files)


def is_trusted(installation: Installation) -> bool:
    """Return whether the template that the answers name may be fetched without asking."""
    url = installation.stored().template_url
    return not installation.is_shared or source.is_trusted(url, installation.root)


def pinned(
    installation: Installation,
    *,
    dry_run: bool = False,
    trusted: bool = False,
    unsettled: Collection[str] = (),
) -> Template:
    """Return the template that is installed, for a change that must not update everything else.

    Where it cannot be had, hookgen's own is used if that renders the same files. `unsettled` names
    the files that a merge has left unknown.
    """
    answers = installation.required_answers()
    trusted = trusted or is_trusted(installation)
    if trusted and (template := source.recorded(answers.template_url, answers.commit)):
        return template
    template, hashes = source.bundled(dry_run=dry_run), installation.record().files
    if not trusted and not installation.folder.exists():
        return template
    if (trusted and not hashes) or _gives_same_files(installation, template, unsettled):
        return as_recorded(template, answers)
    if not trusted:
        raise source.Untrusted(answers.template_url, installation.answers_file)
    raise HookgenError(
        "The installed hooks come from a template that cannot be reached, and this hookgen's "
        "own differs from it. First run: hookgen update"
    )


def as_recorded(template: Template, answers: Answers) -> Template:
    """Give `template` the address and commit in `answers`, so that the answers do not change."""
    if not answers.template_url or not answers.commit:
        return template
    return replace(template, url=answers.template_url, commit=answers.commit)


def _gives_same_files(
    installation: Installation, template: Template, unsettled: Collection[str]
) -> bool:
    answers, hashes = installation.answers(), installation.record().files
    if not set(answers.recipes) <= set(template.catalogue.recipes):
        return False
    files = rendered(installation, template, answers).generated
    offered = {name: digest(content) for name, content in files.items()}
    return all(name in unsettled for name, _ in offered.items() ^ hashes.items())


def with_edits(installation: Installation, name: str, edited: bytes, new: bytes) -> bytes | None:
    """Return `new` with the user's edits, or None if they conflict or the old text is unknown."""
    with suppress(HookgenError):
        template = pinned(installation, dry_run=True)
        old = rendered(installation, template, installation.answers()).generated.get(name, b"")
        if digest(old) == installation.record().files.get(name):
            return objects.merge(edited.replace(b"\r\n", b"\n"), old, new)
    return None


def differences(installation: Installation, *, trusted: bool = False) -> list[Difference]:
    """Return the generated files that are not as released. Raises Unproven or HookgenError.

    The hashes in installed.json are not used, since whoever edits a file can edit them too.
    """
    answers, own = installation.required_answers(), source.own()
    found = None
    # Try hookgen's own template first: it needs no network. It cannot render a fork's recipe.
    with suppress(HookgenError):
        found = _compare(installation, own)
    if found == []:
        return found
    url = address.public(answers.template_url)
    if not trusted and not is_trusted(installation):
        raise Unproven(
            f"The hooks come from the template {url}, which you have not used on this machine.",
            "If you trust it, run: hookgen verify --trust-template",
        )
    if recorded := source.recorded(answers.template_url, answers.commit):
        return _compare(installation, recorded)
    version = installation.record().version
    if found is None or version not in ("", own.catalogue.version):
        raise Unproven(
            f"The hooks are from version {version}, and its template ({url}) cannot be reached.",
            "Use that version of hookgen, or run: hookgen update",
        )
    return found


def _compare(installation: Installation, template: Template) -> list[Difference]:
    files = rendered(installation, template, installation.answers())
    record = installation.record_file
    found = []
    for name, content in {**files.generated, record.name: files.records[record]}.items():
        path = installation.path_of(name)
        installation.check(path)
        on_disk = documents.read_bytes(path)
        if damage := fault(name, on_disk, digest(content)):
            found.append(Difference(name, damage, FileChange(path, content, on_disk)))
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
