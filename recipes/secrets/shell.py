"""Follows text through a command line into files: echo, here-documents, tee, sed -i and the like.

A credential that is only handed to a program, as in a `curl` header, is in no file.
"""

from __future__ import annotations

import os

from recipes import _credentials, _shell
from recipes._runtime import Decision, Event, Options
from recipes._shell.nodes import Command, Compound, Node, Parameter, Pipeline, Redirect, Text, Word
from recipes.secrets import files

_EDITORS = ("sed", "gsed", "perl", "yq")
_PRINTERS = ("echo", "printf", "cat", "tee", "sponge", "dd", "awk", "jq", "envsubst", *_EDITORS)
_PASS_ON = ("sudo", "command", "env", "builtin")
_SHELLS = ("sh", "bash", "zsh", "dash")
_WRITES = (">", ">>", ">|", "&>", "&>>")
_UNREADABLE = "hookgen: this command holds a credential, and it is not clear where that would go."


def judge(event: Event, options: Options) -> Decision | None:
    line = _Line(event.cwd)
    try:
        line.read(event.command)
    except _shell.ParseError:
        return Decision("ask", _UNREADABLE, rule="unreadable")
    for file, texts in line.written.items():
        found = list(_credentials.find("\n".join(texts), options))
        if found and (decision := files.judge(file, found, event, options)):
            return decision
    return None


class _Line:
    """`written` maps each file that the line writes to the texts that go into it."""

    def __init__(self, cwd: str) -> None:
        self.written: dict[str, list[str]] = {}
        self._cwd = cwd
        self._variables = {"HOME": os.path.expanduser("~"), "PWD": cwd}

    def read(self, line: str) -> None:
        for node in _shell.walk(_shell.parse(line)):
            if isinstance(node, Command):
                self._follow(node)
            elif isinstance(node, Pipeline) and (targets := self._targets(node)):
                text = "\n".join(self._printed(command) for command in _shell.commands(node))
                for target in targets:
                    self.written.setdefault(self._path(target), []).append(text)

    def _follow(self, command: Command) -> None:
        """Note what a command changes for the ones after it."""
        self._variables.update({one.name: self._value(one.value) for one in command.assignments})
        program, arguments = self._call(command)
        if program == "export":
            self._variables.update(word.partition("=")[::2] for word in arguments if "=" in word)
        elif program in ("cd", "pushd"):
            self._variables["PWD"] = self._cwd = self._path(arguments[-1] if arguments else "~")
        elif program in _SHELLS and arguments[1:] and arguments[0].endswith("c"):
            self.read(arguments[1])

    def _targets(self, pipeline: Pipeline) -> list[str]:
        found = []
        for command in pipeline.commands:
            found += [self._value(one.target) for one in command.redirects if _writes(one)]
            if not isinstance(command, Compound):
                found += self._operands_written(*self._call(command))
        # A name with a variable of unknown value could be anywhere.
        return [target for target in found if "\0" not in target]

    def _operands_written(self, program: str, arguments: list[str]) -> list[str]:
        operands = [word for word in arguments if not word.startswith("-")]
        if program in ("tee", "sponge"):
            return operands
        if program == "dd":
            return [word[3:] for word in operands if word.startswith("of=")]
        in_place = ("-i", "--in", "-pi", "-Ei", "-ri")
        if program in _EDITORS and any(word.startswith(in_place) for word in arguments):
            return [word for word in operands if os.path.isfile(self._path(word))]
        return []

    def _printed(self, command: Command) -> str:
        program, arguments = self._call(command)
        fed = [self._value(one.target) for one in command.redirects if one.operator[:2] == "<<"]
        return "\n".join([" ".join(arguments), *fed]) if program in _PRINTERS else ""

    def _call(self, command: Command) -> tuple[str, list[str]]:
        words = [self._value(word) for word in command.words]
        start = next((at for at, word in enumerate(words) if word not in _PASS_ON), len(words))
        return os.path.basename("".join(words[start : start + 1])), words[start + 1 :]

    def _value(self, word: Word) -> str:
        return "".join(self._part(part) for part in word.parts)[: _shell.MAX_CHARACTERS]

    def _part(self, part: Node) -> str:
        if isinstance(part, Text):
            return part.value
        if isinstance(part, Parameter):
            return self._variables.get(
                part.name, self._value(part.argument) if part.argument else "\0"
            )
        return "\0"

    def _path(self, name: str) -> str:
        return os.path.join(self._cwd, os.path.expanduser(name.replace("\0", "")))


def _writes(redirect: Redirect) -> bool:
    return redirect.operator in _WRITES and redirect.descriptor in ("", "1")
