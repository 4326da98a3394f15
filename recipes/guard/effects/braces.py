"""Brace expansion: `{build,dist}` and `{1..3}`."""

from __future__ import annotations

import re

from recipes._shell.limits import Budget, LimitError
from recipes._shell.nodes import Node, Text

MAX_WORDS = 2_000
# The rest of a long range differs only in its number.
_RANGE_SAMPLE = 12


def expand(parts: list[Node], budget: Budget) -> list[list[Node]]:
    """Return the parts of each word that the braces make, in order."""
    # Unquoted text becomes plain strings, so that a quoted brace is never taken for a mark.
    tokens: list[Node | str] = []
    for part in parts:
        if isinstance(part, Text) and not part.quoted:
            tokens += filter(None, re.split(r"([{,}])", part.value))
        else:
            tokens.append(part)
    done: list[list[Node]] = []
    waiting, work = [tokens], 0
    while waiting:
        word = waiting.pop()
        work += len(word)
        budget.spend(len(word))
        if len(done) + len(waiting) > MAX_WORDS or work > 100 * MAX_WORDS + len(tokens):
            raise LimitError(f"its braces make more than {MAX_WORDS:,} words")
        start, end, choices = _first_group(word)
        waiting += (word[:start] + choice + word[end + 1 :] for choice in reversed(choices))
        if not choices:
            done.append([Text(part, False) if isinstance(part, str) else part for part in word])
    return done


def _first_group(tokens: list[Node | str]) -> tuple[int, int, list[list[Node | str]]]:
    opened: list[list[int]] = []
    groups = []
    for at, token in enumerate(tokens):
        if token == "{":
            opened.append([at])
        elif token == "," and opened:
            opened[-1].append(at)
        elif token == "}" and opened:
            marks = [*opened.pop(), at]
            if len(marks) > 2 or (at == marks[0] + 2 and _range(tokens[at - 1])):
                groups.append(marks)
    if not groups:
        return 0, 0, []
    marks = min(groups)
    choices = [tokens[left + 1 : right] for left, right in zip(marks, marks[1:])]
    if len(choices) == 1:
        choices = [[item] for item in _range(choices[0][0])]
    return marks[0], marks[-1], choices


def _range(token: Node | str) -> list[str]:
    text = token if isinstance(token, str) else ""
    if match := re.fullmatch(r"(-?[0-9]{1,18})\.\.(-?[0-9]{1,18})", text):
        return [str(number) for number in _steps(int(match[1]), int(match[2]))]
    if re.fullmatch(r"[a-z]\.\.[a-z]|[A-Z]\.\.[A-Z]", text):
        return [chr(code) for code in _steps(ord(text[0]), ord(text[-1]))]
    return []


def _steps(first: int, last: int) -> range:
    step = 1 if last >= first else -1
    return range(first, last + step, step)[:_RANGE_SAMPLE]
