"""Searches folders for signs that a project uses a tool."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cache

from recipes._runtime import Event, patterns, text
from recipes._tools.tables import GROUPS, Group, Signs

MAX_BYTES = 1_000_000


class ToolSign:
    """The folder that shows something, and what the sign's expression captured."""

    def __init__(self, folder: str, captured: tuple[str, ...]) -> None:
        self.folder = folder
        self.captured = captured


class SignReader:
    """Reads each file and folder once in an event."""

    def __init__(self, event: Event) -> None:
        self.text = cache(_text)
        self._names = cache(_names)

    def nearest(self, folders: list[str], signs: Signs) -> ToolSign | None:
        return next(self.all(folders, signs), None)

    def all(self, folders: list[str], signs: Signs) -> Iterator[ToolSign]:
        """Yield every match of the signs, in the order of `folders`."""
        for folder in folders:
            for file, regex in self._searches(folder, signs):
                for found in re.finditer(regex, self.text(file) if regex else "", re.MULTILINE):
                    yield ToolSign(folder, found.groups(""))

    def _searches(self, folder: str, signs: Signs) -> Iterator[tuple[str, str]]:
        for name, regex in signs.items():
            group = GROUPS.get(name) or Group({"files": [name]})
            for pattern in group.files:
                for file in self._glob(folder, pattern):
                    yield file, group.around.replace("{text}", regex)

    def _glob(self, folder: str, pattern: str) -> list[str]:
        if "*" not in pattern:
            file = os.path.join(folder, pattern)
            return [file] if os.path.isfile(file) else []
        below, _, wanted = pattern.rpartition("/")
        place = os.path.join(folder, below)
        core = max(wanted.split("*"), key=len)
        names = (name for name in self._names(place) if core in name)
        return [os.path.join(place, name) for name in names if patterns.matches([wanted], name)]


def relative(file: str, folder: str) -> str:
    """Return the path from `folder` to `file` with forward slashes, as patterns need it."""
    return os.path.relpath(file, folder).replace(os.sep, "/")


def _text(file: str) -> str:
    try:
        return text.read(file, MAX_BYTES).replace("\r\n", "\n") if os.path.isfile(file) else ""
    except OSError:
        return ""


def _names(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []
