"""hookgen explain. It runs the bundled guard, and reads only JSON from an installation."""

from pathlib import Path
from typing import Annotated

import typer

from hookgen import BUNDLE
from hookgen.doctor import caution
from hookgen.errors import HookgenError
from hookgen.install import installation
from hookgen.terminal import options
from recipes._runtime import BadInput, Event, config
from recipes.guard import cli


def command(
    line: Annotated[
        str | None, typer.Argument(metavar="[COMMAND]", help="A command line, in quotes.")
    ] = None,
    file: Annotated[str | None, typer.Option(metavar="PATH", help="An edit of this file.")] = None,
    content: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The lines that the edit adds.")
    ] = None,
    tool: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A call of this tool, such as Read or mcp__db__query."),
    ] = None,
    tool_input: Annotated[
        str | None, typer.Option("--input", metavar="JSON", help="The tool's input.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show what the guard would answer to a command, an edit or a tool call. Runs nothing."""
    values = {"--file": file, "--content": content, "--tool": tool, "--input": tool_input}
    arguments = [f"{name}={value}" for name, value in values.items() if value is not None]
    arguments += ["--json"] * as_json + ([] if line is None else ["--", line])
    cwd = Path.cwd()
    caution.apply(cwd)
    folders = [one.folder for one in installation.discover(cwd)]
    folder = str(next((one for one in folders if (one / "recipes" / "guard").is_dir()), BUNDLE))
    try:
        event = Event("", {"cwd": str(cwd)}, folder)
        event.config = config.layered(config.defaults(folder, []), folder, event.project, [])
        if folder == str(BUNDLE):
            event.config["recipes"] = []
        guard = config.completed(str(BUNDLE), "guard", event.config.get("guard", {}))
        raise typer.Exit(cli.main(arguments, event, guard))
    except BadInput as error:
        raise HookgenError(str(error)) from None
