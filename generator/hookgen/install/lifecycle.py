"""Plans the one path that `init`, `update`, `add`, `remove`, `plugin` and `doctor --fix` share.

Copier renders into a scratch folder; the result is compared with installed.json and the disk.
"""

import json
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from hookgen import git, paths
from hookgen.bundle import packed, source
from hookgen.bundle.catalogue import Answers, is_older
from hookgen.bundle.render import render
from hookgen.bundle.source import Template, trust
from hookgen.errors import HookgenError
from hookgen.install import ignores, merging
from hookgen.install.changes import Outdated
from hookgen.install.installation import ANSWERS, at
from hookgen.install.plan import InstallPlan
from hookgen.install.record import SKILL, Record, digest, has_bad_line_ends
from hookgen.install.scopes import HOOKS_FILE, Installation, Project


@dataclass(frozen=True)
class Rendered:
    answers: bytes
    record: bytes
    # The files that hookgen owns, by their names in the record.
    generated: dict[str, bytes]
    # The files that are the user's once they have been written.
    starters: dict[Path, bytes]


def plan(
    installation: Installation,
    template: Template,
    answers: Answers,
    overwrite: Collection[str] = (),
) -> InstallPlan:
    """What it takes to reach these answers. `overwrite` names edited files that may be replaced.

    The answers come first and installed.json last, so that a run killed in between is finished by
    the next; new files come before the handlers that start them, and deletions after those.
    """
    _refuse_downgrade(installation, template)
    result = InstallPlan(installation, answers)
    result.changes.read(installation.answers_file)
    for path in installation.wired_files(answers):
        result.changes.read(path)
    in_order = {name: sorted(answers[name]) for name in ("recipes", "offered") if name in answers}
    answers = answers | in_order | {"settings_before": installation.settings_before(answers)}
    result.answers = answers
    files = rendered(installation, template, answers)
    _put_unless_same(result, installation.answers_file, files.answers)
    _plan_generated(result, files.generated, overwrite)
    for path, content in files.starters.items():
        if not path.exists() and not path.is_symlink():
            result.changes.put(path, content)
    ignores.keep_private(installation, result.changes)
    result.wire(installation, answers, files.generated)
    _plan_obsolete(result, files.generated)
    _put_unless_same(result, installation.record_file, files.record)
    return result


def rendered(installation: Installation, template: Template, answers: Answers) -> Rendered:
    files = render(installation.answers_file, installation.scope, template, answers)
    answers_text = files.pop(installation.answers_file)
    record = files.pop(installation.record_file)
    generated = {}
    for name in Record.of(json.loads(record)).files:
        inside = installation.folder / name
        generated[name] = files.pop(inside if inside in files else installation.path_of(name))
    if not installation.has_skill:
        generated.pop(SKILL, None)
    return Rendered(answers_text, record, generated, files)


def rewiring(installation: Installation) -> InstallPlan:
    """What it takes to wire the files that are there, with no template."""
    result = InstallPlan(installation, recorded_answers(installation))
    ignores.keep_private(installation, result.changes)
    hooks_file = result.changes.read(installation.folder / HOOKS_FILE)
    if not hooks_file:
        raise HookgenError(f"{installation.folder} has no {HOOKS_FILE}. Run: hookgen doctor --fix")
    result.wire(installation, result.answers, {HOOKS_FILE: hooks_file})
    return result


def caught_up(installation: Installation, previous: Answers, answers: Answers) -> Answers:
    """The answers, with what another command has changed since `previous` was read."""
    present = installation.answers()
    if previous and (not present or present.get("_commit") != previous.get("_commit")):
        raise Outdated("Another command changed the hooks meanwhile. Try again.")
    return dict(merging.merged(previous, answers, present))


def recorded_answers(installation: Installation) -> Answers:
    answers = installation.answers()
    if not answers:
        raise HookgenError(f"{installation.answers_file} is missing. Run: hookgen init")
    return answers


def trusts(installation: Installation, answers: Answers) -> bool:
    """Whether the template that the answers name may be fetched without asking."""
    url = answers.get("_src_path", "")
    return not installation.is_shared or trust.is_trusted(url, installation.root)


def pinned(
    installation: Installation,
    *,
    dry_run: bool = False,
    trusted: bool = False,
    unsettled: Collection[str] = (),
) -> Template:
    """The template that is installed, for a change that must not update everything else.

    Where it cannot be had, hookgen's own is used if that renders the same files. `unsettled` names
    the files that a merge has left unknown.
    """
    answers = recorded_answers(installation)
    trusted = trusted or trusts(installation, answers)
    if trusted and (template := source.recorded(answers)):
        return template
    template, hashes = source.bundled(dry_run=dry_run), installation.record().files
    if not trusted and not installation.folder.exists():
        return template
    if (hashes or not trusted) and not _renders(installation, template, unsettled):
        if not trusted:
            raise trust.Untrusted(answers["_src_path"], installation.answers_file)
        raise HookgenError(
            "The installed hooks come from a template that cannot be reached, and this hookgen's "
            "own differs from it. First run: hookgen update"
        )
    return as_recorded(template, answers)


def as_recorded(template: Template, answers: Answers) -> Template:
    """The same files under the recorded address, so that the team's answers do not change."""
    if not {"_src_path", "_commit"} <= answers.keys():
        return template
    return replace(template, url=answers["_src_path"], commit=str(answers["_commit"]))


def _renders(installation: Installation, template: Template, unsettled: Collection[str]) -> bool:
    """Whether the template gives the installed files, apart from the `unsettled` ones."""
    answers, hashes = installation.answers(), installation.record().files
    if not set(answers.get("recipes", ())) <= {*template.catalogue.recipes}:
        return False
    files = rendered(installation, template, answers).generated
    offered = {name: digest(content) for name, content in files.items()}
    return all(name in unsettled for name, _ in offered.items() ^ hashes.items())


def _plan_generated(
    result: InstallPlan, generated: dict[str, bytes], overwrite: Collection[str]
) -> None:
    installation, clashes = result.installation, []
    hashes = installation.record().files
    for name, content in generated.items():
        path = installation.path_of(name)
        on_disk = result.changes.read(path)
        if on_disk is None or digest(on_disk) in (hashes.get(name), digest(content)):
            _put_unless_same(result, path, content)
        elif name in overwrite or (overwrite and not hashes):
            result.overwrite(path, content)
        elif digest(content) == hashes.get(name):
            # Edited by the user, and not changed by the template.
            result.kept.append(path)
        elif merged := _with_edits(installation, name, on_disk, content):
            result.changes.put(path, merged)
            result.notes.append(f"Your edits to {paths.shown(path)} were carried over.")
        elif name == SKILL and _is_local_skill(installation, on_disk):
            result.changes.put(path, content)
        else:
            clashes.append(path)
    if clashes:
        raise HookgenError(_clash_message(installation, clashes))


def _with_edits(installation: Installation, name: str, edited: bytes, new: bytes) -> bytes | None:
    """Return `new` with the user's edits, or None if they conflict or the old text is unknown."""
    expected = installation.record().files.get(name)
    if expected is None:
        return None
    try:
        template = pinned(installation, dry_run=True)
        old = rendered(installation, template, installation.answers()).generated.get(name, b"")
    except HookgenError:
        return None
    if digest(old) != expected:
        return None
    return git.merged_file(old, edited.replace(b"\r\n", b"\n"), new)


def _is_local_skill(installation: Installation, content: bytes) -> bool:
    """Return whether a project is taking the skill over from a local installation."""
    if not isinstance(installation, Project) or not git.top(installation.root):
        return False
    local = Record.read(at("local", installation.root).record_file)
    return digest(content) == local.files.get(SKILL)


def _plan_obsolete(result: InstallPlan, generated: dict[str, bytes]) -> None:
    """Delete what is no longer generated, such as the modules of a release before the bundle."""
    installation, already_kept = result.installation, len(result.kept)
    hashes = installation.record().files
    result.delete({installation.path_of(n): hashes[n] for n in hashes.keys() - generated.keys()})
    if result.kept[already_kept:]:
        result.notes.append(
            "The hooks no longer use the edited files above. To keep an edit to a recipe, make it "
            f"again in {paths.shown(installation.folder / packed.NAME)}. Then delete the old file."
        )


def edits_deleted_by_copier(installation: Installation) -> list[Path]:
    """Return the edited files that HEAD has and `copier update` has removed without a word."""
    try:
        before = Record.of(json.loads(git.committed(installation.record_file) or "{}"))
    except (ValueError, AttributeError):
        return []
    found = []
    for name in sorted(before.files.keys() - installation.record().files.keys()):
        path = installation.path_of(name)
        content = None if path.exists() else git.committed(path)
        if content and content.strip() and digest(content) != before.files[name]:
            found.append(path)
    return found


def _clash_message(installation: Installation, clashes: list[Path]) -> str:
    lines = ["These files are not as hookgen wrote them, and would be overwritten:"]
    lines += [f"  {paths.shown(path)}" for path in clashes]
    if not installation.answers_file.exists():
        return "\n".join([*lines, "Nothing was written. Move them away, and try again."])
    lines.append("Nothing was written.")
    if installation.is_shared:
        name = installation.answers_file.name
        option = "" if name == ANSWERS else f" -a {name}"
        lines.append(f"To merge your edits, commit them and run: copier update --defaults{option}")
    lines.append("To replace them and save the old copies, run: hookgen update --force")
    return "\n".join(lines)


def _put_unless_same(result: InstallPlan, path: Path, content: bytes) -> None:
    on_disk = result.changes.read(path)
    if (
        on_disk is None
        or digest(on_disk) != digest(content)
        or has_bad_line_ends(path.name, on_disk)
    ):
        result.changes.put(path, content)


def _refuse_downgrade(installation: Installation, template: Template) -> None:
    installed, offered = installation.record().version, template.catalogue.version
    if is_older(offered, installed):
        raise HookgenError(
            f"{paths.shown(installation.record_file)} has version {installed}, and the template at "
            f"{template.url} is older ({offered}). Upgrade hookgen, then try again."
        )
