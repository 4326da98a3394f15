"""The data in recipes/_languages, which the hooks read too. docs/detection.md describes it."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from typing import Any

import hookgen

Entry = dict[str, Any]
Signs = dict[str, str]


def languages() -> dict[str, Entry]:
    return _load("languages.json")


def formatters() -> dict[str, Entry]:
    return _load("formatters.json")


def places() -> Entry:
    return _load("places.json")


@cache
def _load(name: str) -> Entry:
    package = Path(hookgen.__file__).parent
    root = package / "template" if (package / "template").is_dir() else package.parents[1]
    data: Entry = json.loads((root / "recipes" / "_languages" / name).read_bytes())
    return data
