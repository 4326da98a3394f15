"""The user's folders, found as the client and the hooks find them."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recipes._runtime import config, state

_WAIT_SECONDS = 120


def client_folder() -> Path:
    return Path(config.user_folder()).absolute()


def state_folder() -> Path:
    """Logs, the hooks' memory, and the copies that `--force` saves."""
    return Path(state.root())


def data_folder() -> Path:
    """The per-user copies of the template, and the list of templates that the user has named."""
    base = Path(os.environ.get("XDG_DATA_HOME", ""))
    return (base if base.is_absolute() else Path.home() / ".local" / "share") / "hookgen"


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Let one command at a time write. Do not prompt while holding the lock."""
    descriptor = state.acquire_lock(
        str(state_folder() / f"{name}.lock"), time.monotonic() + _WAIT_SECONDS
    )
    try:
        yield
    finally:
        if descriptor is not None:
            os.close(descriptor)


def shown(path: Path) -> str:
    """Return `path` as a person would type it in the working folder."""
    for base, prefix in ((Path.cwd(), ""), (Path.home(), "~/")):
        if path.is_relative_to(base) and path != base:
            return prefix + path.relative_to(base).as_posix()
    return str(path)
