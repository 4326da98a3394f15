"""Reads an agent's settings file as the agent does. Every verb reads settings through here."""

import codecs
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hookgen.agents.jsontext import without_comments
from hookgen.documents import BOM, json_fault
from hookgen.errors import HookgenError

MAX_BYTES = 2 * 1024 * 1024


class Unreadable(HookgenError):
    """`cause` ends the sentence "The file ..."."""

    def __init__(self, path: Path, cause: str, line: int | None = None) -> None:
        super().__init__(f"{path}, line {line or 1}: the file {cause}.")
        self.cause, self.line = cause, line


@dataclass(frozen=True)
class SettingsFile:
    # With its byte-order mark and line ends. None if there is no file.
    exact: str | None
    value: dict[str, Any]
    encoding: str = "utf-8"

    @property
    def text(self) -> str:
        return (self.exact or "").removeprefix(BOM)

    @property
    def has_mark(self) -> bool:
        return (self.exact or "").startswith(BOM)

    def encoded(self, exact: str | None) -> bytes | None:
        """An edited text, saved as the file was."""
        return None if exact is None else exact.encode(self.encoding, "surrogateescape")


def read(path: Path, *, comments: bool = False) -> SettingsFile:
    """A missing or blank file holds an empty object."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return SettingsFile(None, {})
    except OSError as error:
        raise Unreadable(path, f"cannot be read ({error.strerror})") from None
    if len(raw) > MAX_BYTES:
        raise Unreadable(path, "is larger than 2 MiB")
    # Claude Code takes these two encodings, and passes over a stray byte, which an edit keeps.
    encoding = "utf-16-le" if raw.startswith(codecs.BOM_UTF16_LE) else "utf-8"
    try:
        exact = raw.decode(encoding, "surrogateescape")
    except UnicodeDecodeError:
        raise Unreadable(path, "is not saved as UTF-8") from None
    text = exact.removeprefix(BOM)
    return SettingsFile(
        exact, _parsed(without_comments(text) if comments else text, path), encoding
    )


def _parsed(text: str, path: Path) -> dict[str, Any]:
    try:
        # `int` refuses NaN and Infinity, which Python would otherwise take.
        value = json.loads(text, parse_constant=int) if text.strip(" \t\r\n") else {}
    except RecursionError:
        raise Unreadable(path, "is nested too deeply") from None
    except ValueError as error:
        fault = ("is not saved as UTF-8", 1) if "\0" in text else json_fault(text, error)
        raise Unreadable(path, *fault) from None
    if not isinstance(value, dict):
        raise Unreadable(path, "does not hold a JSON object", 1)
    return value
