"""Builds a temporary look-alike of the tree, so that a tool can work on copies of some files."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from recipes._runtime import patterns, worktree


class Likeness:
    """A temporary tree that mirrors the real one at `top`."""

    def __init__(self, top: str, scratch: str) -> None:
        self.top = top
        self.root = os.path.join(os.path.realpath(scratch), os.path.basename(top))

    def path(self, real: str) -> str:
        """Return the path in the temporary tree that matches the absolute path `real`."""
        return os.path.normpath(os.path.join(self.root, os.path.relpath(real, self.top)))


@contextmanager
def holding(top: str, texts: dict[str, bytes], settings: list[str]) -> Iterator[Likeness]:
    """Make a likeness of `top` in which each absolute path of `texts` holds its text.

    Only the folders above those files are real. All else in them is a link, so that a tool finds
    its plugins. Files that match `settings` are copied: PHP and Node follow a link to the real
    tree, and the tool would then look for its sources there.
    """
    with tempfile.TemporaryDirectory(prefix="hookgen-") as scratch:
        likeness = Likeness(top, scratch)
        folders = set()
        for path, text in texts.items():
            above = worktree.parents(os.path.dirname(path))
            folders.update(above[: above.index(top) + 1])
            os.makedirs(likeness.path(above[0]), exist_ok=True)
            with open(likeness.path(path), "wb") as file:
                file.write(text)
        for folder in folders:
            for entry in os.scandir(folder):
                place = likeness.path(entry.path)
                if os.path.lexists(place):
                    continue
                if entry.is_file() and patterns.matches(settings, entry.name):
                    shutil.copyfile(entry.path, place)
                else:
                    os.symlink(entry.path, place)
        yield likeness
