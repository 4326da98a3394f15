"""Follows secrets through a line's output, to tell one that is shown from one that is only used."""

from __future__ import annotations

import os

from recipes._credentials import names
from recipes._shell.arguments import UNKNOWN
from recipes.guard.effects.shell import ENVIRONMENT, SECRET, Process


def holds_secret(name: str) -> bool:
    """For a variable that the line does not set. The agent's shell may have more than the hook."""
    value = os.environ.get(name)
    if value is None:
        return names.is_secret(name)
    if "://" in value and "webhook" not in name.lower():
        return ":" in value.partition("://")[2].partition("/")[0].rpartition("@")[0]
    return names.is_secret(name) and len(value) > 5 and not os.path.isabs(value)


def environment(call: Process) -> None:
    """Report that the call prints every variable."""
    is_loaded = call.shell.loaded_secrets or call.cwd.startswith(UNKNOWN)
    call.prints_secret(ENVIRONMENT + SECRET * (is_loaded or any(map(holds_secret, os.environ))))
