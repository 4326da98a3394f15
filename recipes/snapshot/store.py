"""A conversation's folder of numbered transcripts and summaries, kept within a size."""

from __future__ import annotations

import glob
import os
import shutil
from contextlib import suppress
from typing import BinaryIO

from recipes._runtime import state

FOLDER = "snapshots"
TRANSCRIPT = "transcript.jsonl"
SUMMARY = "summary.md"
ALL_CONVERSATIONS_BYTES = 500_000_000
_SAVED = "[0-9]*-*"


def name(number: int, kind: str) -> str:
    return f"{number:03}-{kind}"


def timeline(folder: str) -> str:
    return os.path.join(folder, "timeline.jsonl")


def last_number(folder: str) -> int:
    saved = glob.glob(os.path.join(glob.escape(folder), _SAVED))
    numbers = (os.path.basename(file).partition("-")[0] for file in saved)
    return max((int(number) for number in numbers if number.isdecimal()), default=0)


def save(source: BinaryIO, file: str, limit: int) -> dict[str, object]:
    """Store the last whole lines that fit, or nothing. Returns what the time line says of it."""
    excess = source.seek(0, os.SEEK_END) - limit
    source.seek(max(excess - 1, 0))
    if excess > 0:
        source.readline()
    dropped = source.tell()
    draft = f"{file}.tmp"
    try:
        with open(state.open_private(draft, os.O_TRUNC), "wb") as target:
            shutil.copyfileobj(source, target)
        os.replace(draft, file)
    finally:
        state.remove(draft)
    return {"file": os.path.basename(file), "bytes": source.tell() - dropped, "dropped": dropped}


def trim(folder: str, limit: int) -> None:
    """Remove the oldest files: of this conversation past `limit`, then of all conversations."""
    _keep_newest(glob.escape(folder), limit)
    sessions = glob.escape(os.path.dirname(os.path.dirname(folder)))
    _keep_newest(os.path.join(sessions, "*", FOLDER), max(limit, ALL_CONVERSATIONS_BYTES))


def _keep_newest(folders: str, room: int) -> None:
    files = []
    for file in glob.glob(os.path.join(folders, _SAVED)):
        # Another conversation may be trimming too.
        with suppress(OSError):
            status = os.stat(file)
            files.append((status.st_mtime, file, status.st_size))
    for _, file, size in sorted(files, reverse=True):
        room -= size
        if room < 0:
            state.remove(file)
