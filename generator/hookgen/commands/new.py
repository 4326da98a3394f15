"""hookgen new: scaffolds a recipe of the project's own, and adds its handlers."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hookgen import paths, scaffold
from hookgen.errors import HookgenError
from hookgen.install import installation, lifecycle
from hookgen.install.changes import Changes
from hookgen.install.plugin_install import PluginInstall
from hookgen.install.scopes import Plugin
from hookgen.paths import shown
from hookgen.terminal import options, report, ui


class HandlerType(StrEnum):
    command = "command"
    http = "http"
    mcp_tool = "mcp_tool"
    prompt = "prompt"
    agent = "agent"


def command(
    name: Annotated[str, typer.Argument(help="Lowercase letters, digits, - and _.")],
    event: Annotated[str, typer.Option(help="The event that starts it, such as PreToolUse.")],
    handler_type: Annotated[
        HandlerType, typer.Option("--type", help="command is a few lines of Python.")
    ] = HandlerType.command,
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
            f"The hooks here are the plugin {target.plugin.id}, which starts no recipe from the "
            "project. To keep the hooks in the project, first run: hookgen init --vendor"
        )
    with paths.locked("install"):
        files = scaffold.first_files(target, name, event, handler_type.value, matcher, url, line)
        created = Changes(target.check)
        for path, text in files.items():
            created.put(path, text)
        # The handlers come from the manifests on disk, so the new one has to be there first.
        with created.applied():
            plan = lifecycle.settings_plan(target).apply()
    ui.say(f"Created {name}, which runs at {event}", "bold")
    ui.table((change.verb, shown(change.path)) for change in created.items + plan.items)
    report.notes(plan)
    if test := next((path for path in files if path.name.startswith("test_")), None):
        ui.say(f"Next: edit recipe.py, and test it with: python3 {shown(test)}")
    elif line:
        ui.say(f"Next: after it has run, see its answer with: hookgen log --recipe {name}")
    else:
        ui.say("Next: fill in the handler in recipe.yml, then run: hookgen doctor --fix")
