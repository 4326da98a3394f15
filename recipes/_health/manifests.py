"""A digest of what own recipes' manifests ask to have wired. The wiring carries it."""

from __future__ import annotations

import os
import re

from recipes._runtime import state

LENGTH = 8
# Hooks have no YAML parser, so a block is a top-level key and the lines that belong to it.
_BLOCK = r"(?m)^(?:events|handlers):.*(?:\n[ \t-].*)*"


def digest(folders: list[str]) -> str:
    """Empty if there are no folders."""
    parts = []
    for folder in sorted(folders):
        with open(
            os.path.join(folder, "recipe.yml"), encoding="utf-8-sig", errors="replace"
        ) as file:
            lines = [re.sub(r"(^|\s)#.*", "", line).rstrip() for line in file]
        text = "\n".join(filter(None, lines))
        parts += [os.path.basename(folder), *(re.findall(_BLOCK, text) or [text])]
    return state.key(*parts)[:LENGTH] if parts else ""
