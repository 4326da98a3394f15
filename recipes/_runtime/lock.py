"""Locks that last until the process ends, however it ends, so none is ever left behind."""

from __future__ import annotations

import os
import sys
import time

from recipes._runtime import state

POLL_SECONDS = 0.02


def hold(file: str, deadline: float) -> bool:
    """Take the lock, waiting for it until a `time.monotonic()` reading."""
    return acquire(file, deadline) is not None


def wait_until_free(file: str, deadline: float) -> None:
    descriptor = acquire(file, deadline)
    if descriptor is not None:
        os.close(descriptor)


def acquire(file: str, deadline: float) -> int | None:
    """As `hold`, but gives the descriptor, whose closing frees the lock."""
    try:
        descriptor = state.open_private(file, 0)
    except OSError:
        return None
    while not _try(descriptor):
        if time.monotonic() >= deadline:
            os.close(descriptor)
            return None
        time.sleep(POLL_SECONDS)
    return descriptor


def _try(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True
