"""The record that a hook ran: one line when it starts and one when it ends.

Callers pass names, paths and rule ids only, never prompts, contents or command arguments.
"""

from __future__ import annotations

import json
import os
import time

from recipes._runtime import state

FORMAT = 1
MAX_BYTES = 4_000_000


def path() -> str:
    return os.path.join(state.root(), "log.jsonl")


def append(file: str, record: dict[str, object], max_bytes: int = MAX_BYTES) -> bool:
    """Add one line in one write, so that parallel writers cannot tear it. Never raises.

    A file past `max_bytes` becomes `<file>.1`, in place of the one before. Returns whether the
    line was written.
    """
    line = json.dumps(record).encode() + b"\n"
    written, held = 0, None
    if os.name == "nt":
        # Windows appends in two steps: it finds the end, then it writes there.
        held = state.acquire_lock(os.path.join(state.root(), "append.lock"), time.monotonic() + 2)
    try:
        descriptor = state.open_private(file, os.O_APPEND)
        try:
            written = os.write(descriptor, line)
            status = os.fstat(descriptor)
        finally:
            os.close(descriptor)
        if status.st_size > max_bytes and os.path.samestat(status, os.stat(file)):
            os.replace(file, file + ".1")
    except OSError:
        pass
    if held is not None:
        os.close(held)
    return written == len(line)


class RunRecord:
    """One hook process. A start with no end means that it was killed."""

    def __init__(self, event: str) -> None:
        self._began = time.monotonic()
        self._id = f"{time.time_ns():x}-{os.getpid():x}"
        self._event = event

    def start(self, **fields: str) -> None:
        known = {name: value[:1024] for name, value in fields.items() if value}
        self._write("start", {"time": round(time.time(), 3), "event": self._event, **known})

    def end(self, decision: str, recipes: list[dict[str, object]]) -> None:
        self._write("end", {"ms": since(self._began), "decision": decision, "recipes": recipes})

    def _write(self, phase: str, fields: dict[str, object]) -> None:
        append(path(), {"v": FORMAT, "id": self._id, "phase": phase, **fields})


def verb_ran(verb: str, recipe: str, project: str, rule: str = "") -> None:
    """Record that the user's `undo` or `allow` changed something, for `hookgen log --stats`."""
    run = RunRecord(verb)
    run.start(project=project, source="verb")
    run.end("pass", [{"recipe": recipe, "decision": "pass", "ms": 0, "rule": rule}])


def since(began: float) -> float:
    """Milliseconds since a `time.monotonic()` reading."""
    return round((time.monotonic() - began) * 1000, 1)
