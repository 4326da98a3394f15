"""Reads the files that ship with the recipes, by a name such as `_languages/languages.json`.

An installation keeps them all in one bundle, so a recipe cannot open a file beside its own.
"""

from __future__ import annotations

import os

from recipes._runtime import state

_RECIPES = os.path.dirname(os.path.dirname(str(__spec__.origin)))


def read(name: str) -> bytes:
    """Return the content of the file `name`. Raises OSError."""
    content: bytes = __spec__.loader.get_data(os.path.join(_RECIPES, name))  # type: ignore[union-attr]
    return content


def exists(name: str) -> bool:
    try:
        read(name)
    except OSError:
        return False
    return True


def on_disk(name: str) -> str:
    """Return the path of a copy, alone in its folder, for another program. Raises OSError."""
    content = read(name)
    folder = os.path.join(state.root(), "data", state.key(name, content.decode()))
    path = os.path.join(folder, os.path.basename(name))
    if not os.path.exists(path):
        draft = f"{path}.{os.getpid()}.tmp"
        with open(state.open_private(draft, os.O_TRUNC), "wb") as file:
            file.write(content)
        state.put_in_place(draft, path)
    return path
