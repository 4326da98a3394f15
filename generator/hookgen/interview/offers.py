"""What detection proposes for a question, and which of it the user has not seen before."""

import hashlib
import json
import re
import shlex
from collections.abc import Collection
from typing import Any

from pathspec import GitIgnoreSpec

from hookgen.bundle.catalogue import Catalogue
from hookgen.detection import Detection

# Items by name. A list answer has the names alone.
Items = dict[str, Any]


def for_question(name: str, catalogue: Catalogue, found: Detection, languages: list[str]) -> Items:
    if name == "checks":
        return dict(found.checks(languages))
    patterns = [
        pattern
        for recipe in catalogue.recipes.values()
        for pattern in recipe.manifest.get("suggest", {}).get(name, ())
    ]
    return {pattern: None for pattern in patterns if _selects_any(pattern, found.files)}


def fingerprints(items: Items, risky: Collection[str]) -> dict[str, str]:
    """Stored in the answers, so that a second `init` does not offer again what was declined."""
    return {
        name: ("r" if name in risky else "x")
        + hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:6]
        for name, value in items.items()
    }


def ticked(offered: Items, chosen: Items, seen: dict[str, str], risky: Collection[str]) -> Items:
    """The earlier choice, less what the project no longer has, plus what is new or changed.

    One of the `risky` items stays ticked only if the user chose it when it was already risky.
    """
    now = fingerprints(offered, risky)
    kept = {name: value for name, value in chosen.items() if name in now or name not in seen}
    fresh = [n for n in now if n not in seen or (n in kept and now[n] != seen[n])]
    found = kept | {name: offered[name] for name in fresh}
    return {name: value for name, value in found.items() if name not in risky or name not in fresh}


def title(name: str, value: object) -> str:
    if not isinstance(value, dict):
        return name
    when = f" (for when {value['backs_up']} stops early)" if "backs_up" in value else ""
    return f"{name}: {command(value)}{when}"


def command(check: Items) -> str:
    run = check.get("run", "")
    return run if isinstance(run, str) else shlex.join(run)


def _selects_any(pattern: str, files: list[str]) -> bool:
    # Matching every file against every pattern takes seconds in a large repository.
    literal = max(re.split(r"\[.*?\]|[*?/]", pattern), key=len)
    spec = GitIgnoreSpec.from_lines([pattern])
    return any(spec.match_file(file) for file in files if literal in file)
