"""A template's tables in recipes/_languages, which its hooks read too. See docs/detection.md."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hookgen import documents

Entry = dict[str, Any]
Signs = dict[str, str]


@dataclass(frozen=True)
class Knowledge:
    languages: dict[str, Entry]
    formatters: dict[str, Entry]
    places: Entry

    @classmethod
    def load(cls, template: Path) -> "Knowledge":
        folder = template / "recipes" / "_languages"
        names = ("languages", "formatters", "places")
        return cls(*(documents.read_json(folder / f"{name}.json") for name in names))
