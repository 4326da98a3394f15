"""A file that a formatter or a linter may be given: in the project, hand-written, not excluded."""

from __future__ import annotations

import os
import re
from functools import cache

from recipes._runtime import Event, patterns, process, worktree
from recipes._runtime.facts import File
from recipes._runtime.text import has_conflict_markers
from recipes._tools import exclusions, signs

MAX_BYTES = 2_000_000
_INSTALLED = [".git/", "node_modules/", ".venv/", "site-packages/", "**/.claude/hookgen/"]
_GENERATED = (
    rb"(?m)^ ?(?:#|//|/\*|\*|<!--|--|;|\"\"\").*"
    rb"(?:@generated|(?:auto|automatically)[- ]?generated|do not (?:edit|modify))"
)


class Source:
    """path: absolute, with links resolved. name: the same from `project`, for patterns and people.

    chain: the folders that may hold its settings, from the file's up to the top of its repository.
    content: what `load` read.
    """

    def __init__(self, path: str, project: str) -> None:
        self.path = path
        self.project = project
        self.name = signs.relative(path, project)
        self.top = worktree.top(os.path.dirname(path))
        above = worktree.parents(os.path.dirname(path))
        self.chain = above[: above.index(self.top or project) + 1]
        self.content = b""

    def load(self) -> bool:
        """Read the file. False if it is gone, empty, too large, generated or in conflict."""
        self.content = read(self.path) or b""
        return bool(
            self.content.strip()
            and len(self.content) <= MAX_BYTES
            and not is_generated(self.content)
            and not has_conflict_markers(self.content)
        )

    def is_ignored(self) -> bool:
        if not self.top:
            return exclusions.listed_in(".gitignore", self.path, self.chain)
        return _git_ignores(self.top, self.path)

    def committed(self) -> bytes | None:
        return committed(self.top, signs.relative(self.path, self.top)) if self.top else None


def of(file: str, event: Event, excluded: list[str]) -> Source | None:
    """None for a file whose place rules it out."""
    if not os.path.isfile(file):
        return None
    path = os.path.realpath(file)
    project = os.path.realpath(worktree.project(os.path.dirname(path), event.project))
    if project not in worktree.parents(path):
        return None
    source = Source(path, project)
    if (
        patterns.matches(_INSTALLED + signs.knowledge("places")["generated"], source.name)
        or patterns.matches(excluded, source.name)
        or exclusions.marked_by_attributes(path, source.chain)
    ):
        return None
    return source


@cache
def text_before(file: File) -> bytes | None:
    """What a file held before the call that wrote it, or None if that cannot be known.

    Where the agent does not say, the call's edits are undone. Formatting spoils that, so the
    answer is cached for the recipes that run later.
    """
    if file.before is not None:
        return file.before.encode("utf-8", "replace")
    text = (read(file.path) or b"").replace(b"\r\n", b"\n")
    for old, new, _ in reversed(file.edits):
        added = new.encode("utf-8", "replace")
        if not old or not added or text.count(added) != 1:
            return None
        text = text.replace(added, old.encode("utf-8", "replace"))
    return text if file.edits else None


def is_generated(content: bytes) -> bool:
    head = content[:2000].lower()
    return (
        b"generate" in head
        and re.search(_GENERATED, head.removeprefix(b"\xef\xbb\xbf")) is not None
    )


def committed(top: str, name: str) -> bytes | None:
    done = process.run(["git", "cat-file", "blob", f"HEAD:{name}"], top, 10)
    return done.stdout if done.status == 0 else None


def read(path: str) -> bytes | None:
    """None for a file that is gone or unreadable. One byte past the limit shows a large one."""
    try:
        with open(path, "rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError:
        return None


@cache
def _git_ignores(top: str, path: str) -> bool:
    return process.git(top, "check-ignore", "--quiet", "--", path) is not None
