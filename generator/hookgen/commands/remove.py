"""hookgen remove: takes recipes out."""

from hookgen.terminal import options


def command(
    recipes: options.RecipeNames,
    yes: options.Yes = False,
    dry_run: options.DryRun = False,
    scope: options.WhichScope = None,
) -> None:
    """Remove recipes, with their files and their wiring."""
    from hookgen.commands._selection import change

    change(recipes, adding=False, scope=scope, data=None, yes=yes, dry_run=dry_run)
