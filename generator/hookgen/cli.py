"""The verbs as one application. Nothing here, or at the top of a verb's module, imports copier."""

import pkgutil
import sys
from collections.abc import Callable
from importlib import import_module, metadata
from typing import Annotated

import typer

from hookgen import commands
from recipes._runtime import verbs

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
        from hookgen.bundle import store

        # This starts git, so it runs last: `doctor` first moves a clone's folders down PATH.
        context.call_on_close(store.refresh)


def run(arguments: list[str]) -> None:
    first = arguments[0] if arguments else ""
    if first in verbs.VERBS:
        from hookgen import recipe_verbs

        sys.exit(recipe_verbs.run(first, arguments[1:]))
    application(first)(prog_name="hookgen")


def _stand_in(name: str) -> Callable[..., None]:
    """Return a command that lists and completes a recipe's verb. `run` never lets typer call it."""
    flags = verbs.parser_of(name, "hookgen").takes_value

    def command(flag: Annotated[list[bool] | None, typer.Option(*flags)] = None) -> None:
        pass

    command.__doc__ = verbs.VERBS[name].summary
    return command


def application(first_argument: str = "") -> typer.Typer:
    """If the first argument is a verb, only that verb is loaded, which saves start-up time."""
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    names = [*(module.name for module in pkgutil.iter_modules(commands.__path__)), *verbs.VERBS]
    if first_argument in names:
        names = [first_argument]
    for name in sorted(names, key=lambda name: [*_HELP_ORDER, name].index(name)):
        if name in verbs.VERBS:
            command = _stand_in(name)
        else:
            command = import_module(f"hookgen.commands.{name}").command
        # Without `short_help`, typer cuts a long summary short instead of wrapping it.
        app.command(name, short_help=str(command.__doc__).partition("\n")[0])(command)
    return app
