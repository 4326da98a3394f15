"""hookgen undo. It runs the bundled recipe's code, so it needs no installation and trusts none."""

from typing import Annotated

import typer

from hookgen import BUNDLE
from hookgen.errors import HookgenError
from recipes._runtime import BadInput, verbs


def command(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH", help="Only these files or folders.", show_default=False),
    ] = None,
    listing: Annotated[
        bool, typer.Option("--list", help="Show the checkpoints, newest first.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="With --list, print JSON.")] = False,
    to: Annotated[str | None, typer.Option(metavar="ID", help="Use this checkpoint.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the diff, and change nothing.")
    ] = False,
    project: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="For this folder, even if it no longer exists."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Put files back as they were before the last turn that changed something."""
    flags = {"--list": listing, "--json": as_json, "--dry-run": dry_run, "--yes": yes}
    values = {"--to": to, "--project": project}
    arguments = [flag for flag, given in flags.items() if given]
    arguments += [f"{name}={value}" for name, value in values.items() if value is not None]
    # A leading dash must not make a path an option.
    arguments += [f"./{path}" if path.startswith("-") else path for path in paths or ()]
    try:
        raise typer.Exit(verbs.run("undo", arguments, str(BUNDLE)))
    except BadInput as error:
        raise HookgenError(str(error)) from None
