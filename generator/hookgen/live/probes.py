"""A recipe's probes.yml: a scratch project, what to do in it, and what must follow."""

import json
from dataclasses import dataclass, field
from string import Template
from typing import Any, Literal

from hookgen import BUNDLE, documents
from hookgen.agents.agent import Json

Status = Literal["ok", "failed", "off", "skipped"]


@dataclass(frozen=True)
class Outcome:
    recipe: str
    status: Status
    detail: str
    agent: str = "claude"


class Failed(Exception):
    """A probe's expectation did not hold. The text says which."""


@dataclass(frozen=True)
class Probes:
    """docs/writing-a-recipe.md describes the fields."""

    recipe: str
    shows: str
    options: Json = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    passes: list[Json] = field(default_factory=list)
    acts: list[Json] = field(default_factory=list)
    live: list[Json] = field(default_factory=list)


def load(recipe: str) -> Probes | None:
    """Probes come only from this hookgen, never from the repository that it examines."""
    files = BUNDLE.glob("recipes/*/probes.yml")
    file = next((file for file in files if file.parent.name == recipe), None)
    return Probes(recipe, **documents.read_yaml(file)) if file else None


def filled(value: Any, names: dict[str, str]) -> Any:
    """The value with each `${name}` in its texts replaced."""
    escaped = {name: json.dumps(text)[1:-1] for name, text in names.items()}
    return json.loads(Template(json.dumps(value)).safe_substitute(escaped))
