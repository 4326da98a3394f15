"""Tells an env file that a project shares from one that holds secrets."""

from __future__ import annotations

import os

from recipes import _credentials, _paths
from recipes._credentials import values
from recipes._runtime import text
from recipes._runtime.git import known

_MAX_BYTES = 100_000


def is_ordinary(path: str) -> bool:
    """Whether a file is a committed env file with no secret in it, as one with a public address."""
    if not (_paths.is_environment(path) and os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    if os.path.getsize(path) > _MAX_BYTES:
        return False
    content = text.read(path)
    # Text with a NUL is in another encoding, or encrypted, so nothing would be found in it.
    if "\0" in content or any(_credentials.Finder({}).find(content)):
        return False
    return not any(values.in_text(content, os.path.basename(path))) and known.is_committed(path)
