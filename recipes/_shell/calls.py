"""What a command line runs.

    for call in calls.of("cd api && sudo -u ci git commit", "/work"):
        print(call.name, call.args, call.cwd)
    # cd ['api'] /work, sudo ['-u', 'ci', 'git', 'commit'] /work/api, git ['commit'] /work/api

It follows `cd`, plain variables, wrappers and `sh -c`, and gives one argument for each typed word.
Each command appears once, with its place in the text, so that a caller can edit or quote it. The
guard has its own interpreter, which unrolls loops and splits words, and so loses those places.
"""

from __future__ import annotations

import os

from recipes import _shell
from recipes._shell import BadSyntax, Budget, ParseError, parse, powershell, wrappers
from recipes._shell.arguments import UNKNOWN, program_name
from recipes._shell.nodes import Command, Compound, Node, Parameter, Substitution, Text, Word

_CHARACTERS_IN_PIECE = 50
_LONGEST_FOLDER = 4096


class Invocation:
    """One program that a line starts. A wrapper is one call, and what it starts is the next.

    name: the program without its folder or `.exe`, in lower case. program: as it was typed.
    args: its arguments, with UNKNOWN in place of what only running the line would give.
    cwd: its folder, which can hold UNKNOWN too.
    words: the parsed words of the program and its arguments. command: their node in the tree.
    behind: the names of the wrappers that start it, outermost first.
    is_wrapper: it starts another command.
    in_script: it is in text given to a shell, so the offsets of its words are not the line's.
    """

    is_wrapper = in_script = False

    def __init__(self, command: Command, values: list[str], cwd: str, behind: list[str]) -> None:
        self.command = command
        self.words = command.words[len(command.words) - len(values) :]
        self.program, *self.args = values
        self.name = program_name(self.program)
        self.cwd = cwd
        self.behind = behind

    @property
    def is_from_package(self) -> bool:
        """Whether a runner such as `npx` or `uv run` chooses which program has this name."""
        return any(name in wrappers.RUNNERS or name in wrappers.FETCHERS for name in self.behind)


def of(line: str, cwd: str = "", variables: dict[str, str] | None = None) -> list[Invocation]:
    """Return the calls in the order that they start. Raises ParseError if the line is not bash."""
    return Line(line, cwd, variables).calls


def argument_lists(line: str, cwd: str, shell: str) -> list[list[str]]:
    """Return the words of each program but the wrappers. `?` stands for what is not known yet."""
    try:
        started = Line(line, cwd, shell=shell).calls
        found = [[call.name, *call.args] for call in started if not call.is_wrapper]
    except ParseError:
        found = [line.split()]
    return [[word.replace(UNKNOWN, "?") for word in words] for words in found]


class Line:
    """A line's `calls`, and in `targets` the text of each redirection's target, by its word.

    scripts: the line's tree, then that of each text which it gives to a shell.
    folders: the folder in which each command, simple or compound, starts.
    """

    def __init__(
        self, line: str, cwd: str = "", variables: dict[str, str] | None = None, shell: str = "bash"
    ) -> None:
        self.calls: list[Invocation] = []
        self.targets: dict[Word, str] = {}
        self.folders: dict[Node, str] = {}
        self._cwd = cwd
        self._variables = {"HOME": os.path.expanduser("~"), **(variables or {})}
        self._pushed: list[str] = []
        self._behind: list[str] = []
        self._budget = Budget()
        self.scripts = [parse(powershell.as_bash(line) if shell == "powershell" else line)]
        self._visit(self.scripts[0])

    def _visit(self, node: Node) -> None:
        is_subshell = isinstance(node, (Substitution, Compound)) and node.kind.endswith(("(", "`"))
        saved = self._cwd
        if isinstance(node, (Command, Compound)):
            self.folders[node] = self._cwd
            for redirect in node.redirects:
                self.targets[redirect.target] = self._value(redirect.target)
        for child in node.children():
            self._visit(child)
        if isinstance(node, Command):
            values = [self._value(word) for word in node.words]
            for assignment in node.assignments:
                self._variables[assignment.name] = self._value(assignment.value)
            self._start(node, values)
        elif is_subshell:
            self._cwd = saved

    def _start(self, command: Command, values: list[str]) -> None:
        cwd, behind = self._cwd, self._behind
        while values:
            _shell.check_depth(len(behind))
            call = Invocation(command, values, cwd, behind)
            call.in_script = bool(self._behind)
            self.calls.append(call)
            inner = wrappers.unwrap(call.name, call.args)
            if not inner:
                self._change_shell(call)
                return
            call.is_wrapper = bool(inner.words or inner.script)
            values, behind = inner.words, [*behind, call.name]
            cwd = os.path.join(cwd, inner.folder) if inner.folder else cwd
            self._variables.update(inner.variables)
            if inner.script:
                self._run_script(inner.script, cwd, behind)
                return

    def _run_script(self, text: str, cwd: str, behind: list[str]) -> None:
        try:
            self.scripts.append(parse(text, self._budget))
        except BadSyntax:
            self.calls[-1].is_wrapper = False  # The text is not bash, and may be for another shell.
            return
        saved = self._cwd, self._behind
        self._cwd, self._behind = cwd, behind
        self._visit(self.scripts[-1])
        self._cwd, self._behind = saved

    def _change_shell(self, call: Invocation) -> None:
        if call.name == "pushd":
            self._pushed.append(self._cwd)
        if call.name in ("cd", "pushd"):
            target = call.args[-1] if call.args else self._variables["HOME"]
            folder = os.path.join(self._cwd, UNKNOWN if target == "-" else target)
            self._cwd = os.path.normpath(folder)[-_LONGEST_FOLDER:]
        elif call.name == "popd" and self._pushed:
            self._cwd = self._pushed.pop()
        elif call.name in ("export", "declare", "local", "readonly"):
            settings = (word.partition("=") for word in call.args)
            self._variables.update({name: value for name, equals, value in settings if equals})

    def _value(self, word: Word) -> str:
        text = "".join(map(self._part, word.parts))[: _shell.MAX_CHARACTERS]
        first = word.parts[0] if word.parts else None
        if text[:2] in ("~", "~/") and isinstance(first, Text) and not first.quoted:
            return self._variables["HOME"] + text[1:]
        return text

    def _part(self, part: Node) -> str:
        if isinstance(part, Text):
            return part.value
        if not isinstance(part, Parameter) or part.operator.lstrip(":") not in ("", "-", "=", "?"):
            return UNKNOWN
        value = self._cwd if part.name == "PWD" and self._cwd else self._variables.get(part.name)
        if value is None:
            default = None if "?" in part.operator else part.argument
            return self._value(default) if default else UNKNOWN
        self._budget.spend(len(value) // _CHARACTERS_IN_PIECE)
        return value
