"""A fault that a check reports, and a JSON file that can give the place of each value."""

import json
import re
from bisect import bisect
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from hookgen.agents import settings_file
from hookgen.documents import Unreadable
from hookgen.schemas import Key
from recipes._runtime.jsontext import without_comments

Level = Literal["error", "warning", "note"]
LEVELS: tuple[Level, ...] = ("error", "warning", "note")
MAX_DEPTH = 100
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[{}\[\],:]|[^\s{}\[\],:]+')


@dataclass(frozen=True)
class Place:
    file: Path | None = None
    line: int | None = None
    key: str | None = None


@dataclass(frozen=True)
class Fault:
    level: Level
    # Scripts rely on the ids. A test compares them with the list in docs/troubleshooting.md.
    id: str
    place: Place
    problem: str
    fix: str
    diff: str = ""


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.value: dict[str, Any] = {}
        self.lines: dict[Key, int] = {}
        # Keys that one object holds twice. The last one wins.
        self.repeated: list[Key] = []

    def read(self, *, comments: bool = False) -> Self:
        """Read the file as an agent does, or raise Unreadable. A missing file is empty."""
        file = settings_file.read(self.path, comments=comments)
        self._index(without_comments(file.text) if comments else file.text)
        self.value = file.value
        return self

    def place(self, *key: str | int) -> Place:
        """Return the place of `key`. If it is missing, the line is that of its nearest parent."""
        nearest = (self.lines.get(key[:length]) for length in range(len(key), 0, -1))
        text = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in key)
        return Place(self.path, next(filter(None, nearest), None), text[1:] or None)

    def _index(self, text: str) -> None:
        """Walk text that is known to be JSON, noting where each key and list item starts."""
        line_ends = [match.start() for match in re.finditer("\n", text)]
        # For each open object or list: the current key or index, and the keys seen so far.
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
                    self.repeated.append(tuple(key))
                siblings[-1].add(key[-1])
                self.lines[tuple(key)] = bisect(line_ends, match.start()) + 1
            if token in ("{", "["):
                key.append("" if token == "{" else -1)
                siblings.append(set())
            if len(key) > MAX_DEPTH:
                raise Unreadable(self.path, f"is nested more than {MAX_DEPTH} levels deep")
            previous = token


def lenient(path: Path) -> Document:
    """Read a file whose faults are not reported here. It is empty if it cannot be read."""
    with suppress(Unreadable):
        return Document(path).read()
    return Document(path)


def dig(value: Any, *keys: str, kind: type[Any] = dict) -> Any:
    """Return the JSON value under `keys` if it is of type `kind`, or else an empty `kind`."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, kind) else kind()
