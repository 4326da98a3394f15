"""hookgen check. It runs the bundled recipe's code, and reads only JSON from the project."""

from pathlib import Path
from typing import Annotated

import typer

from hookgen import BUNDLE
from hookgen.errors import HookgenError
from hookgen.install import installation
from hookgen.terminal import options
from recipes._runtime import BadInput, verbs


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Only these checks.", show_default=False),
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="Show the checks, and run none.")] = False,
    as_json: options.Json = False,
) -> None:
    """Run the gate's checks, which are the project's own commands, and record what fails."""
    folders = [one.folder for one in installation.discover(Path.cwd())]
    folder = next((one for one in folders if (one / "recipes" / "gate").is_dir()), BUNDLE)
    flags = ["--list"] * listing + ["--json"] * as_json
    try:
        raise typer.Exit(
            verbs.run("check", [*flags, *(["--", *names] if names else [])], str(folder))
        )
    except BadInput as error:
        raise HookgenError(str(error)) from None
