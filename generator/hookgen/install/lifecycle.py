"""The one path that `init`, `update`, `add`, `remove`, `plugin` and `doctor --fix` share.

Copier renders into a scratch folder; the result is compared with installed.json and the disk.
"""

import json
import time
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.version import Version

from hookgen import documents, paths
from hookgen.agents import settings, wiring
from hookgen.bundle import source
from hookgen.bundle.catalogue import Answers
from hookgen.bundle.render import render
from hookgen.bundle.source import Template
from hookgen.errors import HookgenError
from hookgen.install import ignores, style
from hookgen.install.changes import Changes
from hookgen.install.installation import ANSWERS, Installation, digest
from hookgen.terminal import ui


@dataclass
class Plan:
    installation: Installation
    changes: Changes = field(default_factory=Changes)
    # Edited generated files: those left as they are, and those saved and then replaced.
    kept: list[Path] = field(default_factory=list)
    saved: dict[Path, Path] = field(default_factory=dict)

    def apply(self) -> None:
        for path, copy in self.saved.items():
            paths.state_folder().mkdir(0o700, parents=True, exist_ok=True)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(path.read_bytes())
        self.changes.apply()
        prune(self.installation.folder)


def plan(
    installation: Installation,
    template: Template,
    answers: Answers,
    overwrite: Collection[str] = (),
) -> Plan:
    """What it takes to reach these answers. `overwrite` names edited files that may be replaced.

    The answers come first and installed.json last, so that a run killed in between is finished by
    the next; new files come before the wiring that starts them, and deletions after it.
    """
    _refuse_downgrade(installation, template)
    folder, result = installation.folder, Plan(installation)
    files = render(installation, template, answers)
    new_answers, record = files.pop(installation.answers_file), files.pop(installation.record_file)
    _put_unless_same(result.changes, installation.answers_file, new_answers)
    generated = {
        p.relative_to(folder).as_posix(): c for p, c in files.items() if folder in p.parents
    }
    _plan_generated(result, generated, overwrite)
    for path, content in files.items():
        if folder not in path.parents and not path.exists():
            result.changes.put(path, content)
    rewire(installation, result.changes, answers, json.loads(generated["hooks/hooks.json"]))
    plan_deletions(result, installation.hashes().keys() - generated.keys())
    _put_unless_same(result.changes, installation.record_file, record)
    return result


def rewire(
    installation: Installation,
    changes: Changes,
    answers: Answers,
    hooks_file: wiring.Json | None = None,
) -> None:
    ignores.keep_private(installation, changes)
    if file := installation.settings_file:
        wanted = wiring.wanted(installation, hooks_file)
        before, indent = answers.get("settings_before", {}), style.indent(answers)
        changes.put(file, settings.rewired(settings.read(file), wanted, before, indent))


def plan_deletions(result: Plan, names: Collection[str]) -> None:
    """Delete generated files, but never one that was edited."""
    hashes = result.installation.hashes()
    for name in sorted(names):
        path = result.installation.folder / name
        content = documents.read_bytes(path)
        if content is None or digest(content) == hashes[name]:
            result.changes.put(path, None)
        else:
            result.kept.append(path)


def pinned(installation: Installation, *, dry_run: bool = False) -> Template:
    """The template that is installed, for a change that must not update everything else."""
    answers = recorded_answers(installation)
    if template := source.recorded(answers):
        return template
    template = source.own(dry_run=dry_run)
    hashes = installation.hashes()
    record = render(installation, template, answers)[installation.record_file]
    if hashes and json.loads(record)["files"] != hashes:
        raise HookgenError(
            "The installed hooks come from a template that cannot be reached, and this hookgen's "
            "own differs from it. First run: hookgen update"
        )
    if "_commit" not in answers:
        return template
    return replace(template, url=answers["_src_path"], commit=str(answers["_commit"]))


def recorded_answers(installation: Installation) -> Answers:
    answers = installation.answers()
    if not answers:
        raise HookgenError(f"{installation.answers_file} is missing. Run: hookgen init")
    return answers


def repair(installation: Installation) -> list[str]:
    """Restore generated files that cannot work, and rewire. Returns a line for each thing done."""
    answers = recorded_answers(installation)
    damage = installation.damage()
    broken = [n for n, fault in damage.items() if fault != "edited" or not loads(installation, n)]
    if broken:
        result = plan(installation, pinned(installation), answers, overwrite=broken)
    else:
        result = Plan(installation)
        rewire(installation, result.changes, answers)
    result.apply()
    return [
        *(f"Wrote {ui.shown(change.path)}" for change in result.changes.items),
        *(f"Saved the old {path.name} as {ui.shown(copy)}" for path, copy in result.saved.items()),
    ]


def prune(folder: Path) -> None:
    """Remove the bytecode of deleted modules, and the folders that are then empty."""
    for cached in folder.rglob("__pycache__/*.pyc"):
        if not (cached.parents[1] / f"{cached.name.partition('.')[0]}.py").exists():
            cached.unlink()
    for path in sorted([folder, *folder.rglob("*")], reverse=True):
        if path.is_dir() and not path.is_symlink() and not any(path.iterdir()):
            path.rmdir()


def _plan_generated(result: Plan, generated: dict[str, bytes], overwrite: Collection[str]) -> None:
    installation, clashes = result.installation, []
    hashes = installation.hashes()
    backups = paths.state_folder() / "saved" / time.strftime("%Y%m%d-%H%M%S")
    for name, content in generated.items():
        path = installation.folder / name
        on_disk = documents.read_bytes(path)
        if on_disk is None or digest(on_disk) in (hashes.get(name), digest(content)):
            _put_unless_same(result.changes, path, content)
        elif name in overwrite or (overwrite and not hashes):
            result.saved[path] = backups / name
            result.changes.put(path, content)
        elif digest(content) == hashes.get(name):
            result.kept.append(path)
        else:
            clashes.append(path)
    if clashes:
        raise HookgenError(_clash_message(installation, clashes))


def _clash_message(installation: Installation, clashes: list[Path]) -> str:
    lines = ["These files are not as hookgen wrote them, and would be overwritten:"]
    lines += [f"  {ui.shown(path)}" for path in clashes]
    if not installation.answers_file.exists():
        return "\n".join([*lines, "Nothing was written. Move them away, and try again."])
    lines.append("Nothing was written.")
    if installation.scope in ("project", "plugin"):
        name = installation.answers_file.name
        option = "" if name == ANSWERS else f" -a {name}"
        lines.append(f"To merge your edits, commit them and run: copier update --defaults{option}")
    lines.append("To replace them and save the old copies, run: hookgen update --force")
    return "\n".join(lines)


def _put_unless_same(changes: Changes, path: Path, content: bytes) -> None:
    on_disk = documents.read_bytes(path)
    if on_disk is None or digest(on_disk) != digest(content):
        changes.put(path, content)


def _refuse_downgrade(installation: Installation, template: Template) -> None:
    installed, offered = installation.record().get("version"), template.catalogue.version
    if installed and Version(offered) < Version(installed):
        raise HookgenError(
            f"{ui.shown(installation.record_file)} has version {installed}, and the template at "
            f"{template.url} is older ({offered}). Upgrade hookgen, then try again."
        )


def loads(installation: Installation, name: str) -> bool:
    """Whether an edited file still works as far as its syntax and shape go."""
    content = (installation.folder / name).read_bytes()
    try:
        if name.endswith(".py"):
            compile(content, name, "exec")
        elif name.endswith(".json"):
            from hookgen.bundle import shapes

            if not shapes.fits(name, json.loads(content)):
                return False
    except (SyntaxError, ValueError):
        return False
    return bool(content.strip()) and name != "installed.json"
