"""Saves the transcript before a compaction and the summary after it, and tells Claude where."""

from __future__ import annotations

import io
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from recipes._runtime import BadInput, Decision, Event, Options, log, state

ALL_CONVERSATIONS_BYTES = 500_000_000
TIMELINE_BYTES = 100_000
_SAVED = "[0-9][0-9][0-9]*-*"


def run(event: Event, options: Options) -> Decision | None:
    folder = Path(state.path(event.session, "snapshots"))
    number = max((int(file.name.partition("-")[0]) for file in folder.glob(_SAVED)), default=0)
    if event.name == "SessionStart":
        transcript = folder / f"{number:03}-transcript.jsonl"
        context = (
            f"The conversation from before the compaction is saved, as JSON Lines, in {transcript}."
            " Its folder also holds the summaries and a time line of the compactions."
        )
        return Decision(context=context) if transcript.exists() else None
    limit = int(options["max_megabytes"] * 1_000_000)
    entry: dict[str, object] = {
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "event": event.name,
        "trigger": event.subject[:20],
    }
    try:
        entry.update(_save(event, folder, number, limit))
    except OSError as error:
        # The client shows no message for these events, so put the cause in the time line and log.
        entry["error"] = str(error)
        raise BadInput(f"nothing was saved ({error})") from error
    finally:
        log.append(str(folder / "timeline.jsonl"), entry, TIMELINE_BYTES)
    trim(folder, limit)
    return None


def _save(event: Event, folder: Path, number: int, limit: int) -> dict[str, object]:
    """Save the transcript or the summary, and return its fields for the time line.

    `number` is that of the last compaction. A transcript may take four fifths of `limit`.
    """
    transcript = os.path.expanduser(event.transcript)
    # With --no-session-persistence the client names a transcript that it never writes.
    if event.name == "PreCompact" and os.path.isfile(transcript):
        with open(transcript, "rb") as source:
            return _copy_end(source, folder / f"{number + 1:03}-transcript.jsonl", limit * 4 // 5)
    if not event.summary:
        return {}
    if not number or (folder / f"{number:03}-summary.md").exists():
        number += 1
    summary = io.BytesIO(event.summary.encode("utf-8", "replace")[: limit // 5])
    return _copy_end(summary, folder / f"{number:03}-summary.md", limit)


def _copy_end(source: BinaryIO, file: Path, limit: int) -> dict[str, object]:
    """Store the last whole lines that fit, or nothing."""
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
    return {"file": file.name, "bytes": source.tell() - dropped, "dropped": dropped}


def trim(folder: Path, limit: int) -> None:
    """Remove the oldest files: of this conversation past `limit`, then of all conversations."""
    _keep_newest(list(folder.glob(_SAVED)), limit)
    of_all = folder.parent.parent.glob(f"*/{folder.name}/{_SAVED}")
    _keep_newest(list(of_all), max(limit, ALL_CONVERSATIONS_BYTES))


def _keep_newest(files: list[Path], room: int) -> None:
    # Another conversation may be trimming too, and then finishes the job.
    with suppress(FileNotFoundError):
        for file in sorted(files, key=lambda file: (file.stat().st_mtime, file), reverse=True):
            room -= file.stat().st_size
            if room < 0:
                file.unlink()
