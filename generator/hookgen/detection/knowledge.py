"""The data in recipes/_languages, which the hooks read too. docs/detection.md describes it."""

from __future__ import annotations

import json
from functools import cache
from typing import Any

from hookgen import BUNDLE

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
    data: Entry = json.loads((BUNDLE / "recipes" / "_languages" / name).read_bytes())
    return data
