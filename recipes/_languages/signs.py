"""Searches a project's files for signs, such as a tool's settings or a line in a Makefile."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cache
from itertools import product

from recipes._languages import TABLES, Group, Signs
from recipes._runtime import Event, patterns, text

MAX_BYTES = 2_000_000


class Sign:
    """The folder and the file in which a sign was found, and what its expression captured."""

    def __init__(self, folder: str, file: str, captured: list[str]) -> None:
        self.folder = folder
        self.file = file
        self.captured = captured


class ProjectFiles:
    """Reads each file and folder once, so use one instance for one event."""

    groups = TABLES.layout.groups

    def __init__(self, event: Event | None = None) -> None:
        self.text = cache(self._read)
        self._names = cache(_names)
        # The files and packages of a project all ask the same questions of its top folder.
        self._found: dict[tuple[object, ...], Sign | None] = {}

    def find(self, signs: Signs, *folders: str) -> Sign | None:
        """Return the first match of the signs, in the order of `folders`."""
        key = (*folders, *signs.items())
        if key not in self._found:
            self._found[key] = next(self.find_all(signs, *folders), None)
        return self._found[key]

    def find_all(self, signs: Signs, *folders: str) -> Iterator[Sign]:
        for folder, (name, regex) in product(folders, signs.items()):
            group = self.groups.get(name) or Group(files=[name])
            wanted = group.around.replace("{text}", regex)
            for pattern in group.files:
                for file in self.glob(folder, pattern):
                    content = self.text(file) if wanted else ""
                    for found in re.finditer(wanted, content, re.MULTILINE):
                        yield Sign(folder, file, [part.strip() for part in found.groups("")])

    def glob(self, folder: str, pattern: str) -> list[str]:
        """Return the files that match `pattern` from `folder`. A `*` matches a leading dot too."""
        if "*" not in pattern:
            file = os.path.join(folder, pattern)
            return [file] if os.path.isfile(file) else []
        paths = [folder]
        for segment in pattern.split("/"):
            paths = [match for path in paths for match in self._entries(path, segment)]
        return list(filter(os.path.isfile, paths))

    def _entries(self, folder: str, pattern: str) -> list[str]:
        # A search for the literal part is much quicker than a match, in a folder of many files.
        literal = max(pattern.split("*"), key=len)
        names = (name for name in self._names(folder) if literal in name)
        return [os.path.join(folder, name) for name in names if patterns.matches([pattern], name)]

    def _read(self, file: str) -> str:
        return text.decode(read(file)).replace("\r\n", "\n")


def read(path: str) -> bytes:
    """Return up to MAX_BYTES + 1 bytes of a file, and none of a pipe or a missing file."""
    return text.bytes_or_empty(path, MAX_BYTES + 1)


def _names(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []
