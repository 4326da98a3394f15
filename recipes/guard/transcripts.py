"""Finds the transcripts that Claude Code keeps of a project, and reads the tool calls in them."""

from __future__ import annotations

import glob
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from recipes._runtime import Json, config
from recipes.guard.policy.places import holds

# Claude Code cuts a longer folder name here, and adds a hash.
_LONGEST_NAME = 200
_LONGEST_LINE = 16_000_000


@dataclass
class PastCall:
    """One tool call. `started_in` is the folder in which its conversation began."""

    id: str
    conversation: str
    time: datetime
    started_in: str
    cwd: str
    tool: str
    tool_input: Json


def folder() -> str:
    return os.path.join(config.user_folder(), "projects")


class Transcripts:
    """The conversations, and their subagents, that began under `roots` and went on after `since`.

    unreadable: how many files and lines have been skipped so far.
    """

    def __init__(self, roots: list[str], since: float) -> None:
        self._roots = roots
        self._since = since
        # A resumed or forked conversation repeats the calls of the one it came from.
        self._seen: set[tuple[str, datetime]] = set()
        self.unreadable = 0
        found: set[str] = set()
        for root in roots:
            name = re.sub(r"[^A-Za-z0-9]", "-", root)[:_LONGEST_NAME]
            pattern = os.path.join(glob.escape(folder()), name + "*", "**", "*.jsonl")
            found.update(filter(os.path.isfile, glob.glob(pattern, recursive=True)))
        self.files = sorted(path for path in found if os.path.getmtime(path) >= since)

    def calls_in(self, path: str) -> Iterator[PastCall]:
        started_in = ""
        for line in self._lines(path):
            # Most of a transcript is the output of tools, which need not be parsed.
            if started_in and b'"tool_use"' not in line:
                continue
            try:
                entry = json.loads(line)
                started_in = started_in or _text(entry.get("cwd", ""))
                calls = _calls(entry, started_in)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                self.unreadable += 1
                continue
            # `/code/shop-old` and `/code/shop/old` get the same folder name.
            if started_in and not any(holds(root, started_in) for root in self._roots):
                return
            for call in calls:
                if (call.id, call.time) not in self._seen and call.time.timestamp() >= self._since:
                    self._seen.add((call.id, call.time))
                    yield call

    def _lines(self, path: str) -> Iterator[bytes]:
        """Yield each line. A very long one comes in pieces, so that memory stays bounded."""
        try:
            with open(path, "rb") as file:
                while line := file.readline(_LONGEST_LINE):
                    yield line
        except OSError:
            self.unreadable += 1


def _calls(entry: Json, started_in: str) -> list[PastCall]:
    if entry.get("type") != "assistant":
        return []
    return [
        PastCall(
            id=_text(block["id"]),
            conversation=_text(entry["sessionId"]),
            time=datetime.fromisoformat(entry["timestamp"].replace("Z", "+00:00")),
            started_in=started_in,
            cwd=_text(entry["cwd"]),
            tool=_text(block["name"]),
            tool_input=block["input"],
        )
        for block in entry["message"]["content"]
        if block["type"] == "tool_use"
    ]


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError("a field is not text")
    return value
