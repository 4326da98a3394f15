"""The verbs as one application. Nothing here, or at the top of a verb's module, imports copier."""

import pkgutil
from importlib import import_module, metadata
from typing import Annotated

import typer

from hookgen import commands

_HELP_ORDER = ["init", "list", "add", "remove", "update", "uninstall", "undo", "check", "new"]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"hookgen {metadata.version('hookgen')}")
        raise typer.Exit


def _root(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Write Claude Code hooks into a repository. Start with: hookgen init"""
    if context.invoked_subcommand != "trace":
        # Imported here, because a traced hook cannot wait for it.
        from hookgen.bundle.source import store

        # Afterwards, since `doctor` and `explain` first keep a clone from choosing which git runs.
        context.call_on_close(store.refresh)


def application(first_argument: str = "") -> typer.Typer:
    """If the first argument is a verb, only that verb is loaded, which saves start-up time."""
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    verbs = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    verbs = [first_argument] if first_argument in verbs else verbs
    for verb in sorted(verbs, key=lambda verb: [*_HELP_ORDER, verb].index(verb)):
        command = import_module(f"hookgen.commands.{verb}").command
        # Left to itself, the list of commands cuts a summary short where it could wrap it.
        app.command(verb, short_help=command.__doc__.partition("\n")[0])(command)
    return app
