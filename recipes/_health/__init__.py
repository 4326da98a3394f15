"""At the start of a conversation: says what an update left broken, and prunes old state."""

from __future__ import annotations

import os
import time

from recipes._health import wiring
from recipes._runtime import BadInput, Decision, Event, Options, config, state
from recipes._runtime.text import has_conflict_markers

KEEP_SECONDS = 14 * 24 * 3600
# Past this many, the oldest conversations go sooner, but never one that may still be open.
KEEP_CONVERSATIONS = 200
MAY_BE_OPEN_SECONDS = 7 * 24 * 3600


def run(event: Event, options: Options) -> Decision | None:
    _prune(event.session)
    if damage := _damaged_files(event.folder):
        return Decision(message=f"hookgen: {damage} Run: hookgen doctor --fix", rule="unhealthy")
    outdated = wiring.fault(event)
    if outdated and state.first_time(event.session, outdated):
        return Decision(message=f"hookgen: {outdated}", rule="unhealthy")
    return None


def _damaged_files(folder: str) -> str:
    try:
        names = config.read(os.path.join(folder, "installed.json")).get("files", {})
    except BadInput as error:
        return f"{error}."
    for name in names:
        path = os.path.join(folder, name)
        try:
            with open(path, "rb") as file:
                if has_conflict_markers(file.read()):
                    return f"{path} has merge conflict markers."
        except OSError:
            return f"{path} is missing."
    return ""


def _prune(current: str) -> None:
    try:
        with os.scandir(os.path.join(state.root(), "sessions")) as entries:
            newest_first = sorted(((e.stat().st_mtime, e.path) for e in entries), reverse=True)
    except OSError:
        return
    resumed = os.path.dirname(state.path(current, "any"))
    for rank, (changed, folder) in enumerate(newest_first):
        limit = KEEP_SECONDS if rank < KEEP_CONVERSATIONS else MAY_BE_OPEN_SECONDS
        if time.time() - changed > limit and folder != resumed:
            import shutil

            shutil.rmtree(folder, ignore_errors=True)
