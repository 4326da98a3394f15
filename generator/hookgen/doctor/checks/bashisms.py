"""Syntax of bash's in a line or script that `sh` runs. On Debian and Ubuntu, `sh` is dash."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hookgen.doctor.findings import Fault, Level, Place
from hookgen.doctor.lines import HookLine, script_text
from recipes import _shell
from recipes._shell import nodes

SH = "/bin/sh"
_PLAIN_SHELLS = ("sh", "dash")
_BASH_BUILTINS = ("source", "declare", "pushd", "shopt", "let", "mapfile", "readarray")


def check(line: HookLine) -> Iterator[Fault]:
    # Codex and Gemini CLI give the line to bash.
    if line.hook.agent == "claude":
        yield from _in_line(line)
    for launch in line.launches:
        if launch.is_path:
            yield from _in_script(launch.path(line.project), launch.runner)


def _in_line(line: HookLine) -> Iterator[Fault]:
    scripts = line.parsed.scripts
    given_to = {call.name for call in line.parsed.calls if call.is_wrapper}
    # Text that the line hands to another shell counts only if no better shell is in sight.
    for script in scripts if given_to <= set(_PLAIN_SHELLS) else scripts[:1]:
        for syntax, _ in _bashisms(script):
            fix = "Write it for sh, or move it into a script that starts with #!/usr/bin/env bash"
            yield _finding(line.hook.place("command"), "Claude Code runs this line", syntax, fix)
            return


def _in_script(path: Path, runner: str) -> Iterator[Fault]:
    text = script_text(path)
    interpreter = re.match(r"#!\s*(?:\S*/env\s+)?(?:\S*/)?(\S+)", text)
    # Such a script may start itself again under bash.
    if (runner or (interpreter and interpreter[1])) not in _PLAIN_SHELLS or "BASH_VERSION" in text:
        return
    try:
        script = _shell.parse(text)
    except _shell.ParseError:
        return
    for syntax, offset in _bashisms(script):
        place = Place(Path(os.path.normpath(path)), text.count("\n", 0, offset) + 1)
        fix = "Start it with bash." if runner else "Make its first line: #!/usr/bin/env bash"
        yield _finding(place, "This script is run", syntax, fix)
        return


def _finding(place: Place, subject: str, syntax: str, fix: str) -> Fault:
    is_dash = Path(SH).resolve().name == "dash"
    # dash reads `&>` as `&` and `>`, so the command does run, in the background.
    level: Level = "error" if is_dash and syntax != "&>" else "warning"
    where = "here" if is_dash else "on Debian and Ubuntu"
    problem = f"{subject} with sh, which {where} is dash and does not know `{syntax}`."
    return Fault(level, "needs-bash", place, problem, fix)


def _bashisms(script: nodes.Node) -> list[tuple[str, int]]:
    """Each with its offset, the harmful ones first."""
    found, offset = [], 0
    for node in _shell.walk(script):
        offset = getattr(node, "start", offset)
        if syntax := _syntax(node):
            found.append((syntax, offset))
    return sorted(found, key=lambda pair: pair[0] == "&>")


def _syntax(node: nodes.Node) -> str:
    match node:
        case nodes.Compound(kind="[[" | "((" | "select") | nodes.Substitution(kind="<(" | ">("):
            return node.kind
        case nodes.Redirect(operator="<<<" | "&>" | "&>>"):
            return node.operator.replace(">>", ">")
        case nodes.WordGroup(kind="array"):
            return "name=(...)"
        case nodes.Parameter(operator="/" | "//" | "^^" | ",," | ":" | "["):
            return f"${{{node.name}{node.operator}...}}"
        case nodes.Command(words=[first, *rest]):
            if first.literal in ("[", "test") and any(word.literal == "==" for word in rest):
                return "=="
            return first.literal if first.literal in _BASH_BUILTINS else ""
    return ""
