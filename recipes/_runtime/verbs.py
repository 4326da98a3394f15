"""The verbs that work without hookgen's command line: `python3 .claude/hookgen VERB ...`."""

from __future__ import annotations

import os
import sys
from importlib import import_module

from recipes._runtime import config
from recipes._runtime.errors import BadInput
from recipes._runtime.event import Event

# Each verb is `main(arguments, event, options)` in its recipe's cli.py.
RECIPES = {"undo": "checkpoint", "check": "gate", "explain": "guard"}


def main(folder: str) -> int:
    """Run the process's arguments with the installation in `folder`. Returns the exit status."""
    # Windows would write to a pipe in a legacy code page.
    encoding = None if sys.stdout.isatty() else "utf-8"
    sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    verb, *arguments = sys.argv[1:] or [""]
    if verb not in RECIPES:
        asked = verb in ("-h", "--help")
        usage = f"usage: {command(folder, '')} {{{','.join(RECIPES)}}} [--help]"
        print(usage, file=sys.stdout if asked else sys.stderr)
        return 0 if asked else 2
    try:
        if not os.path.isfile(os.path.join(folder, "recipes", recipe := RECIPES[verb], "cli.py")):
            raise BadInput(f"{verb} needs the recipe {recipe}. Run: hookgen add {recipe}")
        status = run(verb, arguments, folder)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would flush again, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (BadInput, OSError) as error:
        print(f"hookgen: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status


def run(verb: str, arguments: list[str], folder: str) -> int:
    """Run a verb here, with the configuration that a hook of `folder` sees. May raise BadInput.

    The code is that of the running `recipes` package. Only JSON is read from `folder`.
    """
    try:
        cwd = os.getcwd()
    except FileNotFoundError:
        # The shell still knows the name of a folder that was deleted under it.
        cwd = os.environ.get("PWD", os.sep)
    event = Event("", {"cwd": cwd}, folder)
    problems: list[str] = []
    defaults = config.defaults(folder, problems)
    event.config = config.layered(defaults, folder, event.project, problems)
    for problem in problems:
        print(f"hookgen: {problem}", file=sys.stderr)
    recipe = RECIPES[verb]
    cli = import_module(f"recipes.{recipe}.cli")
    return int(cli.main(arguments, event, event.config.get(recipe, {})))


def command(folder: str, project: str) -> str:
    """How a user in the project's folder starts the verbs of the installation in `folder`."""
    import shlex

    path = folder.removeprefix(project + os.sep) if project else folder
    return shlex.join(["python" if os.name == "nt" else "python3", path.replace(os.sep, "/")])
