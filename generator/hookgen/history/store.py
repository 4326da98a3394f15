"""The log's files. Generated hooks write the same format (docs/log.md) with their own code."""

import json
import os
from contextlib import suppress
from pathlib import Path

from hookgen.paths import state_folder

FORMAT = 1
MAX_BYTES = 4_000_000


def current() -> Path:
    return state_folder() / "log.jsonl"


def rotated() -> Path:
    return state_folder() / "log.jsonl.1"


def append(run_id: str, phase: str, **fields: object) -> None:
    """Add one line in one write, so that parallel writers cannot tear it. Never raises."""
    line = json.dumps({"v": FORMAT, "id": run_id, "phase": phase, **fields}).encode() + b"\n"
    # RuntimeError is how pathlib says that there is no home folder.
    with suppress(OSError, RuntimeError):
        file = current()
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        with open(file, "ab", 0, opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
            log.write(line)
            status = os.fstat(log.fileno())
        if status.st_size > MAX_BYTES and os.path.samestat(status, file.stat()):
            file.replace(rotated())


class Tail:
    """Reads each line of the log once, oldest first, however the files rotate in between."""

    def __init__(self) -> None:
        # By inode and first line, since a new file can get the inode of a removed one.
        self._read_up_to: dict[tuple[int, bytes], int] = {}

    def new_lines(self) -> list[bytes]:
        lines: list[bytes] = []
        # Newest first: a rotation in between then repeats a file, and cannot skip one.
        for file in (current(), rotated()):
            with suppress(FileNotFoundError, NotADirectoryError), file.open("rb") as log:
                identity = (os.fstat(log.fileno()).st_ino, log.readline(200))
                start = log.seek(self._read_up_to.get(identity, 0))
                whole_lines, end, _ = log.read().rpartition(b"\n")
                self._read_up_to[identity] = start + len(whole_lines + end)
                lines = whole_lines.splitlines() + lines
        return lines
