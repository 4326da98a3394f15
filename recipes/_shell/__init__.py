"""A parser for bash. It reads a command line, and never runs or expands it.

    for command in commands(parse('cd api && A=1 git commit -m "$(date)" > log')):
        print([word.literal for word in command.words])
    # ['cd', 'api'], then ['git', 'commit', '-m', None], then ['date']

`nodes` describes the tree, and `calls` says which programs it runs.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._shell.nodes import Command, Node, Script

MAX_CHARACTERS = 2_000_000
MAX_DEPTH = 50
MAX_PIECES = 400_000
# What a command, and the inside of a substitution, group or loop, cost next to a plain word.
PIECES_IN_COMMAND = 2
PIECES_IN_BLOCK = 6


class ParseError(ValueError):
    """The text cannot be parsed. The message says why, without quoting it."""


class BadSyntax(ParseError):
    """The text is not bash."""


class LimitError(ParseError):
    """The text is too long, too dense or too deeply nested."""


class Budget:
    """Counts commands, words, and the quotes, escapes and variables in words.

    Parsing time depends on their number more than on length: a megabyte in quotes is one piece.
    """

    pieces = 0

    def spend(self, pieces: int = 1) -> None:
        self.pieces += pieces
        if self.pieces > MAX_PIECES:
            raise LimitError(f"its commands and words make more than {MAX_PIECES:,} pieces")


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"it is longer than {MAX_CHARACTERS:,} characters")


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise LimitError(f"it is nested more than {MAX_DEPTH} deep")


def parse(text: str, budget: Budget | None = None) -> Script:
    """Return the tree of a command line, in time proportional to its length.

    Raises BadSyntax or LimitError. Texts that are given the same budget count together.
    """
    # Imported here, because judging a file tool's call needs this package but not its parser.
    from recipes._shell.grammar import read_script
    from recipes._shell.scanner import Scanner

    check_length(text)
    return read_script(Scanner(text, budget or Budget(), read_script), "")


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
