"""Plans every change to an installation: what the answers need, compared with what is there."""

import json
from collections.abc import Collection

from hookgen import documents, git
from hookgen.agents import copilot, launcher, settings
from hookgen.agents.agent import handlers_in
from hookgen.bundle import packed
from hookgen.bundle.catalogue import is_older
from hookgen.bundle.template import Template
from hookgen.errors import HookgenError
from hookgen.install import ignores, marketplace, merging, release, targets
from hookgen.install.answers import Answers
from hookgen.install.changes import Outdated
from hookgen.install.installation import ANSWERS, at
from hookgen.install.plan import InstallPlan
from hookgen.install.plugin_install import PluginInstall
from hookgen.install.record import SKILL, Record, digest, fault
from hookgen.install.scopes import HOOKS_FILE, Installation, Plugin, Project
from hookgen.paths import shown


def plan(
    installation: Installation,
    template: Template,
    answers: Answers,
    previous: Answers,
    *,
    overwrite: Collection[str] = (),
    leaving: Installation | None = None,
) -> InstallPlan:
    """Plan the change from the `previous` answers to these, in any scope.

    `overwrite` names the edited files that may be replaced. `leaving` is the installation whose
    place this one takes, when a project moves between committed hooks and a plugin.
    """
    result = InstallPlan(installation)
    result.read(installation.answers_file)
    # Another command may have changed the answers while this one asked its questions.
    present = installation.answers()
    if previous and (not present or present.commit != previous.commit):
        raise Outdated("Another command changed the hooks meanwhile. Try again.")
    values = merging.merged(previous.written(), answers.written(), present.written())
    result.answers = Answers.read(values, installation.answers_file)
    if leaving:
        _take_out(result, leaving)
    if isinstance(installation, PluginInstall):
        installation.put_files(result, leaving)
    else:
        _put_files(result, template, overwrite)
    if isinstance(leaving, PluginInstall):
        leaving.hand_over_config(result)
    _put_settings(result)
    return result


def settings_plan(installation: Installation) -> InstallPlan:
    """Plan the hook settings for the files that are there. This needs no template."""
    result = InstallPlan(installation, installation.required_answers())
    _put_settings(result)
    return result


def removal(installation: Installation) -> InstallPlan:
    """Plan an uninstall. This needs no template, and deletes no file that was edited."""
    result = InstallPlan(installation)
    starters = installation.record().written_once
    result.delete({installation.folder.parent / name: starters[name] for name in starters})
    ignores.take_out(installation, result)
    _take_out(result, installation)
    return result


def _put_settings(result: InstallPlan) -> None:
    installation = result.installation
    ignores.keep_private(installation, result)
    if isinstance(installation, Project) and ignores.is_unignored(installation):
        # A newer release may have more files.
        ignores.unignore(installation, result)
    if isinstance(installation, PluginInstall):
        installation.put_settings(result, result.answers)
        return
    path = installation.folder / HOOKS_FILE
    if not (content := result.read(path)):
        raise HookgenError(f"{installation.folder} has no {HOOKS_FILE}. Run: hookgen doctor --fix")
    hooks_file = documents.parse_json(documents.decode(content, path), path)
    if isinstance(installation, Plugin):
        marketplace.add_entry(result)
        if content != documents.read_bytes(path):
            result.notes += map(" ".join, copilot.rejections(hooks_file.get("hooks", {})))
    elif any(map(launcher.is_from_first_release, handlers_in(settings.ours(hooks_file)))):
        raise HookgenError("The hooks here are from version 0.1.0. First run: hookgen update")
    else:
        targets.put(result, installation, result.answers, hooks_file)


def _take_out(result: InstallPlan, installation: Installation) -> None:
    """Remove the hook settings, then the generated files, and the answers last."""
    if isinstance(installation, PluginInstall):
        installation.put_settings(result, None)
        result.put(installation.answers_file, None)
        return
    if isinstance(installation, Plugin):
        marketplace.remove_entry(result)
    else:
        targets.put(result, installation, installation.stored(), None)
    if isinstance(installation, Project):
        ignores.remove_block(result, installation.root / ignores.ATTRIBUTES)
    hashes = installation.record().files
    if not hashes and any(installation.folder.rglob("*.py")) and installation.stored():
        raise HookgenError(
            f"{installation.record_file} is damaged, so edited files cannot be told from "
            "generated ones. First run: hookgen doctor --fix"
        )
    result.delete({installation.path_of(name): hashes[name] for name in hashes})
    result.put(installation.record_file, None)
    result.put(installation.answers_file, None)


def _put_files(result: InstallPlan, template: Template, overwrite: Collection[str]) -> None:
    installation, answers = result.installation, result.answers
    record, version = installation.record(), template.catalogue.version
    if is_older(version, record.version):
        raise HookgenError(
            f"{shown(installation.record_file)} has version {record.version}, and the template at "
            f"{template.url} is older ({version}). Upgrade hookgen, then try again."
        )
    answers.recipes.sort()
    answers.offered.sort()
    if installation.settings_file:
        answers.settings_before = targets.settings_before(result)
    answers.hookgen_wrote = version
    files = release.rendered(installation, template, answers)
    _put_generated(result, files.generated, overwrite)
    _delete_obsolete(result, files.generated)
    for path, content in files.starters.items():
        if path == installation.root / ignores.ATTRIBUTES:
            ignores.copy_block(result, path, content)
        elif not path.exists() and not path.is_symlink():
            result.put(path, content)
    for path, content in files.records.items():
        if fault(path.name, result.read(path), digest(content)):
            result.put(path, content)


def _put_generated(
    result: InstallPlan, generated: dict[str, bytes], overwrite: Collection[str]
) -> None:
    installation, clashes = result.installation, []
    hashes = installation.record().files
    if isinstance(installation, Project) and git.top(installation.root):
        # A project takes the skill over from a local installation.
        local = Record.read(at("local", installation.root).record_file).files
        if SKILL in local:
            hashes.setdefault(SKILL, local[SKILL])
    for name, content in generated.items():
        path = installation.path_of(name)
        on_disk = result.read(path)
        if not fault(name, on_disk, digest(content)):
            continue
        if on_disk is None or digest(on_disk) in (hashes.get(name), digest(content)):
            result.put(path, content)
        elif name in overwrite or installation.record_file.name in overwrite:
            result.overwrite(path, content)
        elif digest(content) == hashes.get(name):
            # Edited by the user, and not changed by the template.
            result.note_kept(path)
        elif merged := release.with_edits(installation, name, on_disk, content):
            result.put(path, merged)
            result.notes.append(f"Your edits to {shown(path)} were carried over.")
        else:
            clashes.append(f"  {shown(path)}")
    if clashes:
        problem = "These files are not as hookgen wrote them, and would be overwritten:"
        raise HookgenError("\n".join([problem, *clashes, *_ways_past_a_clash(installation)]))


def _ways_past_a_clash(installation: Installation) -> list[str]:
    if not installation.answers_file.exists():
        return ["Nothing was written. Move them away, and try again."]
    lines = ["Nothing was written."]
    if installation.is_shared:
        name = installation.answers_file.name
        option = "" if name == ANSWERS else f" -a {name}"
        lines.append(f"To merge your edits, commit them and run: copier update --defaults{option}")
    return [*lines, "To replace them and save the old copies, run: hookgen update --force"]


def _delete_obsolete(result: InstallPlan, generated: dict[str, bytes]) -> None:
    """Delete what is no longer generated, such as 0.2.0's modules, but keep each edited file."""
    installation = result.installation
    hashes = installation.record().files
    obsolete = {installation.path_of(name): hashes[name] for name in hashes.keys() - generated}
    if SKILL in hashes and installation.path_of(SKILL) != installation.folder / SKILL:
        # Plain copier leaves a personal skill in the folder, where the client does not look.
        obsolete[installation.folder / SKILL] = hashes[SKILL]
    kept = result.delete(obsolete)
    for name, content in edits_deleted_by_copier(installation).items():
        if name in generated:
            continue
        kept.append(path := installation.path_of(name))
        result.put(path, content)
        result.notes.append(f"Copier deleted {shown(path)}, which had your edits. It is restored.")
    if kept:
        result.notes.append(
            "The hooks no longer use the edited files above. To keep an edit to a recipe, make it "
            f"again in {shown(installation.folder / packed.NAME)}. Then delete the old file."
        )


def edits_deleted_by_copier(installation: Installation) -> dict[str, bytes]:
    """Return, from git, each edited file that a plain `copier update` has deleted.

    Copier deletes a file that the template no longer renders, edited or not, but only in a clean
    tree. It does not update `hookgen_wrote`, so an older version there shows that copier ran last.
    """
    record = installation.record()
    # With no installed.json, it was not copier that deleted the files.
    if not record.files or installation.stored().hookgen_wrote == record.version:
        return {}
    for commit in ("HEAD", git.before_last_deletion(installation.folder)):
        try:
            before = Record.of(json.loads(git.committed(installation.record_file, commit) or "{}"))
        except (ValueError, AttributeError):
            continue
        edits, deleted = {}, sorted(before.files.keys() - record.files.keys())
        for name in deleted:
            path = installation.path_of(name)
            content = None if path.exists() else git.committed(path, commit)
            if content and digest(content) != before.files[name]:
                edits[name] = content
        if deleted and before.version != record.version:
            return edits
    return {}
