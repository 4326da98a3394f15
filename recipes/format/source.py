"""A file that may be formatted: the project's own, written by hand, and not excluded."""

from __future__ import annotations

import os
import re

from recipes._runtime import Event, Options, patterns, process, worktree
from recipes.format import exclusions, folders

MAX_BYTES = 2_000_000
_INSTALLED = [".git/", "node_modules/", ".venv/", "site-packages/", "**/.claude/hookgen/"]
_GENERATED = (
    rb"(?m)^ ?(?:#|//|/\*|\*|<!--|--|;|\"\"\").*"
    rb"(?:@generated|(?:auto|automatically)[- ]?generated|do not (?:edit|modify))"
)


class Source:
    """path: absolute, with links resolved. name: the same from `project`, for patterns and people.

    chain: the folders that may hold its settings, from its own up to the top of its repository.
    """

    def __init__(self, path: str, project: str) -> None:
        self.path = path
        self.project = project
        self.name = folders.relative(path, project)
        self.top = worktree.top(os.path.dirname(path))
        above = worktree.parents(os.path.dirname(path))
        self.chain = above[: above.index(self.top or project) + 1]
        self.content = b""

    def load(self) -> bool:
        """Read the file. False for one that is empty, too large, read-only or generated."""
        if not os.access(self.path, os.R_OK | os.W_OK) or os.path.getsize(self.path) > MAX_BYTES:
            return False
        self.content = read(self.path)
        return bool(self.content.strip()) and not is_generated(self.content)

    def is_ignored(self) -> bool:
        if not self.top:
            return exclusions.listed_in(".gitignore", self.path, self.chain)
        return process.git(self.top, "check-ignore", "--quiet", "--", self.path) is not None

    def committed(self) -> bytes | None:
        return committed(self.top, folders.relative(self.path, self.top)) if self.top else None


def of(file: str, event: Event, options: Options) -> Source | None:
    """None for a file whose place rules it out."""
    if not os.path.isfile(file):
        return None
    path = os.path.realpath(file)
    project = os.path.realpath(worktree.project(os.path.dirname(path), event.project))
    if project not in worktree.parents(path):
        return None
    source = Source(path, project)
    if (
        patterns.matches(_INSTALLED + folders.knowledge("places")["generated"], source.name)
        or patterns.matches(options.get("exclude", []), source.name)
        or exclusions.marked_by_attributes(path, source.chain)
    ):
        return None
    return source


def is_generated(content: bytes) -> bool:
    head = content[:2000].lower()
    return (
        b"generat" in head and re.search(_GENERATED, head.removeprefix(b"\xef\xbb\xbf")) is not None
    )


def committed(top: str, name: str) -> bytes | None:
    done = process.run(["git", "cat-file", "blob", f"HEAD:{name}"], top, 10)
    return done.stdout if done.status == 0 else None


def read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""


def overwrite(path: str, content: bytes) -> None:
    """Write in place, which keeps links, owner and mode. On a full disk the old text stays."""
    old = read(path)
    if old == content:
        return
    flags = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
    with open(os.open(path, flags, 0o666), "wb", buffering=0) as file:
        written = old
        try:
            if file.write(content) == len(content):
                written = content
        finally:
            if written is old:
                file.seek(0)
                file.write(old)
            file.truncate(len(written))
