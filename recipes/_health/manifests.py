"""A digest of the events that own recipes' manifests ask for. The hook settings carry it."""

from __future__ import annotations

import os
import re

from recipes._runtime import state, text

LENGTH = 8
# Hooks have no YAML parser, so a block is a top-level key and the lines that belong to it.
_BLOCK = r"(?m)^(?:events|handlers):.*(?:\n[ \t-].*)*"


def digest(folders: list[str]) -> str:
    """Empty if there are no folders."""
    parts = []
    for folder in sorted(folders):
        manifest = text.read(os.path.join(folder, "recipe.yml"))
        lines = [re.sub(r"(^|\s)#.*", "", line).rstrip() for line in manifest.splitlines()]
        content = "\n".join(filter(None, lines))
        parts += [os.path.basename(folder), *(re.findall(_BLOCK, content) or [content])]
    return state.key(*parts)[:LENGTH] if parts else ""
