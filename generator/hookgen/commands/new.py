"""hookgen new: scaffolds a recipe of the project's own, and adds its handlers."""

import json
import os
import re
from pathlib import Path
from typing import Annotated

import typer

from hookgen import paths
from hookgen.agents import events
from hookgen.bundle.catalogue import Catalogue, known
from hookgen.errors import HookgenError, UsageError
from hookgen.install import installation, lifecycle, own
from hookgen.install.changes import Changes
from hookgen.install.plugin_install import PluginInstall
from hookgen.install.scopes import Plugin
from hookgen.paths import shown
from hookgen.terminal import options, report, ui

_TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest")


def command(
    name: Annotated[str, typer.Argument(help="Lowercase letters, digits, - and _.")],
    event: Annotated[str, typer.Option(help="The event that starts it, such as PreToolUse.")],
    kind: Annotated[
        events.HandlerType, typer.Option("--type", help="command is a few lines of Python.")
    ] = "command",
    matcher: Annotated[str, typer.Option(help="Which tools or sources, such as Edit|Write.")] = "",
    url: Annotated[str, typer.Option(help="The address of an http handler.")] = "",
    line: Annotated[
        str, typer.Option("--command", metavar="LINE", help="A shell line, in place of Python.")
    ] = "",
    scope: options.WhichScope = None,
) -> None:
    """Start a recipe of your own, which updates never touch."""
    target = installation.single(Path.cwd(), scope)
    if isinstance(target, Plugin):
        raise HookgenError("Make the recipe in a project, then ship it with: hookgen plugin")
    if isinstance(target, PluginInstall):
        raise HookgenError(
            f"The hooks here come from the plugin {target.plugin.id}, which cannot run a project's "
            "own recipes. To put the hooks in the project, first run: hookgen init --vendor"
        )
    folder = target.own_folder / name
    _check(name, event, kind, matcher, line)
    test = f"test_{name.replace('-', '_')}.py"
    templates = {"recipe.yml": "recipe.yml"}
    if line:
        templates |= {"recipe.py": "command.py", ".gitignore": "gitignore"}
    elif kind == "command":
        templates |= {"recipe.py": "recipe.py", test: "test.py", ".gitignore": "gitignore"}
        matcher = matcher or ("Bash" if event in _TOOL_EVENTS else "")
    values: dict[str, object] = {
        "name": name,
        "event": event,
        "kind": kind,
        "matcher": matcher,
        "url": url or f"http://localhost:8080/hooks/{name}",
        "command": line and _literal(line),
        "can_block": events.takes_exit_2(event),
        "has_tool": event in _TOOL_EVENTS,
        "runtime": Path(os.path.relpath(target.folder, folder)).as_posix(),
    }
    with paths.locked("install"):
        if folder.exists():
            raise HookgenError(f"{shown(folder)} exists already.")
        created = Changes(target.check)
        for file, template in templates.items():
            created.put(folder / file, _rendered(template, values))
        # The handlers come from the manifests on disk, so the new one has to be there first.
        with created.applied():
            plan = lifecycle.settings_plan(target).apply()
    ui.say(f"Created {name}, which runs at {event}", "bold")
    ui.table((change.verb, shown(change.path)) for change in created.items + plan.items)
    report.notes(plan)
    if test in templates:
        ui.say(f"Next: edit recipe.py, and test it with: python3 {shown(folder / test)}")
    elif line:
        ui.say(f"Next: after it has run, see its answer with: hookgen log --recipe {name}")
    else:
        ui.say("Next: fill in the handler in recipe.yml, then run: hookgen doctor --fix")


def _check(name: str, event: str, kind: str, matcher: str, line: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,63}", name):
        raise UsageError(f"{name!r} cannot name a recipe. Use lowercase letters, digits, - and _.")
    if name in Catalogue.bundled().recipes:
        raise UsageError(f"{name} is one of hookgen's recipes. Choose another name.")
    if fault := own.refusal(known(event, events.EVENTS, "event"), kind):
        raise UsageError(fault)
    if matcher and not events.EVENTS[event].takes_matcher:
        raise UsageError(f"{event} takes no matcher.")
    if line and kind != "command":
        raise UsageError(f"--command does not go with --type {kind}.")


def _rendered(template: str, values: dict[str, object]) -> str:
    # Slow to import, and `hookgen --help` loads this module.
    import jinja2

    loader = jinja2.PackageLoader("hookgen", "scaffold")
    environment = jinja2.Environment(loader=loader, keep_trailing_newline=True, trim_blocks=True)
    return environment.get_template(f"{template}.jinja").render(values)


def _literal(text: str) -> str:
    """Return a Python string, in the quotes that formatters choose."""
    return repr(text) if text.count('"') > text.count("'") else json.dumps(text, ensure_ascii=False)
