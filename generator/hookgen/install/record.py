"""installed.json: the hash of each file as it was generated."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from hookgen import documents
from hookgen.errors import HookgenError
from hookgen.models import stays_inside
from recipes._runtime.text import has_conflict_markers

Damage = Literal["missing", "edited", "conflict"]
SKILL = "skills/hookgen/SKILL.md"


@dataclass(frozen=True)
class Record:
    """`written_once` has the hashes that the configuration and the reminders were created with."""

    version: str = ""
    files: dict[str, str] = field(default_factory=dict)
    written_once: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, value: dict[str, Any]) -> "Record":
        version = str(value.get("version") or "")
        files = _hashes(value.get("files"))
        if "skill" in value:
            files[SKILL] = str(value["skill"])
        return cls(version, files, _hashes(value.get("written_once")))

    @classmethod
    def read(cls, file: Path) -> "Record":
        """Return an empty record if the file is missing or damaged: no file then counts as ours."""
        try:
            return cls.of(documents.read_json(file))
        except HookgenError:
            return cls()


def fault(name: str, content: bytes | None, expected: str) -> Damage | None:
    """Return what is wrong with a generated file whose hash should be `expected`."""
    if content is None:
        return "missing"
    if digest(content) == expected and not has_bad_line_ends(name, content):
        return None
    return "conflict" if has_conflict_markers(content) else "edited"


def digest(content: bytes) -> str:
    """Hash `content` with plain line ends, since a checkout on Windows may have changed them."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def has_bad_line_ends(name: str, content: bytes) -> bool:
    """Return True for a shell script with carriage returns, which sh cannot run."""
    return name.endswith(".sh") and b"\r" in content


def _hashes(value: object) -> dict[str, str]:
    """Keep only the names of files inside the folder. A clone's installed.json may have others."""
    if not isinstance(value, dict):
        return {}
    return {name: str(value[name]) for name in value if stays_inside(name) and Path(name).name}
