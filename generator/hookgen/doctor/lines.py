"""Someone else's command hook as a parsed shell line, and the programs and scripts it starts."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import Literal

from hookgen.agents.claude import AGENT as CLAUDE
from hookgen.doctor.findings import Fault, Level
from hookgen.doctor.hooks import Hook
from hookgen.history import trace
from recipes import _shell
from recipes._runtime import text, worktree
from recipes._shell.arguments import UNKNOWN
from recipes._shell.calls import Invocation, Line
from recipes._shell.diagnose import is_shell_word
from recipes._shell.nodes import Command, Compound, Pipeline, Text, Word
from recipes._shell.wrappers import SHELLS

# How a line may cope with a missing file: it tests for something first, or goes on with `||`.
Fallback = Literal["", "if present", "on failure"]
PLACEHOLDER = re.compile(
    r"(\$\{(?:CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA)|user_config\.\w+)\})"
)
GIT_TOP = "$(git rev-parse --show-toplevel)"
_MAX_CHARACTERS = 20_000
_MAX_SCRIPT_BYTES = 500_000
_INTERPRETER = re.compile(r"python[\d.]*|py|node|bun|deno|tsx|ts-node|ruby|perl|php|pwsh|\.|source")
_SCRIPT = re.compile(r"[^\s=]*\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1)")
# Flags that neither take a value nor change which file runs.
_PLAIN_FLAG = re.compile(r"-[BEIOSbeuxl3]+|--(?:quiet|no-[\w-]+)|-q|run|--")
# A command with one of these words may create the files that later commands start.
_PREPARES = {"build", "install", "make", "tsc", "chmod", "curl", "wget", "cp", "ln", "clone"}
_TESTS = ("[", "test", "command", "which", "type", "hash")
# Words that name no file here: options, packages, Windows paths, URLs and unknown values.
_NO_FILE = re.compile(rf"^[-@]|\\|^[A-Za-z]\w*:|\0|{UNKNOWN}")


@dataclass
class Started:
    """A program or script that a line is certain to name."""

    word: Word
    # The word once expanded: a path, or a program's bare name.
    target: str
    # The interpreter that reads it; empty if it is executed itself.
    runner: str
    # None for a bare name, which is looked up on the PATH.
    path: Path | None
    is_after_cd: bool
    fallback: Fallback

    @cached_property
    def content(self) -> str:
        """The start of the script, or an empty string."""
        with suppress(OSError):
            if self.path and self.path.is_file():
                return text.read(str(self.path), _MAX_SCRIPT_BYTES)
        return ""


class HookLine:
    """A hook's command. `parsed` is empty if it is PowerShell, very long, or does not parse."""

    def __init__(self, hook: Hook, project: Path, variables: dict[str, str]) -> None:
        self.hook = hook
        self.project = project
        # Only Claude Code reads `args`.
        self.has_args = hook.args is not None and hook.agent is CLAUDE
        self.words = [hook.command]
        if self.has_args:
            self.words += hook.args or []
        self.text = " ".join(self.words)
        # The folders that the agent names in variables.
        self.folders = {}
        if hook.agent.name != "codex":
            self.folders["CLAUDE_PROJECT_DIR"] = str(project)
        if hook.agent.name == "gemini":
            self.folders["GEMINI_PROJECT_DIR"] = str(project)
        if hook.source.plugin:
            self.folders["CLAUDE_PLUGIN_ROOT"] = str(hook.source.plugin.root)
        self.environment = variables | self.folders
        self.parsed = self._parse()
        self.started = list(self._started())

    @cached_property
    def scripts(self) -> dict[Path, str]:
        """The text of each script that the line starts, with its comment lines blanked."""
        return {
            script.path: re.sub(r"(?m)^[ \t]*(#|//).*", "", script.content)
            for script in self.started
            if script.path and "\0" not in script.content
        }

    @property
    def programs(self) -> str:
        """The names of what the line starts, never its arguments: any of them could be a token."""
        commands = [[call.program, *call.args] for call in self.parsed.calls if not call.is_wrapper]
        names = []
        if not commands:
            commands = [self.text.split() or [""]]
        for program, *arguments in commands:
            name = trace.hook_name([program.partition(" ")[0], *arguments])
            if re.fullmatch(r"[\w.@+-]+", name):
                names.append(name)
        programs = [name for name in names if not is_shell_word(name)] or names
        return ", ".join(dict.fromkeys(programs)) or "a command"

    def fault(self, level: Level, id: str, problem: str, fix: str) -> Fault:
        return Fault(level, id, self.hook.place("command"), problem, fix)

    def _parse(self) -> Line:
        line = " ".join(map(_quoted, self.words)) if self.has_args else self.text
        is_powershell = self.hook.is_powershell and not self.has_args
        # Any other variable may differ from one machine to the next.
        values = dict.fromkeys(self.environment, UNKNOWN)
        values |= {"HOME": str(Path.home()), **self.folders}
        # Hooks often ask git for the project, since Codex names it in no variable.
        values["GIT_TOP"] = worktree.top(str(self.project)) or UNKNOWN
        if not is_powershell and len(line) <= _MAX_CHARACTERS:
            with suppress(_shell.ParseError):
                return Line(line.replace(GIT_TOP, "${GIT_TOP}"), variables=values)
        return Line("")

    def _started(self) -> Iterator[Started]:
        fallbacks, functions = _conditions(self.parsed)
        is_after_test = False
        for call in self.parsed.calls:
            # After a `cd` to an unknown folder, no relative path can be checked.
            if UNKNOWN in call.cwd:
                return
            is_after_test = is_after_test or (call.name in _TESTS and not call.is_wrapper)
            fallback = "if present" if is_after_test else fallbacks.get(call.command, "")
            if call.name not in _TESTS and call.program not in functions:
                for word, target, runner in _files_in(call):
                    path = Path(os.path.normpath(self.project / call.cwd / target))
                    file = path if runner or "/" in target else None
                    yield Started(word, target, runner, file, bool(call.cwd), fallback)
            if _PREPARES & {call.name, *call.args[:2]}:
                return


def _conditions(line: Line) -> tuple[dict[Command, Fallback], set[str]]:
    """Return the commands that may not run or may fail, and the names of the line's functions."""
    fallbacks: dict[Command, Fallback] = {}
    functions = set()
    # `[[` is syntax, so it is not among a line's calls.
    is_after_test = False
    for node in (node for script in line.scripts for node in _shell.walk(script)):
        if isinstance(node, Pipeline) and node.separator == "||":
            for command in _shell.commands(node):
                fallbacks.setdefault(command, "on failure")
        elif isinstance(node, Compound) and node.kind not in ("(", "{"):
            fallbacks |= dict.fromkeys(_shell.commands(node), "if present")
            is_after_test = is_after_test or node.kind == "[["
            if node.kind == "function":
                functions.add(node.name)
        elif isinstance(node, Command) and is_after_test:
            fallbacks[node] = "if present"
    return fallbacks, functions


def _files_in(call: Invocation) -> Iterator[tuple[Word, str, str]]:
    """Yield the program and any script of a call: its word, its value and its interpreter."""
    words = list(zip(call.words, [call.program, *call.args], strict=True))
    if (call.name, call.args[:2]) == ("hookgen", ["trace", "--"]) and words[3:]:
        words = words[3:]
    (word, program), *arguments = words
    if not _is_certain(word, program):
        return
    name = PurePath(program).name or program
    if call.is_from_package:
        # A runner such as `uv run` fetches a program, and runs a script itself.
        if _SCRIPT.fullmatch(name):
            yield word, program, call.behind[-1]
    elif not is_shell_word(program):
        yield word, program, ""
    if name in SHELLS or _INTERPRETER.fullmatch(name):
        operands = (pair for pair in arguments if not _PLAIN_FLAG.fullmatch(pair[1]))
        word, script = next(operands, (word, ""))
        # Node adds a missing suffix to a script's name, and a shell does not.
        is_file = (name in SHELLS and "/" in script) or _SCRIPT.fullmatch(PurePath(script).name)
        if is_file and _is_certain(word, script):
            yield word, script, name


def _is_certain(word: Word, value: str) -> bool:
    """Return True if `value` is a file's name that the shell will not expand any further."""
    bare = "".join(part.value for part in word.parts if isinstance(part, Text) and not part.quoted)
    return bool(value) and not _NO_FILE.search(value) and not re.search(r"[*?\[{]|^~\w", bare)


def _quoted(argument: str) -> str:
    """Quote one of a handler's `args`, in which the client replaces only its own placeholders."""
    quoted = ""
    for part in PLACEHOLDER.split(argument):
        # A shell variable cannot have the dot of ${user_config.NAME}.
        is_placeholder = PLACEHOLDER.fullmatch(part)
        quoted += f'"{part.replace(".", "_")}"' if is_placeholder else shlex.quote(part)
    return quoted
