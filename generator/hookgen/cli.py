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
        from hookgen.bundle.source import store

        store.refresh()


def application(first_argument: str = "") -> typer.Typer:
    """With only the verb that was typed, if it is one: the others would take time to import."""
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    modules = pkgutil.iter_modules(commands.__path__)
    verbs = [module.name for module in modules if not module.name.startswith("_")]
    verbs = [first_argument] if first_argument in verbs else verbs
    for verb in sorted(verbs, key=lambda verb: [*_HELP_ORDER, verb].index(verb)):
        app.command(verb)(import_module(f"hookgen.commands.{verb}").command)
    return app
