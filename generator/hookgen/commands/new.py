"""hookgen new: scaffolds a recipe of the project's own, and wires it."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hookgen.install import installation
from hookgen.terminal import options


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
    scope: options.WhichScope = None,
) -> None:
    """Start a recipe of your own, which updates never touch."""
    from hookgen.scaffold import create

    create(installation.one(Path.cwd(), scope), name, event, handler_type.value, matcher, url)
