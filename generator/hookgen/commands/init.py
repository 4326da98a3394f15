"""hookgen init: detects, asks, renders and wires."""

from pathlib import Path
from typing import Annotated

import typer

from hookgen.install.installation import Scope
from hookgen.terminal import options, prompts


def command(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="The project. The default is this repository."),
    ] = None,
    yes: options.Yes = False,
    recipes: options.Recipes = None,
    language: options.Languages = None,
    data: options.Data = None,
    scope: Annotated[
        Scope | None,
        typer.Option(
            help="project: the team (the default). local: you, here. user: you, everywhere."
        ),
    ] = None,
    template: options.TemplateUrl = None,
    git_init: Annotated[
        bool | None, typer.Option(help="Outside git, whether to run `git init`.")
    ] = None,
    unignore: Annotated[
        bool, typer.Option("--unignore", help="If git ignores .claude/, let it see the hooks.")
    ] = False,
    dry_run: options.DryRun = False,
) -> None:
    """Look at the project, ask what you need, and install the hooks."""
    if not yes:
        prompts.need_terminal()
    from hookgen.commands._onboarding import Request, set_up

    asker = prompts.Prompts(silent=yes)
    set_up(
        Request(folder, scope, template, recipes, language, data, git_init, unignore, dry_run),
        asker,
    )
