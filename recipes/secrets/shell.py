"""Follows text through a command line into files: echo, here-documents, tee, sed -i and the like.

A credential that is only handed to a program, as in a `curl` header, is in no file.
"""

from __future__ import annotations

import os

from recipes import _shell
from recipes._runtime import Event
from recipes._shell import calls
from recipes._shell.arguments import UNKNOWN, Arguments
from recipes._shell.nodes import Node, Pipeline, Redirect

_EDITORS = ("sed", "gsed", "perl", "yq")
_PRINTERS = ("echo", "printf", "cat", "tee", "sponge", "dd", "awk", "jq", "envsubst", *_EDITORS)
_IN_PLACE = ("-i", "--in", "-pi", "-Ei", "-ri")
_WRITES = (">", ">>", ">|", "&>", "&>>")
_CMDLETS = ("set-content", "add-content", "out-file", "tee-object", "new-item", "sc", "ac", "ni")
_CMDLET_PATHS = "-path -literalpath -filepath"


def written(event: Event) -> dict[str, str]:
    """Return each file that the command writes, with the text for it. Raises ParseError."""
    line = calls.Line(event.command, event.cwd, shell=event.shell)
    innermost: dict[Node, calls.Invocation] = {call.command: call for call in line.calls}
    texts: dict[str, str] = {}
    for node in (node for script in line.scripts for node in _shell.walk(script)):
        if not isinstance(node, Pipeline):
            continue
        paths = []
        for command in node.commands:
            names = [line.targets[to.target] for to in command.redirects if _writes(to)]
            paths += [os.path.join(line.folders[command], name) for name in names]
            paths += _operands_written(innermost[command]) if command in innermost else []
        if not paths:
            continue
        inside = [innermost[command] for command in _shell.commands(node) if command in innermost]
        printed = [_printed(call, line) for call in inside]
        if event.shell == "powershell":
            # Its variables and pipes are not followed, so any part of the line may be written.
            printed = [event.command]
        for path in paths:
            # A path with a variable of unknown value could be anywhere.
            if UNKNOWN not in path and "\0" not in path:
                texts[path] = "\n".join([texts.get(path, ""), *printed])
    return texts


def _operands_written(call: calls.Invocation) -> list[str]:
    if call.name in _CMDLETS:
        words = [word.lower() if word.startswith("-") else word for word in call.args]
        given = Arguments(words, f"{_CMDLET_PATHS} -value -encoding -itemtype -inputobject")
        names = given.values(_CMDLET_PATHS) or given.operands[:1]
        return [os.path.join(call.cwd, name) for name in names]
    operands = [word for word in call.args if not word.startswith("-")]
    if call.name == "dd":
        operands = [word[3:] for word in operands if word.startswith("of=")]
    paths = [os.path.join(call.cwd, word) for word in operands]
    if call.name in _EDITORS and any(word.startswith(_IN_PLACE) for word in call.args):
        return [path for path in paths if os.path.isfile(path)]
    return paths if call.name in ("tee", "sponge", "dd") else []


def _printed(call: calls.Invocation, line: calls.Line) -> str:
    fed = [line.targets[to.target] for to in call.command.redirects if to.operator[:2] == "<<"]
    return "\n".join([" ".join(call.args), *fed]) if call.name in _PRINTERS else ""


def _writes(redirect: Redirect) -> bool:
    return redirect.operator in _WRITES and redirect.descriptor in ("", "1")
