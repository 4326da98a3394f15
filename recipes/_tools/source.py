"""A file that a formatter or a linter may be given: in the project, hand-written, not excluded."""

from __future__ import annotations

import os
import re

from recipes._runtime import Event, patterns, worktree
from recipes._runtime.text import decode, has_conflict_markers
from recipes._tools import signs, tables

MAX_BYTES = 2_000_000
_INSTALLED = [".git/", "node_modules/", ".venv/", "site-packages/", "**/.claude/hookgen/"]
_LINGUIST = ("linguist-generated", "linguist-vendored")
_GENERATED = (
    r"(?m)^ ?(?:#|//|/\*|\*|<!--|--|;|\"\"\").*"
    r"(?:@generated|(?:auto|automatically)[- ]?generated|do not (?:edit|modify))"
)


class Source:
    """path: absolute, with links resolved. name: the same from `project`, for patterns and people.

    chain: the folders that may hold its settings, from the file's up to the top of its repository.
    content: what `load` read.
    """

    def __init__(self, path: str, project: str, event: Event) -> None:
        self.path = path
        self.project = project
        self.reader = event.shared(signs.SignReader)
        self.name = signs.relative(path, project)
        self.top = worktree.top(os.path.dirname(path))
        above = worktree.parents(os.path.dirname(path))
        self.chain = above[: above.index(self.top or project) + 1]
        self.content = b""

    def find(self, wanted: tables.Signs) -> signs.Sign | None:
        """Return the nearest of the signs in the folders above the file."""
        return self.reader.nearest(self.chain, wanted)

    def load(self) -> bool:
        """Read the file. Return False if it is gone, empty, too large, generated or in conflict."""
        self.content = read(self.path)
        head = decode(self.content[:2000]).lower()
        if "generate" in head and re.search(_GENERATED, head):
            return False
        if not self.content.strip() or len(self.content) > MAX_BYTES:
            return False
        return not has_conflict_markers(self.content)

    def is_listed_in(self, ignore_file: str) -> bool:
        for folder in self.chain:
            lines = self.reader.text(os.path.join(folder, ignore_file)).splitlines()
            listed = [line for line in lines if line.strip() and not line.startswith("#")]
            if patterns.matches(listed, signs.relative(self.path, folder)):
                return True
        return False

    def is_marked_by_attributes(self) -> bool:
        """Return True if .gitattributes calls the file generated or vendored."""
        for folder in self.chain:
            lines = self.reader.text(os.path.join(folder, ".gitattributes")).splitlines()
            for line in reversed(lines):
                if not any(name in line for name in _LINGUIST):
                    continue
                pattern, *attributes = line.split()
                if patterns.matches([pattern], signs.relative(self.path, folder)):
                    return any(word.removesuffix("=true") in _LINGUIST for word in attributes)
        return False


def of(file: str, event: Event, excluded: list[str]) -> Source | None:
    """Return None for a file whose place rules it out."""
    if not os.path.isfile(file):
        return None
    path = os.path.realpath(file)
    project = os.path.realpath(worktree.project(os.path.dirname(path), event.project))
    if project not in worktree.parents(path):
        return None
    source = Source(path, project, event)
    if (
        patterns.matches(_INSTALLED + tables.GENERATED_FILES, source.name)
        or patterns.matches(excluded, source.name)
        or source.is_marked_by_attributes()
        or (not source.top and source.is_listed_in(".gitignore"))
    ):
        return None
    return source


def read(path: str) -> bytes:
    """Return nothing for a file that is gone. One byte past the limit shows a large one."""
    try:
        with open(path, "rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError:
        return b""
