"""Reads which files a project keeps from its formatter.

A formatter that is handed one file, by name or on stdin, skips most of these exclusions itself.
"""

from __future__ import annotations

import json
import os
import posixpath
import re

from recipes._languages import TABLES, Exclusion, KnownTool
from recipes._runtime import patterns
from recipes._tools.source import Source
from recipes._tools.tool import Tool

_FILES_WITH_COMMANDS = ("package.json", "pyproject.toml", "@tasks")
# The word after such an option is its value, and not a file to format.
_TAKES_PATH = r"--[\w-]*(?:config|path|exclude|plugin|location)$"
# Python 3.9 has no TOML parser. These read a string, or a list of them, from TOML or JSON.
_STRING = r"""'''[\s\S]*?'''|\"\"\"[\s\S]*?\"\"\"|'[^'\n]*'|"(?:\\.|[^"\\\n])*\""""
_VALUE = rf"""{_STRING}|\[(?:{_STRING}|#.*\n|[\s,])*\]"""


def excludes(tool: Tool, source: Source) -> bool:
    entry = tool.entry
    if patterns.matches(entry.never, source.path_from(tool.folder)):
        return True
    if entry.ignore_file and source.is_listed_in(entry.ignore_file):
        return True
    if any(_is_excluded_by_settings(rule, source) for rule in entry.exclusions):
        return True
    if entry.hook and (sign := source.find({".pre-commit-config.yaml": ""})):
        from recipes.format import pre_commit

        config = source.files.text(sign.file)
        if pre_commit.excludes(config, entry.hook, source.path_from(sign.folder)):
            return True
    covered = _covered_by_commands(entry, source)
    if not covered and entry.also_takes(source.path):
        # While a project moves to another formatter, its commands still name the old one.
        for rival in entry.rivals:
            covered += _covered_by_commands(TABLES.formatters[rival], source)
    return bool(covered) and not any(covered)


def _covered_by_commands(entry: KnownTool, source: Source) -> list[bool]:
    """For each command such as `prettier -c src test`, return whether it may format the file."""
    if not entry.invoked:
        return []
    line = rf"(?<![\w.-])(?:{entry.invoked})(?![\w:-]|\":)([^\n&|;#]*)"
    covered = []
    signs = dict.fromkeys(_FILES_WITH_COMMANDS, line)
    for command in source.files.find_all(signs, *source.chain):
        words = re.findall(r"[^\s\"'\\]*[^\s\"'\\,]", command.captured[0])
        # An extended glob or a shell's substitution could name any file.
        if any("(" in word for word in words):
            covered.append(True)
        elif paths := _paths(words, command.folder):
            covered.append(patterns.matches(paths, source.path_from(command.folder)))
        # With no path, the command formats everything. If its words are not even options or
        # variables, it is no command: the tool is named in prose or in a list of packages.
        elif not words or any(word[0] in "-${" for word in words):
            covered.append(True)
    return covered


def _paths(words: list[str], folder: str) -> list[str]:
    """Return the words that are files, folders or globs, as patterns from `folder`."""
    paths = []
    for previous, word in zip(["", *words], words):
        if word.startswith("-") or re.match(_TAKES_PATH, previous):
            continue
        negation = "!" if word.startswith("!") else ""
        for path in _without_braces(word.removeprefix("!")):
            if "*" in path or os.path.exists(os.path.join(folder, path)):
                path = posixpath.normpath(path)
                paths.append(negation + ("*" if path == "." else f"/{path}"))
    return paths


def _without_braces(glob: str) -> list[str]:
    """Return the globs that `{a,b}` stands for."""
    found = re.search(r"\{([^{}]*,[^{}]*)\}", glob)
    if not found:
        return [glob]
    choices = [glob[: found.start()] + word + glob[found.end() :] for word in found[1].split(",")]
    return [expanded for choice in choices for expanded in _without_braces(choice)]


def _is_excluded_by_settings(rule: Exclusion, source: Source) -> bool:
    heading = re.escape(f"[{rule.table}]") if rule.table else ""
    sign = source.find({rule.file: heading})
    if not sign:
        return False
    text, name = source.files.text(sign.file), source.path_from(sign.folder)

    def values(keys: list[str]) -> list[str]:
        return [value for key in keys for value in setting(text, key, rule.table)]

    if values(rule.only) and not patterns.matches(values(rule.only), name):
        return True
    if patterns.matches(values(rule.patterns), name):
        return True
    return any(_black_finds(regex, name) for regex in values(rule.regex))


def _black_finds(regex: str, name: str) -> bool:
    """Search as black does: in the path and each folder on the way, with a leading slash."""
    path = f"/{name}"
    steps = [path[: slash.end()] for slash in re.finditer("(?<=.)/|$", path)]
    try:
        compiled = re.compile(regex, re.VERBOSE if "\n" in regex else 0)
    except re.error:
        return False
    return any((found := compiled.search(step)) and found[0] for step in steps)


def setting(text: str, key: str, table: str = "") -> list[str]:
    """Return the strings under `key` in `table` or, without one, before the first table."""
    start = re.search(rf"^[ \t]*\[{re.escape(table)}\]" if table else "", text, re.MULTILINE)
    if not start:
        return []
    wanted = key.replace("-", "[-_]")
    pair = rf"""(?<![\w.-])(?:{wanted}|"{wanted}")\s*[=:]\s*({_VALUE})"""
    tokens = rf"{pair}|{_STRING}|#.*|^[ \t]*(\[\[?\w)"
    for token in re.finditer(tokens, text[start.end() :], re.MULTILINE):
        if token[1]:
            literals = re.findall(f"#.*|({_STRING})", token[1])
            return [_unquoted(literal) for literal in literals if literal]
        if token[2]:
            break
    return []


def _unquoted(literal: str) -> str:
    is_multiline = literal[:3] in ("'''", '"""')
    body = literal[3:-3].removeprefix("\n") if is_multiline else literal[1:-1]
    if literal[0] == "'":
        return body
    escape = r"""\\(?:u[0-9a-fA-F]{4}|[btnfr"\\/])|(\\\s+)"""
    return re.sub(escape, lambda found: "" if found[1] else json.loads(f'"{found[0]}"'), body)
