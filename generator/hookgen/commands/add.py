"""hookgen add: installs more recipes."""

from hookgen.terminal import options


def command(
    recipes: options.RecipeNames,
    yes: options.Yes = False,
    data: options.Data = None,
    dry_run: options.DryRun = False,
    scope: options.WhichScope = None,
) -> None:
    """Add recipes, without updating the others."""
    from hookgen.commands._selection import change

    change(recipes, adding=True, scope=scope, data=data, yes=yes, dry_run=dry_run)
