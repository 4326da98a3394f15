"""Saves the transcript before a compaction and the summary after it, and tells Claude where."""

from __future__ import annotations

import io
import os
import time

from recipes._runtime import BadInput, Decision, Event, Options, log, state
from recipes.snapshot import store

TIMELINE_BYTES = 100_000


def run(event: Event, options: Options) -> Decision | None:
    folder = state.path(event.session, store.FOLDER)
    if event.name == "SessionStart":
        return _whereabouts(folder)
    limit = int(options["max_megabytes"] * 1_000_000)
    save = _save_transcript if event.name == "PreCompact" else _save_summary
    entry = {
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "event": event.name,
        "trigger": event.subject[:20],
    }
    try:
        log_entry = {**entry, **save(event, folder, limit)}
    except OSError as error:
        # The client drops what these events say, so the time line and the log carry the cause.
        log.append(store.timeline(folder), {**entry, "error": str(error)}, TIMELINE_BYTES)
        raise BadInput(f"nothing was saved ({error})") from error
    log.append(store.timeline(folder), log_entry, TIMELINE_BYTES)
    store.trim(folder, limit)
    return None


def _save_transcript(event: Event, folder: str, limit: int) -> dict[str, object]:
    path = os.path.expanduser(event.transcript)
    # With --no-session-persistence the client names a transcript that it never writes.
    if not os.path.isfile(path):
        return {}
    name = store.name(store.last_number(folder) + 1, store.TRANSCRIPT)
    with open(path, "rb") as transcript:
        return store.save(transcript, os.path.join(folder, name), limit * 4 // 5)


def _save_summary(event: Event, folder: str, limit: int) -> dict[str, object]:
    if not event.summary:
        return {}
    number = store.last_number(folder)
    if not number or os.path.exists(os.path.join(folder, store.name(number, store.SUMMARY))):
        number += 1
    source = io.BytesIO(event.summary.encode("utf-8", "replace")[: limit // 5])
    return store.save(source, os.path.join(folder, store.name(number, store.SUMMARY)), limit)


def _whereabouts(folder: str) -> Decision | None:
    transcript = os.path.join(folder, store.name(store.last_number(folder), store.TRANSCRIPT))
    if not os.path.exists(transcript):
        return None
    return Decision(
        context=f"The conversation from before the compaction is saved, as JSON Lines, in "
        f"{transcript}. Its folder also holds the summaries and a time line of the compactions."
    )
