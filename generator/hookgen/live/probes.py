"""A recipe's probes.yml: a scratch project, what to do in it, and what must follow."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from string import Template
from typing import Literal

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
class ProbeStep:
    """docs/writing-a-recipe.md describes the fields of a step, and of the probes."""

    event: str = ""
    payload: Json = field(default_factory=dict)
    write: dict[str, str] = field(default_factory=dict)
    prompt: str = "go"
    turns: Sequence[str | Json] = ()
    allow: Sequence[str] = ("Bash", "Read", "Edit", "Write")
    verdict: Json | None = None
    expect: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Probes:
    recipe: str
    shows: str
    options: Json = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    passes: Sequence[ProbeStep] = ()
    acts: Sequence[ProbeStep] = ()
    live: Sequence[ProbeStep] = ()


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
        fields[kind] = [ProbeStep(**step) for step in fields.get(kind, ())]
    return Probes(recipe, **fields)
