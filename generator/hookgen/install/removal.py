"""Undoes an installation. It needs no template, and never deletes a file that was edited."""

from contextlib import suppress

from hookgen import documents
from hookgen.agents import marketplace, settings
from hookgen.errors import HookgenError
from hookgen.install import ignores, lifecycle, style
from hookgen.install.installation import Installation, digest
from hookgen.install.lifecycle import Plan


def plan(installation: Installation) -> Plan:
    """The wiring goes first and the answers last, so that the next run finishes a killed one."""
    result, answers = Plan(installation), installation.answers()
    if not installation.hashes() and any(installation.folder.rglob("*.py")) and answers:
        raise HookgenError(
            f"{installation.record_file} is damaged, so edited files cannot be told from "
            "generated ones. First run: hookgen doctor --fix"
        )
    if file := installation.settings_file:
        before, indent = answers.get("settings_before", {}), style.indent(answers)
        result.changes.put(file, settings.rewired(settings.read(file), {}, before, indent))
    else:
        marketplace.take_out(installation, answers, result.changes)
    ignores.take_out(installation, result.changes)
    for name, starting_hash in installation.record().get("written_once", {}).items():
        path = installation.folder.parent / name
        content = documents.read_bytes(path)
        if content is not None and digest(content) != starting_hash:
            result.kept.append(path)
        elif not path.is_symlink():
            result.changes.put(path, None)
    lifecycle.plan_deletions(result, installation.hashes())
    result.changes.put(installation.record_file, None)
    result.changes.put(installation.answers_file, None)
    return result


def apply(result: Plan) -> None:
    result.apply()
    root = result.installation.root
    for name in (".claude", ".claude-plugin", "plugins") if root.name != ".claude" else ():
        if any(root / name in change.path.parents for change in result.changes.items):
            with suppress(OSError):
                (root / name).rmdir()
