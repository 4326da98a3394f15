"""hookgen plugin: writes a plugin and its marketplace entry."""

from pathlib import Path
from typing import Annotated

import typer

from hookgen.terminal import options, prompts


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The marketplace's folder.")],
    name: Annotated[str, typer.Option(help="The plugin's name, such as team-hooks.")],
    yes: options.Yes = False,
    recipes: options.Recipes = None,
    language: options.Languages = None,
    data: options.Data = None,
    template: options.TemplateUrl = None,
    author: Annotated[str | None, typer.Option(help="The default is git's user.name.")] = None,
    repository: Annotated[
        str | None, typer.Option(help="Where DIR is pushed: OWNER/REPOSITORY or a git URL.")
    ] = None,
    from_project: Annotated[
        bool | None,
        typer.Option(help="Whether to take this project's recipes and configuration."),
    ] = None,
    dry_run: options.DryRun = False,
) -> None:
    """Write a plugin and a marketplace that is ready to push."""
    from hookgen.agents import marketplace
    from hookgen.commands._shipping import Request, ship

    marketplace.check_name(name)
    if not yes:
        prompts.need_terminal()
    request = Request(
        folder.resolve(),
        name,
        template,
        recipes,
        language,
        data,
        author,
        repository,
        from_project,
        dry_run,
    )
    ship(request, prompts.Prompts(silent=yes))
