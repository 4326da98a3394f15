"""Reads a command line that is simple enough to approve."""

from __future__ import annotations

from recipes import _shell
from recipes._shell.nodes import Command, Redirect

MAX_CHARACTERS = 10_000


def plain_commands(line: str) -> list[list[str]]:
    """The words of each command, or nothing if the line does more than run words as they stand."""
    if len(line) > MAX_CHARACTERS or not line.replace("\n", "").replace("\t", "").isprintable():
        return []
    try:
        script = _shell.parse(line)
    except _shell.ParseError:
        return []
    found = []
    for pipeline in script.pipelines:
        if pipeline.prefixes or pipeline.separator == "&":
            return []
        for command in pipeline.commands:
            if not (isinstance(command, Command) and _is_plain(command)):
                return []
            found.append([word.literal or "" for word in command.words])
    return found


def _is_plain(command: Command) -> bool:
    return (
        bool(command.words)
        and not command.assignments
        and all(word.is_plain for word in command.words)
        and all(_touches_no_file(redirect) for redirect in command.redirects)
    )


def _touches_no_file(redirect: Redirect) -> bool:
    if redirect.descriptor not in ("", "0", "1", "2"):
        return False
    if redirect.operator == ">&":
        return redirect.target.literal in ("1", "2")
    return redirect.operator in (">", ">>", "&>", "<") and redirect.target.literal == "/dev/null"
