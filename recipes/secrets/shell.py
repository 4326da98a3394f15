"""Follows text through a command line into files: echo, here-documents, tee, sed -i and the like.

A credential that is only handed to a program, as in a `curl` header, is in no file.
"""

from __future__ import annotations

import os

from recipes import _credentials, _shell
from recipes._runtime import Decision, Event, Options
from recipes._shell import calls
from recipes._shell.arguments import UNKNOWN
from recipes._shell.nodes import Node, Pipeline, Redirect
from recipes.secrets import files

_EDITORS = ("sed", "gsed", "perl", "yq")
_PRINTERS = ("echo", "printf", "cat", "tee", "sponge", "dd", "awk", "jq", "envsubst", *_EDITORS)
_IN_PLACE = ("-i", "--in", "-pi", "-Ei", "-ri")
_WRITES = (">", ">>", ">|", "&>", "&>>")
_UNREADABLE = "hookgen: this command holds a credential, and it is not clear where that would go."


def judge(event: Event, options: Options) -> Decision | None:
    try:
        line = calls.Line(event.command, event.cwd)
    except _shell.ParseError:
        return Decision("ask", _UNREADABLE, rule="unreadable")
    for file, texts in _written(line).items():
        found = list(_credentials.find("\n".join(texts), options))
        if found and (decision := files.judge(file, found, event, options)):
            return decision
    return None


def _written(line: calls.Line) -> dict[str, list[str]]:
    """Each file that the line writes, with the texts that go into it."""
    innermost: dict[Node, calls.Invocation] = {call.command: call for call in line.calls}
    written: dict[str, list[str]] = {}
    for node in (node for script in line.scripts for node in _shell.walk(script)):
        if not isinstance(node, Pipeline):
            continue
        paths = []
        for command in node.commands:
            names = [line.targets[one.target] for one in command.redirects if _writes(one)]
            paths += [os.path.join(line.folders[command], name) for name in names]
            paths += _operands_written(innermost[command]) if command in innermost else []
        inside = (innermost.get(command) for command in _shell.commands(node)) if paths else ()
        text = "\n".join(_printed(call, line) for call in inside if call)
        for path in paths:
            # A path with a variable of unknown value could be anywhere.
            if UNKNOWN not in path:
                written.setdefault(path.replace("\0", ""), []).append(text)
    return written


def _operands_written(call: calls.Invocation) -> list[str]:
    operands = [word for word in call.args if not word.startswith("-")]
    if call.name == "dd":
        operands = [word[3:] for word in operands if word.startswith("of=")]
    paths = [os.path.join(call.cwd, word) for word in operands]
    if call.name in _EDITORS and any(word.startswith(_IN_PLACE) for word in call.args):
        return [path for path in paths if os.path.isfile(path)]
    return paths if call.name in ("tee", "sponge", "dd") else []


def _printed(call: calls.Invocation, line: calls.Line) -> str:
    fed = [line.targets[one.target] for one in call.command.redirects if one.operator[:2] == "<<"]
    return "\n".join([" ".join(call.args), *fed]) if call.name in _PRINTERS else ""


def _writes(redirect: Redirect) -> bool:
    return redirect.operator in _WRITES and redirect.descriptor in ("", "1")
