"""A parser for bash. It reads a command line, and never runs or expands it.

    for command in commands(parse('cd api && A=1 git commit -m "$(date)" > log')):
        print([word.literal for word in command.words])
    # ['cd', 'api'], then ['git', 'commit', '-m', None], then ['date']

`nodes` describes the tree, and `calls` says which programs it runs.
"""

from __future__ import annotations

from recipes._shell.limits import MAX_CHARACTERS, MAX_DEPTH, Budget, LimitError, ParseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._shell.nodes import Command, Node, Script

__all__ = ["MAX_CHARACTERS", "MAX_DEPTH", "LimitError", "ParseError", "commands", "parse", "walk"]


def parse(text: str, budget: Budget | None = None) -> Script:
    """Return the tree of a command line, in time proportional to its length.

    Raises ParseError for text that is not bash, and its subclass LimitError for text that is past
    one of `limits`. Texts that are given the same budget count together.
    """
    # A call to a file tool needs `arguments`, and would otherwise pay for the whole parser.
    from recipes._shell.grammar import Parser

    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"it is longer than {MAX_CHARACTERS:,} characters")
    return Parser(text, budget or Budget()).enclosed("")


def walk(node: Node) -> list[Node]:
    """Return the node and all that is inside it, each before its children."""
    found, waiting = [], [node]
    while waiting:
        found.append(waiting.pop())
        waiting += reversed(found[-1].children())
    return found


def commands(node: Node) -> list[Command]:
    """Return every simple command, with those in substitutions, loops and function bodies."""
    from recipes._shell.nodes import Command

    return [inner for inner in walk(node) if isinstance(inner, Command)]
