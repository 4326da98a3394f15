"""One rule, and the edits that it makes to the text of a command line."""

from __future__ import annotations

import shlex

from recipes._runtime import BadInput, Json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._shell.calls import Invocation
    from recipes._shell.nodes import Word

    # The text between two offsets is replaced.
    Edit = tuple[int, int, str]


class Rule:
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

    @property
    def description(self) -> str:
        result = [*(self.replacement or self.words), *self.added]
        return f"`{shlex.join(self.words)}` became `{shlex.join(result)}`"

    def apply(self, line: str, shell: str = "bash") -> str:
        """The line with each matching command changed, and every other character as it was."""
        if self.words[0] not in line.replace("\\", "").replace("'", "").replace('"', ""):
            return line
        from recipes._shell import powershell
        from recipes.rewrite import matching

        # Between backticks the shell reads these two marks a second time, even inside quotes.
        inserted = "".join([*self.replacement, *self.added])
        in_backticks = "\\" not in line + inserted and "`" not in inserted
        as_bash = line
        if shell == "powershell":
            # PowerShell escapes a quote in another way, and gives these marks a meaning.
            if any(mark in inserted for mark in "',@"):
                return line
            as_bash = powershell.as_bash(line)
        edits = [
            edit
            for call, matched in matching.find(as_bash, self.words, in_backticks)
            for edit in self._edits(line, call, matched)
        ]
        pieces, done = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [line[done:start], text]
            done = end
        return "".join([*pieces, line[done:]])

    def _edits(self, line: str, call: Invocation, matched: list[Word]) -> list[Edit]:
        # As typed, so that the message in `-m "-S"` is not taken for an option.
        typed = [line[word.start : word.end] for word in call.words]
        arguments = typed[1 : typed.index("--")] if "--" in typed else typed[1:]
        if any(argument.partition("=")[0] in self.unless for argument in arguments):
            return []
        edits = []
        is_swapped = typed[: len(self.replacement)] == _quoted(self.replacement)
        if not is_swapped and self.replacement[0] not in call.behind:
            # A path such as .venv/bin/pip asks for that very program, and so does `uv run pip`.
            if matched[0].literal != self.words[0] or call.is_from_package:
                return []
            edits = self._swap(line, matched)
        if self.added and not _holds(typed[1:] if "--" in self.added else arguments, self.added):
            edits.append((matched[-1].end, matched[-1].end, f" {shlex.join(self.added)}"))
        return edits

    def _swap(self, line: str, matched: list[Word]) -> list[Edit]:
        """Options can lie between a program and its subcommand, so each word is its own edit."""
        new = self.replacement
        program, *subcommands = matched
        size = len(new) - len(subcommands)
        size = 1 if subcommands and (size < 1 or new[0] == self.words[0]) else size
        edits = [(program.start, program.end, shlex.join(new[:size]))]
        rest = shlex.join(new[size:])
        for word in subcommands:
            blank_too = not rest and line[word.start - 1] == " "
            edits.append((word.start - blank_too, word.end, rest))
            rest = ""
        return edits


def _quoted(words: list[str]) -> list[str]:
    return [shlex.quote(word) for word in words]


def _holds(typed: list[str], wanted: list[str]) -> bool:
    quoted = _quoted(wanted)
    return any(typed[at : at + len(quoted)] == quoted for at in range(len(typed)))
