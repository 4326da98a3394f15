"""One rule, and the edits that it makes to the text of a command line."""

from __future__ import annotations

import os
import shlex

from recipes import _shell
from recipes._runtime import BadInput, Json
from recipes._shell import arguments, calls
from recipes._shell.nodes import Node, Redirect, Substitution, Word

# Two offsets into the line, and the text that replaces what is between them.
Edit = tuple[int, int, str]


class RewriteRule:
    def __init__(self, entry: Json) -> None:
        ignored = f"The rewrite rule for {entry['command']!r} is ignored"
        try:
            self.words = shlex.split(entry["command"])
            self.replacement = shlex.split(entry.get("replace", ""))
        except ValueError:
            raise BadInput(f"{ignored}: a quote is not closed.") from None
        self.added: list[str] = entry.get("add_args", [])
        self.unless: list[str] = entry.get("unless", [])
        if not self.words:
            raise BadInput(f"{ignored}: it names no program.")
        if not (self.added or self.replacement):
            raise BadInput(f"{ignored}: it has neither add_args nor replace.")
        if {"&&", "||", ";", "|"} & {*self.words, *self.replacement}:
            raise BadInput(f"{ignored}: a rule is for one command, not for a line of them.")
        result = [*(self.replacement or self.words), *self.added]
        self.description = f"`{shlex.join(self.words)}` became `{shlex.join(result)}`"
        self._inserted = "".join([*self.replacement, *self.added])

    def apply(self, line: str, shell: str = "bash") -> str:
        """Return the line with each matching command changed, and all other characters kept."""
        if self.words[0] not in line.replace("\\", "").replace("'", "").replace('"', ""):
            return line
        # PowerShell escapes a quote in another way, and gives these marks a meaning.
        if shell == "powershell" and any(mark in self._inserted for mark in "',@"):
            return line
        try:
            read = calls.Line(line, shell=shell)
        except _shell.ParseError:
            return line
        closed = [node for node in _shell.walk(read.scripts[0]) if not self._can_edit(node, line)]
        skipped = {command for node in closed for command in _shell.commands(node)}
        edits = []
        for call in read.calls:
            if call.command not in skipped and (matched := self._matched(call)):
                edits += self._edits(line, call, matched)
        pieces, done = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [line[done:start], text]
            done = end
        return "".join([*pieces, line[done:]])

    def _can_edit(self, node: Node, line: str) -> bool:
        if isinstance(node, Substitution) and node.kind == "`":
            # Between backticks the shell reads these two marks a second time, even inside quotes.
            return "\\" not in line + self._inserted and "`" not in self._inserted
        # The parser's offsets are not exact in text whose tabs the shell strips.
        return not (isinstance(node, Redirect) and node.operator == "<<-")

    def _matched(self, call: calls.Invocation) -> list[Word]:
        """Return the words of a command that are the rule's, or nothing if it is another one."""
        program, *wanted = self.words
        typed = call.words[0].literal or ""
        # In `sudo sudo ls` only the first is the command.
        is_typed_here = not call.in_script and call.name not in call.behind
        if not is_typed_here or program not in (typed, os.path.basename(typed)):
            return []
        count = len(call.args)
        if call.name in arguments.BEFORE_SUBCOMMAND and wanted and not wanted[0].startswith("-"):
            count = len(arguments.subcommand(call.name, call.args).operands)
        rest = call.words[len(call.words) - count :][: len(wanted)]
        return [call.words[0], *rest] if [word.literal for word in rest] == wanted else []

    def _edits(self, line: str, call: calls.Invocation, matched: list[Word]) -> list[Edit]:
        # As typed, so that the message in `-m "-S"` is not taken for an option.
        typed = [line[word.start : word.end] for word in call.words]
        options = typed[1 : typed.index("--")] if "--" in typed else typed[1:]
        if any(option.partition("=")[0] in self.unless for option in options):
            return []
        edits = []
        is_swapped = _starts_with(typed, self.replacement)
        if not is_swapped and self.replacement[0] not in call.behind:
            # A path such as .venv/bin/pip asks for that very program, and so does `uv run pip`.
            if matched[0].literal != self.words[0] or call.is_from_package:
                return []
            edits = self._swap(line, matched)
        searched = typed[1:] if "--" in self.added else options
        stretches = (searched[at : at + len(self.added)] for at in range(len(searched)))
        is_present = any(_starts_with(stretch, self.added) for stretch in stretches)
        if self.added and not is_present:
            edits.append((matched[-1].end, matched[-1].end, f" {shlex.join(self.added)}"))
        return edits

    def _swap(self, line: str, matched: list[Word]) -> list[Edit]:
        """Return one edit for each word, as options can come between a program and its verb."""
        new = self.replacement
        program, *subcommands = matched
        # How many of the new words replace the program: `uv pip`, for `pip install`.
        size = len(new) - len(subcommands)
        if subcommands and (size < 1 or new[0] == self.words[0]):
            size = 1
        edits = [(program.start, program.end, shlex.join(new[:size]))]
        rest = shlex.join(new[size:])
        for word in subcommands:
            drops_space = not rest and line[word.start - 1] == " "
            edits.append((word.start - 1 if drops_space else word.start, word.end, rest))
            rest = ""
        return edits


def _starts_with(typed: list[str], words: list[str]) -> bool:
    return typed[: len(words)] == [shlex.quote(word) for word in words]
