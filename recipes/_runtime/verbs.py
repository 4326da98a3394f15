"""The verbs that recipes implement: `hookgen VERB`, and `python3 .claude/hookgen VERB`."""

from __future__ import annotations

import os
import sys
from importlib import import_module

from recipes._runtime import BadInput, Event, config, data

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._runtime.arguments import VerbParser


class Verb:
    """A verb's module has `add_arguments(parser)` and `main(given, event, options) -> int`.

    `given` is the parsed arguments, and `given.program` is how the user started hookgen.
    """

    def __init__(self, recipe: str, module: str, summary: str) -> None:
        self.recipe = recipe
        self.module = f"recipes.{recipe}.{module}"
        self.summary = summary


VERBS = {
    "undo": Verb(
        "checkpoint",
        "cli",
        "Take back the agent's changes in its last turn that changed something.",
    ),
    "check": Verb(
        "gate",
        "cli",
        "Run the gate's checks, which are the project's own commands.",
    ),
    "allow": Verb(
        "guard",
        "allow",
        "Add the narrowest exception for the last call that the guard stopped, or for a command.",
    ),
    "explain": Verb(
        "guard",
        "cli",
        "Show what the guard would answer to a command, an edit or a tool call. Runs nothing.",
    ),
    "replay": Verb(
        "guard",
        "replay",
        "Show what the guard would have stopped in this project's past conversations.",
    ),
}


class BadUsage(BadInput):
    """Arguments that do not go together. The user sees the verb's usage, and the status is 2."""


def main(folder: str) -> int:
    """Run the process's arguments with the installation in `folder`. Returns the exit status."""
    # Windows would write to a pipe in a legacy code page.
    encoding = None if sys.stdout.isatty() else "utf-8"
    sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    name, *arguments = sys.argv[1:] or [""]
    if name not in VERBS:
        asked = name in ("-h", "--help")
        usage = f"usage: {command(folder, '')} {{{','.join(VERBS)}}} [--help]"
        print(usage, file=sys.stdout if asked else sys.stderr)
        return 0 if asked else 2
    try:
        recipe = VERBS[name].recipe
        if not data.exists(f"{recipe}/__init__.py"):
            raise BadInput(f"{name} needs the recipe {recipe}. Run: hookgen add {recipe}")
        event = event_here(folder)
        status = run(name, arguments, event, command(folder, event.cwd))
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


def event_here(folder: str) -> Event:
    """Return an event in the working folder, with the configuration that `folder`'s hooks see.

    Only JSON is read from `folder`. Problems in the configuration are printed.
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
    return event


def parser_of(name: str, program: str) -> VerbParser:
    from recipes._runtime.arguments import VerbParser

    parser = VerbParser(f"{program} {name}", VERBS[name].summary)
    parser.set_defaults(program=program)
    import_module(VERBS[name].module).add_arguments(parser)
    return parser


def run(name: str, arguments: list[str], event: Event, program: str = "hookgen") -> int:
    """Parse a verb's arguments, run it, and return its exit status. May raise BadInput."""
    verb = VERBS[name]
    parser = parser_of(name, program)
    given = parser.parse(arguments)
    try:
        return int(import_module(verb.module).main(given, event, event.config.get(verb.recipe, {})))
    except BadUsage as error:
        parser.error(str(error))


def command(folder: str, project: str) -> str:
    """How a user in the project's folder starts the verbs of the installation in `folder`."""
    import shlex

    path = folder.removeprefix(project + os.sep) if project else folder
    return shlex.join(["python" if os.name == "nt" else "python3", path.replace(os.sep, "/")])
