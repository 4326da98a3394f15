"""Reads an agent's settings file as the agent does. Every verb reads settings through here."""

import codecs
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hookgen.documents import BOM, Unreadable, parse_json
from recipes._runtime.jsontext import without_comments

MAX_BYTES = 2 * 1024 * 1024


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
        """Return an edited text in this file's encoding."""
        return None if exact is None else exact.encode(self.encoding, "surrogateescape")


def read(path: Path, *, comments: bool = False) -> SettingsFile:
    return parse(read_raw(path), path, comments=comments)


def read_raw(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Unreadable(path, f"cannot be read ({error.strerror})") from None


def parse(raw: bytes | None, path: Path, *, comments: bool) -> SettingsFile:
    """A missing or blank file holds an empty object."""
    if raw is None:
        return SettingsFile(None, {})
    if len(raw) > MAX_BYTES:
        raise Unreadable(path, "is larger than 2 MiB")
    # Claude Code reads these two encodings and tolerates invalid bytes, so an edit keeps them.
    encoding = "utf-16-le" if raw.startswith(codecs.BOM_UTF16_LE) else "utf-8"
    try:
        exact = raw.decode(encoding, "surrogateescape")
    except UnicodeDecodeError:
        raise Unreadable(path, "is not saved as UTF-8") from None
    value = parse_json(without_comments(exact) if comments else exact, path)
    return SettingsFile(exact, value, encoding)
