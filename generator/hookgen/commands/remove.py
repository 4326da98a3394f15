"""hookgen remove: takes recipes out."""

from typing import Annotated

import typer

from hookgen import options


def command(
    recipes: Annotated[list[str], typer.Argument(help="Names of installed recipes.")],
    yes: options.Yes = False,
    dry_run: options.DryRun = False,
    scope: options.WhichScope = None,
) -> None:
    """Remove recipes, with their files and their wiring."""
    from hookgen.selection import change

    change(recipes, adding=False, scope=scope, data=None, yes=yes, dry_run=dry_run)
