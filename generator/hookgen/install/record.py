"""installed.json: the hash of each file as it was generated."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

from hookgen import documents
from hookgen.errors import HookgenError
from recipes._runtime.text import has_conflict_markers


@dataclass(frozen=True)
class Record:
    """`written_once` has the hashes that the configuration and the reminders were created with."""

    version: str = ""
    files: dict[str, str] = field(default_factory=dict)
    written_once: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, value: dict[str, Any]) -> "Record":
        version = str(value.get("version") or "")
        return cls(version, _hashes(value.get("files")), _hashes(value.get("written_once")))

    @classmethod
    def read(cls, file: Path) -> "Record":
        """Empty if the file is missing or damaged, so that no file counts as ours."""
        try:
            return cls.of(documents.read_json(file))
        except HookgenError:
            return cls()

    def damage(self, file: Path) -> dict[str, str]:
        """The fault of each file that has one. With no hashes, the record itself is damaged."""
        hashes = self.files or {file.name: ""}
        contents = {name: documents.read_bytes(file.parent / name) for name in hashes}
        return {
            name: _fault(content)
            for name, content in contents.items()
            if content is None
            or digest(content) != hashes[name]
            or has_bad_line_ends(name, content)
        }


def digest(content: bytes) -> str:
    """Line ends do not count: a checkout on Windows may have changed them."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def has_bad_line_ends(name: str, content: bytes) -> bool:
    """A shell takes a carriage return for part of the command."""
    return name.endswith(".sh") and b"\r" in content


def _hashes(value: object) -> dict[str, str]:
    """Without any name that leads out of the folder, on any system: a clone wrote the record."""
    return {
        name: str(hashed)
        for name, hashed in (value.items() if isinstance(value, dict) else ())
        if (path := PureWindowsPath(str(name))).parts
        and not (path.anchor or ".." in path.parts or not str(name).isprintable())
    }


def _fault(content: bytes | None) -> str:
    if content is None:
        return "missing"
    return "conflict" if has_conflict_markers(content) else "edited"
