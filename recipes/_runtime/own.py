"""What the hooks read of a project's own recipes. Python has no YAML parser."""

from __future__ import annotations

import os
import re

from recipes._runtime import config, text
from recipes._runtime.event import Event
from recipes._runtime.step import RecipeStep


def settings(folder: str, event_name: str, key: str) -> list[str]:
    """Return the value of `key` in each entry that the recipe's manifest has for the event."""
    try:
        manifest = text.read(os.path.join(folder, "recipe.yml"))
    except OSError:
        return []
    values = []
    for entry in re.split(r"(?m)^\s*- |\{(?=\s*event:)", re.sub(r"(?m)(^|\s)#.*", "", manifest)):
        if re.search(rf"\bevent: *[\"']?{event_name}\b", entry):
            found = re.search(rf"""\b{key}: *("[^"]*"|'[^']*'|[^,}}\r\n]*)""", entry)
            values.append(found[1].strip(" \"'") if found else "")
    return values


def steps(event: Event) -> list[RecipeStep]:
    """Return the dispatcher's steps for the project's and the user's own recipes at `event`."""
    import glob

    found = []
    for parent in (os.path.join(event.project, ".claude"), config.user_folder()):
        for file in sorted(glob.glob(os.path.join(glob.escape(parent), "recipes/*/recipe.py"))):
            folder = os.path.dirname(file)
            step = {"recipe": os.path.basename(folder), "folder": folder, "every_copy": True}
            for matcher in settings(folder, event.name, "matcher"):
                found.append(RecipeStep({**step, "matcher": matcher or "*"}))
    return found
