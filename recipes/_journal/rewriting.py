"""Rewrites that hookgen starts. Each is copied first, and recorded as the conversation's call."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager

from recipes._journal.capture import is_excluded
from recipes._journal.tracker import Tracker


def replace(tracker: Tracker, file: str, old: bytes, new: bytes) -> bool:
    """Write `new` if the store has `old`, and the file still holds `old`."""
    tracker.catch_up()
    recorder = tracker.recorder_for(file)
    path = recorder.relative(file) if recorder else ""
    if recorder is None or is_excluded(recorder.options, path):
        return False
    call = tracker.new_call("rewrite", f"hookgen rewrites {path}")
    call.is_edit = True
    try:
        with recorder.store:
            recorder.store.put(io.BytesIO(old))
            recorder.begin(call, [path])
            if not _write_in_place(file, old, new):
                return False
            recorder.finish(call, certain=True)
    except OSError as error:
        tracker.fail(error, recorder.store.top)
        return False
    return True


def _write_in_place(file: str, old: bytes, new: bytes) -> bool:
    """Writing in place keeps the file's links, owner and mode. On a full disk `old` stays."""
    if not os.access(file, os.W_OK):
        return False
    with open(file, "r+b", buffering=0) as target:
        if target.read() != old:
            return False
        kept = old
        try:
            target.seek(0)
            if target.write(new) == len(new):
                kept = new
        finally:
            if kept != new:
                target.seek(0)
                target.write(old)
            target.truncate(len(kept))
    return kept == new


@contextmanager
def in_place(tracker: Tracker, command: str) -> Iterator[None]:
    """Record all that is written during the block as one call."""
    tracker.catch_up()
    recorder, call = tracker.recorder(), tracker.new_call("rewrite", command)
    recorder.begin(call, [])
    try:
        yield
    finally:
        recorder.forget_snapshot()
        recorder.finish(call, certain=True)
