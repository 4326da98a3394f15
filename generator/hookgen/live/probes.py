"""Reads a recipe's probes.yml. docs/writing-a-recipe.md describes its fields."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from string import Template

from hookgen import BUNDLE, documents
from hookgen.agents.agent import Json
from hookgen.live.driver import TOOLS
from hookgen.live.model import Reply, ToolCall


@dataclass(frozen=True)
class Expected:
    client: str | None = None
    model: str = ""
    model_lacks: str = ""
    address: str = ""
    files: dict[str, str | None] = field(default_factory=dict)


@dataclass(frozen=True)
class ProbeStep:
    expect: Expected
    turns: list[Reply]
    event: str = ""
    payload: Json = field(default_factory=dict)
    write: dict[str, str] = field(default_factory=dict)
    prompt: str = "go"
    allow: Sequence[str] = TOOLS
    verdict: Json | None = None


@dataclass(frozen=True)
class Probes:
    recipe: str
    shows: str
    passes: list[ProbeStep]
    acts: list[ProbeStep]
    live: list[ProbeStep]
    options: Json = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)


def load(recipe: str, names: Mapping[str, str] | None = None) -> Probes | None:
    """Return a recipe's probes, with `names` in place of each `${name}`.

    Probes come only from this hookgen, never from the repository that it examines.
    """
    files = {file.parent.name: file for file in BUNDLE.glob("recipes/*/probes.yml")}
    if recipe not in files:
        return None
    escaped = {name: json.dumps(text)[1:-1] for name, text in (names or {}).items()}
    text = Template(json.dumps(documents.read_yaml(files[recipe]))).safe_substitute(escaped)
    fields = json.loads(text)
    for kind in ("passes", "acts", "live"):
        fields[kind] = [_step(step) for step in fields.get(kind, ())]
    return Probes(recipe, **fields)


def _step(fields: Json) -> ProbeStep:
    turns: list[Reply] = []
    for turn in fields.pop("turns", ()):
        turns.append(turn if isinstance(turn, str) else ToolCall(turn["tool"], turn["input"]))
    return ProbeStep(Expected(**fields.pop("expect", {})), turns, **fields)
