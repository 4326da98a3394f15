"""Finds the commands in a line that a rule is about. Quoted text and arguments are not commands."""

from __future__ import annotations

import os

from recipes import _shell
from recipes._shell import arguments, calls
from recipes._shell.nodes import Node, Redirect, Substitution, Word


def find(
    line: str, wanted: list[str], in_backticks: bool
) -> list[tuple[calls.Invocation, list[Word]]]:
    """Each such command, with the words of it that matched `wanted`."""
    try:
        read = calls.Line(line)
    except _shell.ParseError:
        return []
    nodes = _shell.walk(read.scripts[0])
    closed = [node for node in nodes if not _can_be_edited(node, in_backticks)]
    skipped = {command for node in closed for command in _shell.commands(node)}
    found = []
    for call in read.calls:
        typed = call.words[0].literal or ""
        if call.in_script or wanted[0] not in (typed, os.path.basename(typed)):
            continue
        # In `sudo sudo ls` only the first is the command.
        is_open = call.command not in skipped and call.name not in call.behind
        if is_open and (matched := _matched(call, wanted)):
            found.append((call, matched))
    return found


def _can_be_edited(node: Node, in_backticks: bool) -> bool:
    if isinstance(node, Substitution):
        return node.kind != "`" or in_backticks
    # The parser's offsets are not exact in text whose tabs the shell strips.
    return not (isinstance(node, Redirect) and node.operator == "<<-")


def _matched(call: calls.Invocation, wanted: list[str]) -> list[Word]:
    count = len(call.args)
    if call.name in arguments.BEFORE_SUBCOMMAND and not "".join(wanted[1:2]).startswith("-"):
        count = len(arguments.subcommand(call.name, call.args).operands)
    rest = call.words[len(call.words) - count :][: len(wanted) - 1]
    return [call.words[0], *rest] if [word.literal for word in rest] == wanted[1:] else []
