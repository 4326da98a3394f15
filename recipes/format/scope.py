"""Reads which files a project formats from its own commands, such as `prettier -c src test`."""

from __future__ import annotations

import os
import posixpath
import re

from recipes._runtime import patterns
from recipes._tools import signs
from recipes._tools.source import Source
from recipes._tools.tables import Entry

_PLACES = ("package.json", "pyproject.toml", "@tasks")
# The word after such an option is no file to format.
_TAKES_PATH = r"--[\w-]*(?:config|path|exclude|plugin|location)$"


def covers(entry: Entry, source: Source) -> bool:
    """Return False if every command that runs the formatter names paths, and none is this file."""
    wanted = dict.fromkeys(_PLACES, rf"(?<![\w.-])(?:{entry.invoked})(?![\w:-]|\":)([^\n&|;#]*)")
    is_limited = False
    for command in source.reader.all(source.chain, wanted) if entry.invoked else ():
        words = re.findall(r"[^\s\"'\\]*[^\s\"'\\,]", command.captured[0])
        paths = _paths(words, command.folder)
        # An extended glob or a shell's substitution could name any file.
        if any("(" in word for word in words):
            return True
        if paths:
            is_limited = True
            if patterns.matches(paths, signs.relative(source.path, command.folder)):
                return True
        # Words that hold no path, option or variable are prose, or a list of packages.
        elif not words or any(word[0] in "-${" for word in words):
            return True
    return not is_limited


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
