"""A template's tables in recipes/_languages, which its hooks read too. See the README there."""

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
    # The keys that its gate knows in a check.
    check_keys: frozenset[str]

    @classmethod
    def load(cls, template: Path) -> "Knowledge":
        folder = template / "recipes" / "_languages"
        names = ("languages", "formatters", "places")
        languages, formatters, places = (
            documents.read_json(folder / f"{name}.json") for name in names
        )
        keys = documents.read_yaml(template / "recipes" / "gate" / "recipe.yml")
        for step in ("options", "checks", "additionalProperties", "properties"):
            keys = keys.get(step, {})
        return cls(languages, formatters, places, frozenset(keys))
