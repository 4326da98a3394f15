"""Reads the log's files, which `recipes._runtime.log` writes."""

import os
from contextlib import suppress
from pathlib import Path

from recipes._runtime import log


class Tail:
    """Reads each line of the log once, oldest first, however the files rotate in between."""

    def __init__(self) -> None:
        # By inode and first line, since a new file can get the inode of a removed one.
        self._read_up_to: dict[tuple[int, bytes], int] = {}

    def new_lines(self) -> list[bytes]:
        lines: list[bytes] = []
        # Newest first: a rotation in between then repeats a file, and cannot skip one.
        for file in (Path(log.path()), Path(f"{log.path()}.1")):
            with suppress(FileNotFoundError, NotADirectoryError), file.open("rb") as source:
                identity = (os.fstat(source.fileno()).st_ino, source.readline(200))
                start = source.seek(self._read_up_to.get(identity, 0))
                whole_lines, end, _ = source.read().rpartition(b"\n")
                self._read_up_to[identity] = start + len(whole_lines + end)
                lines = whole_lines.splitlines() + lines
        return lines
