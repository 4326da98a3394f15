"""Which programs and scripts a command hook starts. What is not certain is left out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Literal

from recipes import _shell
from recipes._shell.arguments import UNKNOWN
from recipes._shell.calls import Invocation, Line
from recipes._shell.diagnose import is_shell_word
from recipes._shell.nodes import Command, Compound, Node, Pipeline, Text, Word
from recipes._shell.wrappers import SHELLS

Excuse = Literal["", "if present", "on failure"]
_INTERPRETER = re.compile(r"python[\d.]*|py|node|bun|deno|tsx|ts-node|ruby|perl|php|pwsh|\.|source")
_SCRIPT = re.compile(r"[^\s=]*\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1)")
# Flags that neither take a value nor change which file runs.
_PLAIN_FLAG = re.compile(r"-[BEIOSbeuxl3]+|--(?:quiet|no-[\w-]+)|-q|run|--")
# After one of these, a file that is missing now may be there.
_PREPARES = {"build", "install", "make", "tsc", "chmod", "curl", "wget", "cp", "ln", "clone"}
_TESTS = ("[", "test", "command", "which", "type", "hash")
# Paths of Windows, options, package names and addresses.
_NO_FILE = re.compile(rf"^[-@]|\\|^[A-Za-z]\w*:|\0|{UNKNOWN}")


@dataclass(frozen=True)
class Started:
    word: Word
    # The word once expanded: a path, or a program's bare name.
    target: str
    # The interpreter that reads it; empty if it is executed itself.
    runner: str = ""
    # What a relative path starts from after a `cd`; empty before one.
    folder: str = ""
    # Whether the line tests for something first, or goes on when this fails.
    optional: Excuse = ""

    @property
    def is_path(self) -> bool:
        return bool(self.runner) or "/" in self.target

    def path(self, project: Path) -> Path:
        return project / self.folder / self.target


def launches(line: Line) -> Iterator[Started]:
    nodes = [node for script in line.scripts for node in _shell.walk(script)]
    blocks = [node for node in nodes if isinstance(node, Compound) and node.kind not in ("(", "{")]
    functions = {block.name for block in blocks if block.kind == "function"}
    conditional = {command for block in blocks for command in _shell.commands(block)}
    rescued = [node for node in nodes if isinstance(node, Pipeline) and node.separator == "||"]
    may_fail = {command for pipeline in rescued for command in _shell.commands(pipeline)}
    after_test = _after_double_brackets(nodes)
    tested = False
    for call in line.calls:
        if UNKNOWN in call.cwd:
            return
        tested = tested or (call.name in _TESTS and not call.is_wrapper)
        excuse: Excuse = "on failure" if call.command in may_fail else ""
        if tested or call.command in conditional or call.command in after_test:
            excuse = "if present"
        if call.name not in _TESTS and call.program not in functions:
            for launch in _started(call):
                yield replace(launch, folder=call.cwd, optional=excuse)
        if _PREPARES & {call.name, *call.args[:2]}:
            return


def _after_double_brackets(nodes: list[Node]) -> set[Command]:
    """`[[` is syntax, so it is not among a line's calls."""
    tests = (at for at, node in enumerate(nodes) if getattr(node, "kind", "") == "[[")
    return {node for node in nodes[next(tests, len(nodes)) :] if isinstance(node, Command)}


def _started(call: Invocation) -> Iterator[Started]:
    words = list(zip(call.words, [call.program, *call.args], strict=True))
    if (call.name, call.args[:2]) == ("hookgen", ["trace", "--"]) and words[3:]:
        words = words[3:]
    (word, program), *arguments = words
    if not _is_certain(word, program):
        return
    if call.is_from_package:
        # The runner fetches a program, and itself runs a script.
        if _SCRIPT.fullmatch(PurePath(program).name):
            yield Started(word, program, call.behind[-1])
    elif not is_shell_word(program):
        yield Started(word, program)
    name = PurePath(program).name or program
    if name in SHELLS or _INTERPRETER.fullmatch(name):
        operands = (pair for pair in arguments if not _PLAIN_FLAG.fullmatch(pair[1]))
        word, script = next(operands, (word, ""))
        # Node and its kin supply a missing suffix, and a shell does not.
        is_file = (name in SHELLS and "/" in script) or _SCRIPT.fullmatch(PurePath(script).name)
        if is_file and _is_certain(word, script):
            yield Started(word, script, name)


def _is_certain(word: Word, value: str) -> bool:
    bare = "".join(part.value for part in word.parts if isinstance(part, Text) and not part.quoted)
    return bool(value) and not _NO_FILE.search(value) and not re.search(r"[*?\[{]|^~\w", bare)
