"""The flags that several verbs share."""

from typing import Annotated

import typer

from hookgen.bundle.catalogue import Catalogue
from hookgen.install.installation import Scope


def _recipe_names() -> list[str]:
    return list(Catalogue.bundled().recipes)


RecipeNames = Annotated[
    list[str],
    typer.Argument(
        metavar="RECIPE...", help="Names from `hookgen list`.", autocompletion=_recipe_names
    ),
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing; take the defaults.")]
AllowEdits = Annotated[
    bool, typer.Option("--allow-edits", help="Accept edits to the generated files.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would change; write nothing.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
WhichScope = Annotated[
    Scope | None, typer.Option("--scope", help="Which installation. The default is the nearest.")
]
Recipes = Annotated[
    list[str] | None, typer.Option("--recipes", metavar="A,B", help="The recipes to install.")
]
Languages = Annotated[
    list[str] | None, typer.Option("--language", metavar="A,B", help="The project's languages.")
]
Data = Annotated[
    list[str] | None,
    typer.Option("--data", "-d", metavar="KEY=VALUE", help="Answer a question. Repeatable."),
]
TrustTemplate = Annotated[
    bool,
    typer.Option("--trust-template", help="Fetch the template that the answers file names."),
]
TemplateUrl = Annotated[
    str | None, typer.Option("--template", metavar="URL", help="Use another copy of the template.")
]
