"""Shows another text to a linter that only reads files, and leaves the real file untouched."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from recipes._tools.source import Source

MAX_COPIED_BYTES = 100_000


@contextmanager
def holding(text: bytes, source: Source) -> Iterator[Callable[[str], str]]:
    """A temporary likeness of the repository in which the file holds `text`.

    Only the folders above the file are real. All else in them is a link, so the linter finds its
    settings and plugins. Yields the function that turns a real path into the mirror's.
    """
    with tempfile.TemporaryDirectory() as scratch:

        def in_mirror(path: str) -> str:
            from_top = os.path.relpath(path, source.chain[-1])
            return os.path.normpath(os.path.join(os.path.realpath(scratch), "top", from_top))

        os.makedirs(in_mirror(source.chain[0]))
        with open(in_mirror(source.path), "wb") as file:
            file.write(text)
        for folder in source.chain:
            for entry in os.scandir(folder):
                if not os.path.lexists(in_mirror(entry.path)):
                    _link(entry, in_mirror(entry.path))
        yield in_mirror


def _link(entry: os.DirEntry[str], place: str) -> None:
    """Windows seldom allows links. Copies of the small files still bring the settings."""
    if os.name == "posix":
        os.symlink(entry.path, place)
    elif entry.is_file() and entry.stat().st_size <= MAX_COPIED_BYTES:
        shutil.copyfile(entry.path, place)
