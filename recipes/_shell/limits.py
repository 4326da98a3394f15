"""What the parser refuses, so that no text keeps it busy for long."""

from __future__ import annotations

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

    Time goes by these and hardly by characters: a megabyte in quotes is one piece.
    """

    def __init__(self) -> None:
        self._left = MAX_PIECES

    def spend(self, pieces: int = 1) -> None:
        self._left -= pieces
        if self._left < 0:
            raise LimitError(f"its commands and words make more than {MAX_PIECES:,} pieces")
