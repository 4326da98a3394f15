"""A template's tables of languages and tools. recipes/_languages/README.md explains each key."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from hookgen import documents

# A check as it is written to the gate's configuration, or one of its values.
CheckOptions = dict[str, Any]
Signs = dict[str, str]
_Record = TypeVar("_Record", bound="Manager | KnownTool | KnownLanguage")


@dataclass(frozen=True)
class Manager:
    signs: Signs = field(default_factory=dict)
    script: str = ""
    before_flags: str = ""
    exec: str = ""


@dataclass(frozen=True)
class KnownTool:
    run: str
    cost: int
    needs: CheckOptions
    fix: str = ""
    whole: str = ""
    env: dict[str, str] = field(default_factory=dict)
    signs: Signs = field(default_factory=dict)
    forms: Sequence[dict[str, Any]] = ()
    trap: dict[str, Any] = field(default_factory=dict)
    package: str = ""
    paths: Sequence[str] = ()
    unless: str = ""
    usual: bool | CheckOptions = False
    built: bool = False


@dataclass(frozen=True)
class KnownLanguage:
    title: str
    files: list[str]
    markers: Signs
    formatters: list[str]
    checks: dict[str, KnownTool]
    managers: dict[str, Manager]
    also: Sequence[str] = ()
    links: dict[str, str] = field(default_factory=dict)
    scripts: str = ""
    one_build: bool = False


class Knowledge:
    def __init__(self, template: Path) -> None:
        folder = template / "recipes" / "_languages"
        self.formatters = documents.read_json(folder / "formatters.json")
        self.places = documents.read_json(folder / "places.json")
        self.languages: dict[str, KnownLanguage] = {}
        for name, row in documents.read_json(folder / "languages.json").items():
            for key, kind in (("checks", KnownTool), ("managers", Manager)):
                row[key] = {tool: _record(kind, about) for tool, about in row.get(key, {}).items()}
            self.languages[name] = _record(KnownLanguage, row)
        schema = documents.read_yaml(template / "recipes" / "gate" / "recipe.yml")
        for step in ("options", "checks", "additionalProperties", "properties"):
            schema = schema.get(step, {})
        # An installation may be pinned to a template whose gate knows fewer keys in a check.
        self.check_keys = set(schema)


def _record(kind: type[_Record], row: dict[str, Any]) -> _Record:
    """Leave out the keys that only the hooks read."""
    return kind(**{item.name: row[item.name] for item in fields(kind) if item.name in row})
