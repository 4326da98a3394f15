"""Finds an existing hook that does the same job as a recipe, by the manifests' `similar` key."""

import re
from pathlib import Path

from hookgen import paths
from hookgen.bundle.catalogue import Catalogue
from hookgen.doctor.setup import Setup


def existing_hooks(root: Path, catalogue: Catalogue) -> dict[str, str]:
    """Return a sentence that names such a hook, by the recipe's name."""
    found: dict[str, str] = {}
    setup = Setup(root)
    for hook, line in setup.lines.items():
        if hook not in setup.claude_hooks or setup.off_because(hook):
            continue
        text = "\n".join([line.text, *line.scripts.values()])
        for name, recipe in catalogue.recipes.items():
            similar = recipe.similar
            if similar and hook.event in similar.events and re.search("|".join(similar.text), text):
                place = f"{paths.shown(hook.source.path)}:{hook.place().line}"
                sentence = f"The {hook.event} hook at {place} ({line.programs})"
                found.setdefault(name, f"{sentence} seems to do the same job as {name}.")
    return found
