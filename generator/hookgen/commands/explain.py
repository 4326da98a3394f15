"""hookgen explain. It runs the bundled guard, and reads only JSON from an installation."""

from pathlib import Path
from typing import Annotated

import typer

from hookgen import BUNDLE
from hookgen.doctor import caution, setup
from hookgen.doctor.installed import code, copy
from hookgen.errors import HookgenError
from hookgen.install import installation, thin
from hookgen.paths import shown
from hookgen.terminal import options, ui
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
    installed = _installed_guard(cwd)
    folder = str(installed or BUNDLE)
    problems: list[str] = []
    try:
        event = Event("", {"cwd": str(cwd)}, folder)
        defaults = config.defaults(folder, problems)
        event.config = config.layered(defaults, folder, event.project, problems)
        event.config["recipes"] = ["guard"] if installed else []
        # An older installation lacks the newer options.
        guard = config.completed(str(BUNDLE), "guard", event.config.get("guard", {}))
        status = cli.main(arguments, event, guard)
    except BadInput as error:
        raise HookgenError(str(error)) from None
    if installed and not code.looks_bundled(installed):
        problems.append(
            f"This is hookgen's guard. The one in {shown(installed)} is edited, or from another "
            "version or a fork, and may answer otherwise."
        )
    for problem in problems:
        ui.say(f"Note: {problem}", "yellow", stderr=True)
    raise typer.Exit(status)


def _installed_guard(cwd: Path) -> Path | None:
    """The folder of the nearest installation or enabled plugin that has the guard."""
    folders = [one.folder for one in installation.discover(cwd)]
    folders += [one.folder for one in copy.find(setup.read(cwd), by_request=False)]
    # A teammate may have yet to install the plugin of a thin installation.
    folders += [BUNDLE] if thin.find(cwd) else []
    return next((one for one in folders if (one / "recipes" / "guard").is_dir()), None)
