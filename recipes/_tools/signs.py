"""Searches folders for signs that a project uses a tool. Each file is read once.

The tables in recipes/_languages give signs as `{file name or glob: regular expression}`.
"""

from __future__ import annotations

import json
import os
import re
from functools import cache

from recipes._runtime import Json, data, patterns

MAX_CHARACTERS = 1_000_000


class Sign:
    """The folder that shows something, and what the sign's pattern captured."""

    def __init__(self, folder: str, captured: tuple[str, ...] = ()) -> None:
        self.folder = folder
        self.captured = captured


@cache
def knowledge(name: str) -> Json:
    table: Json = json.loads(data.read(f"_languages/{name}.json"))
    return table


def nearest(chain: list[str], signs: dict[str, str]) -> Sign | None:
    """The first folder that shows one of the signs, nearest first."""
    for folder in chain:
        for name, regex in _expanded(signs):
            for file in _glob(folder, name):
                if not regex:
                    return Sign(folder)
                if found := re.search(regex, text(file), re.MULTILINE):
                    return Sign(folder, found.groups(""))
    return None


@cache
def text(file: str) -> str:
    """A file's text with plain line ends. One that cannot be read shows nothing."""
    if not os.path.isfile(file):
        return ""
    try:
        with open(file, encoding="utf-8-sig", errors="replace") as source:
            return source.read(MAX_CHARACTERS)
    except OSError:
        return ""


def relative(file: str, folder: str) -> str:
    """A path as patterns see it."""
    return os.path.relpath(file, folder).replace(os.sep, "/")


def _expanded(signs: dict[str, str]) -> list[tuple[str, str]]:
    pairs = []
    for name, regex in signs.items():
        group = knowledge("places")["groups"].get(name, {"files": [name], "around": "{text}"})
        pairs += [(file, group["around"].replace("{text}", regex)) for file in group["files"]]
    return pairs


def _glob(folder: str, pattern: str) -> list[str]:
    if "*" not in pattern:
        file = os.path.join(folder, pattern)
        return [file] if os.path.isfile(file) else []
    below, _, wanted = pattern.rpartition("/")
    place = os.path.join(folder, below)
    core = max(wanted.split("*"), key=len)
    names = (name for name in _names(place) if core in name)
    return [os.path.join(place, name) for name in names if patterns.matches([wanted], name)]


@cache
def _names(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []
