"""What `doctor --fix` does to an installation."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from hookgen import BUNDLE, documents, git, paths
from hookgen.bundle import packed, shapes
from hookgen.bundle.template import Template
from hookgen.errors import HookgenError
from hookgen.install import lifecycle, marketplace, merging, release, style, targets
from hookgen.install.answers import Answers
from hookgen.install.plan import InstallPlan
from hookgen.install.plugin_install import PluginInstall
from hookgen.install.record import Record, has_bad_line_ends
from hookgen.install.scopes import Installation
from recipes._runtime.jsontext import without_comments
from recipes._runtime.text import has_conflict_markers

# The answers that hookgen keeps for itself, for which either branch's value will do.
_OWN_RECORDS = ("_commit", "hookgen_wrote", "detected.", "settings_before.", "written_once.")


def repair(installation: Installation) -> list[str]:
    """Resolve a merge, restore generated files that cannot work, and update the hook settings.

    Returns a line for each thing done.
    """
    with paths.locked("install"):
        joined, unsettled = _joined(installation)
        with joined.applied():
            restored = _restored(installation, joined, unsettled).apply()
    merged = sorted(change.path for change in joined.items)
    lines = [f"Joined both branches in {paths.shown(path)}; git add it" for path in merged]
    lines += [f"Wrote {paths.shown(c.path)}" for c in restored.items if c.path not in merged]
    return list(dict.fromkeys(lines + joined.notes + restored.notes))


def loads(installation: Installation, name: str) -> bool:
    """Return True if an edited file still has a valid syntax and shape."""
    content = installation.path_of(name).read_bytes()
    try:
        if name == packed.NAME:
            packed.require_whole(content)
        elif name.endswith(".py"):
            compile(content, name, "exec")
        elif name.endswith(".json") and not shapes.fits(name, json.loads(content)):
            return False
    except (SyntaxError, ValueError, RecursionError):
        return False
    if name == installation.record_file.name:
        return bool(installation.record().files)
    return bool(content.strip()) and not has_bad_line_ends(name, content)


def _restored(installation: Installation, joined: InstallPlan, unsettled: set[str]) -> InstallPlan:
    answers, damage = installation.required_answers(), installation.damage()
    broken = {n for n, fault in damage.items() if fault != "edited" or not loads(installation, n)}
    if isinstance(installation, PluginInstall):
        template = Template(BUNDLE)
    elif broken or joined.items or lifecycle.edits_deleted_by_copier(installation):
        template = release.pinned(installation, unsettled=unsettled)
    else:
        return lifecycle.settings_plan(installation)
    return lifecycle.plan(installation, template, answers, answers, overwrite=broken | unsettled)


def _joined(installation: Installation) -> tuple[InstallPlan, set[str]]:
    """Resolve git's conflicts in what the rest is rendered from, by taking both sides' changes.

    Also returns the generated files on whose content the two sides disagree.
    """
    result, unsettled = InstallPlan(installation), set()
    answers_file, record_file = installation.answers_file, installation.record_file
    if texts := _versions(result, answers_file):
        values = _union(answers_file, [documents.parse_yaml(text, answers_file) for text in texts])
        result.overwrite(answers_file, yaml.safe_dump(values))
        answers = Answers.read(values, answers_file)
    else:
        answers = installation.stored()
    if texts := _versions(result, record_file):
        base, ours, theirs = (_parsed(text, record_file) for text in texts)
        unsettled = {n for n, _ in Record.of(ours).files.items() ^ Record.of(theirs).files.items()}
        result.put(record_file, json.dumps(merging.merged(base, ours, theirs)))
    was_merging = bool(result.items)
    if installation.settings_file:
        files = [target.path for target in targets.of(installation, answers)]
    else:
        files = [installation.root / marketplace.MANIFEST]
    for path in (*files, installation.config_file):
        if texts := _versions(result, path):
            value = _union(path, [_parsed(text, path) for text in texts])
            result.overwrite(path, style.rewritten(texts[1], value))
        elif was_merging:
            _join_repeated_keys(result, path)
    return result, unsettled


def _join_repeated_keys(result: InstallPlan, path: Path) -> None:
    """Merge a key that both branches added. Git keeps both, and JSON readers take the last."""

    def joined(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        value: dict[str, Any] = {}
        for key, item in pairs:
            value[key] = merging.merged(merging.ABSENT, item, value.get(key, merging.ABSENT))
        return value

    # A file that is missing or does not parse is left to the next step, which says why.
    with suppress(ValueError):
        text = (result.read(path) or b"").decode()
        value = json.loads(without_comments(text).encode(), object_pairs_hook=joined)
        if isinstance(value, dict) and (new := style.rewritten(text, value)) != text:
            result.overwrite(path, new)


def _versions(result: InstallPlan, path: Path) -> list[str]:
    """Return the texts of the common ancestor, ours and theirs, if the file is in conflict."""
    content = result.read(path)
    if not content or not has_conflict_markers(content):
        return []
    return [git.before_conflict(path), *merging.sides(documents.decode(content, path))]


def _parsed(text: str, path: Path) -> dict[str, Any]:
    return documents.parse_json(without_comments(text), path)


def _union(path: Path, versions: list[dict[str, Any]]) -> dict[str, Any]:
    def refuse(place: str) -> None:
        if not place.startswith(_OWN_RECORDS):
            raise HookgenError(
                f"The two branches disagree on {place} in {paths.shown(path)}. Choose one there."
            )

    base, ours, theirs = versions
    return dict(merging.merged(base, ours, theirs, refuse))
