"""Finds the commands in a line that a rule is about. Quoted text and arguments are not commands."""

from __future__ import annotations

import os

from recipes import _shell
from recipes._shell.nodes import Node, Redirect, Substitution, Word

# The options that take a value, for programs that run the rest of their line...
_WRAPPERS = {
    "command": "",
    "env": "-u -C --unset --chdir",
    "exec": "-a",
    "nice": "-n",
    "nohup": "",
    "sudo": "-u -g -C -D -h -p --user --group",
    "time": "-f -o",
    "timeout": "-k -s --kill-after --signal",
    "xargs": "-a -d -E -I -L -n -P -s",
}
# ...and for those that take options before their subcommand.
_BEFORE_SUBCOMMAND = {
    "cargo": "-C -Z --config --color",
    "docker": "-c -H -l --config --context --host --log-level",
    "git": "-c -C --git-dir --work-tree --namespace --config-env",
    "kubectl": "-n --namespace --context --kubeconfig",
    "npm": "-w --prefix --workspace",
    "pip": "--python --proxy --cache-dir",
    "pnpm": "-C -F --dir --filter",
    "terraform": "",
    "uv": "--directory --project",
    "yarn": "--cwd",
}


def find(line: str, wanted: list[str], in_backticks: bool) -> list[tuple[list[Word], list[Word]]]:
    """For each such command, its words from the program on, and those that matched `wanted`."""
    try:
        script = _shell.parse(line)
    except _shell.ParseError:
        return []
    closed = [node for node in _shell.walk(script) if not _can_be_edited(node, in_backticks)]
    skipped = {command for node in closed for command in _shell.commands(node)}
    found = []
    for command in _shell.commands(script):
        words = [] if command in skipped else _unwrapped(command.words, wanted[0])
        if words and (matched := _matched(words, wanted)):
            found.append((words, matched))
    return found


def _can_be_edited(node: Node, in_backticks: bool) -> bool:
    if isinstance(node, Substitution):
        return node.kind != "`" or in_backticks
    # The parser's offsets are not exact in text whose tabs the shell strips.
    return not (isinstance(node, Redirect) and node.operator == "<<-")


def _unwrapped(words: list[Word], program: str) -> list[Word]:
    """The words from `program` on, past any wrappers; none if the command runs something else."""
    at = 0
    while at < len(words):
        name = os.path.basename(words[at].literal or "")
        if program in (name, words[at].literal):
            return words[at:]
        if name not in _WRAPPERS:
            break
        first, at = at + 1, _past_options(words, at + 1, _WRAPPERS[name])
        # `command -v npm` only looks the program up.
        if name == "command" and any(word.literal in ("-v", "-V") for word in words[first:at]):
            break
        at += name == "timeout"
        while at < len(words) and "=" in _start(words[at]):
            at += 1
    return []


def _matched(words: list[Word], wanted: list[str]) -> list[Word]:
    at = 1
    if wanted[0] in _BEFORE_SUBCOMMAND and not "".join(wanted[1:2]).startswith("-"):
        at = _past_options(words, 1, _BEFORE_SUBCOMMAND[wanted[0]])
    rest = words[at : at + len(wanted) - 1]
    return [words[0], *rest] if [word.literal for word in rest] == wanted[1:] else []


def _past_options(words: list[Word], at: int, with_value: str) -> int:
    while at < len(words) and _start(words[at]).startswith("-"):
        at += 2 if words[at].literal in with_value.split() else 1
    return at


def _start(word: Word) -> str:
    """The text that a word starts with, before any variable."""
    return str(getattr(word.parts[0], "value", "")) if word.parts else ""
