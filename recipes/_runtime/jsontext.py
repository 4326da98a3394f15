"""Edits JSON in place, so that every character outside the edited value stays as it was."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Union

KeyOrIndex = Union[str, int]
_DECODER = json.JSONDecoder()
_GAP = re.compile(r"[\ufeff \t\r\n,:]*")
# The closing marks are optional so that an unclosed string or comment is scanned only once.
_STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"?'
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z))")


def without_comments(text: str) -> str:
    """The text with spaces for its comments, so that everything else keeps its place."""
    return _STRING_OR_COMMENT.sub(lambda m: re.sub(r"[^\r\n]", " ", m[1]) if m[1] else m[0], text)


def without_trailing_commas(text: str) -> str:
    """Remove each comma that follows the last member of an object or a list."""
    pieces, start = [], 0
    for match in re.finditer(rf"{_STRING}|(,)(?=\s*[]}}])", without_comments(text)):
        if match[1]:
            pieces.append(text[start : match.start()])
            start = match.end()
    return "".join(pieces) + text[start:]


class _Member(NamedTuple):
    key: KeyOrIndex
    start: int
    value_start: int
    end: int


class JsonText:
    """Valid JSON, but for comments. Removing what was appended gives back the same text."""

    def __init__(self, text: str, indent: str = "  ") -> None:
        self.text = text
        self._plain = without_comments(text)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        first = next(self._members(()), None)
        self._one_line = first is not None and "\n" not in text.strip()
        indented = re.search(r'\n([ \t]+)["{]', text)
        self._indent = indented[1] if indented and first else indent

    def get(self, path: Sequence[KeyOrIndex] = ()) -> Any:
        return _DECODER.raw_decode(self._plain, self._find(path).value_start)[0]

    def repeated_keys(self, path: Sequence[KeyOrIndex]) -> list[KeyOrIndex]:
        """An object's keys, once for each time that they come again."""
        keys = [member.key for member in self._members(path)]
        return [key for index, key in enumerate(keys) if key in keys[:index]]

    def inside(self, path: Sequence[KeyOrIndex]) -> str:
        """The text between a container's brackets."""
        container = self._find(path)
        return self.text[container.value_start + 1 : container.end - 1]

    def append(self, path: Sequence[KeyOrIndex], value: object, key: str | None = None) -> None:
        """Add an item to the list at `path` or, with `key`, a member to the object there."""
        container, members = self._find(path), list(self._members(path))
        outer = self._margin(container.start)
        on_own_line = members and self._starts_line(members[-1].start)
        margin = self._margin(members[-1].start) if on_own_line else outer + self._indent
        entry = self._break(margin) + self._dump(value, margin, key)
        # Comments stay before the new entry, on the lines that they explain.
        last = len(self.text[: container.end - 1].rstrip())
        if members:
            self._splice(last, last, entry)
            self._splice(members[-1].end, members[-1].end, ",")
        else:
            self._splice(last, container.end - 1, entry + self._break(outer))

    def replace(self, path: Sequence[KeyOrIndex], value: object) -> None:
        member = self._find(path)
        self._splice(member.value_start, member.end, self._dump(value, self._margin(member.start)))

    def remove(self, path: Sequence[KeyOrIndex], emptied: str = "") -> None:
        """Take out a member. `emptied` goes between the brackets if it was the only one."""
        members = list(self._members(path[:-1]))
        index = members.index(self._find(path))
        start, end = members[index].start, members[index].end
        if index < len(members) - 1:
            self._remove_comma(end)
            self._splice(start, len(self.text) - len(self.text[end:].lstrip()), "")
            return
        # The line end before it goes too, unless a comment needs that.
        space = len(self.text[:start].rstrip())
        is_needed = self._plain[space - 1] == " " and self.text[end] not in "\r\n"
        self._splice(start if is_needed else space, end, "")
        if index:
            self._remove_comma(members[index - 1].end)
        elif not self.inside(path[:-1]).strip():
            container = self._find(path[:-1])
            self._splice(container.value_start + 1, container.end - 1, emptied)

    def _remove_comma(self, after: int) -> None:
        comma = self._plain.index(",", after)
        self._splice(comma, comma + 1, "")

    def _find(self, path: Sequence[KeyOrIndex]) -> _Member:
        if not path:
            start = self._skip(0)
            return _Member("", start, start, _DECODER.raw_decode(self._plain, start)[1])
        # Of two members with one key, the last counts, here as in the client.
        return [member for member in self._members(path[:-1]) if member.key == path[-1]][-1]

    def _members(self, path: Sequence[KeyOrIndex]) -> Iterator[_Member]:
        container = self._find(path)
        is_object = self.text[container.value_start] == "{"
        at, index = self._skip(container.value_start + 1), 0
        while at < container.end - 1:
            key, after_key = _DECODER.raw_decode(self._plain, at) if is_object else (index, at)
            value_start = self._skip(after_key)
            end = _DECODER.raw_decode(self._plain, value_start)[1]
            yield _Member(key, at, value_start, end)
            at, index = self._skip(end), index + 1

    def _skip(self, at: int) -> int:
        gap = _GAP.match(self._plain, at)
        return gap.end() if gap else at

    def _line_before(self, at: int) -> str:
        return self.text[self.text.rfind("\n", 0, at) + 1 : at]

    def _starts_line(self, at: int) -> bool:
        return not self._line_before(at).strip()

    def _margin(self, at: int) -> str:
        line = self._line_before(at)
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _break(self, margin: str) -> str:
        return "" if self._one_line else self._newline + margin

    def _dump(self, value: object, margin: str, key: str | None = None) -> str:
        text = json.dumps(value, indent=self._indent, ensure_ascii=False)
        # A short list goes on one line, as formatters would put it.
        text = re.sub(r'\[\n\s*("[^\n]{0,40}")\n\s*\]', r"[\1]", text)
        text = re.sub(r'\[\n\s*("[^\n]{0,30}"),\n\s*("[^\n]{0,30}")\n\s*\]', r"[\1, \2]", text)
        if self._one_line:
            text = json.dumps(value, ensure_ascii=False)
        head = "" if key is None else json.dumps(key, ensure_ascii=False) + ": "
        return head + text.replace("\n", self._break(margin))

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]
        self._plain = without_comments(self.text)
