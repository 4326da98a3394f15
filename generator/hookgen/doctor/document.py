"""A JSON file, read as the client reads it, that knows the line of each value."""

import json
import re
from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hookgen.agents import settings_file
from hookgen.doctor.findings import Place
from hookgen.documents import Unreadable
from hookgen.schemas import Key
from recipes._runtime.jsontext import without_comments

MAX_DEPTH = 100
_STRING = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(_STRING + r"|[{}\[\],:]|[^\s{}\[\],:]+")


@dataclass
class Document:
    path: Path
    value: dict[str, Any]
    lines: dict[Key, int] = field(default_factory=dict)
    # Keys that one object holds twice. The last one wins.
    repeated: list[Key] = field(default_factory=list)

    def place(self, key: Iterable[str | int] = ()) -> Place:
        steps = tuple(key)
        nearest = (self.lines.get(steps[:length]) for length in range(len(steps), 0, -1))
        text = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
        return Place(self.path, next(filter(None, nearest), None), text[1:] or None)


def read(path: Path, *, comments: bool = False) -> Document:
    """Raises Unreadable. A missing or blank file is an empty object."""
    file = settings_file.read(path, comments=comments)
    document = Document(path, file.value)
    _index(document, without_comments(file.text) if comments else file.text)
    return document


def lenient(path: Path) -> dict[str, Any]:
    """The object in a file that is not ours to judge; empty if it cannot be read."""
    try:
        return read(path).value
    except Unreadable:
        return {}


def _index(document: Document, text: str) -> None:
    """Walk text that is known to be JSON, noting where each key and list item starts."""
    line_ends = [match.start() for match in re.finditer("\n", text)]
    key: list[str | int] = []
    siblings: list[set[str | int]] = []
    previous = ""
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token in ("}", "]"):
            key.pop()
            siblings.pop()
        elif previous in ("{", "[", ","):
            key[-1] = key[-1] + 1 if isinstance(key[-1], int) else json.loads(token)
            if key[-1] in siblings[-1]:
                document.repeated.append(tuple(key))
            siblings[-1].add(key[-1])
            document.lines[tuple(key)] = bisect(line_ends, match.start()) + 1
        if token in ("{", "["):
            key.append("" if token == "{" else -1)
            siblings.append(set())
        if len(key) > MAX_DEPTH:
            raise Unreadable(document.path, f"is nested more than {MAX_DEPTH} levels deep")
        previous = token
