"""hookgen add: installs more recipes."""

from pathlib import Path

from hookgen.install import installation
from hookgen.interview import selection
from hookgen.interview.fetching import Fetcher
from hookgen.terminal import options
from hookgen.terminal.prompts import Prompts, has_terminal


def command(
    recipes: options.RecipeNames,
    yes: options.Yes = False,
    data: options.Data = None,
    dry_run: options.DryRun = False,
    scope: options.WhichScope = None,
    trust_template: options.TrustTemplate = False,
) -> None:
    """Add recipes, without updating the others."""
    fetcher = Fetcher(Prompts(silent=yes or not has_terminal()), trust_template, dry_run)
    selection.change(installation.single(Path.cwd(), scope), fetcher, recipes, data, add=True)
