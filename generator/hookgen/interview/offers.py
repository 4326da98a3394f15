"""What detection proposes for a question, and which of it the user has not seen before."""

import hashlib
import json
import re
import shlex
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


def fingerprints(items: Items) -> dict[str, str]:
    """Stored in the answers, so that a second `init` does not offer again what was declined."""
    return {
        name: "x" + hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:6]
        for name, value in items.items()
    }


def ticked(offered: Items, chosen: Items, seen: dict[str, str]) -> Items:
    """The earlier choice, less what the project no longer has, plus what is new or changed."""
    now = fingerprints(offered)
    kept = {name: value for name, value in chosen.items() if name in now or name not in seen}
    fresh = [n for n in now if n not in seen or (n in kept and now[n] != seen[n])]
    return kept | {name: offered[name] for name in fresh}


def title(name: str, value: object) -> str:
    if not isinstance(value, dict):
        return name
    when = f"if {value['backs_up']} does not pass" if "backs_up" in value else ""
    if program := value.get("needs", {}).get("without"):
        when = f"where {program} is not installed"
    return f"{name}: {command(value)}" + (when and f" ({when})")


def command(check: Items) -> str:
    run = check.get("run", "")
    return run if isinstance(run, str) else shlex.join(run)


def _selects_any(pattern: str, files: list[str]) -> bool:
    # Matching every file against every pattern takes seconds in a large repository.
    literal = max(re.split(r"\[.*?\]|[*?/]", pattern), key=len)
    spec = GitIgnoreSpec.from_lines([pattern])
    return any(spec.match_file(file) for file in files if literal in file)
