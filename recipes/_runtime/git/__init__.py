"""Named questions to git, one module per subject. No code outside this package knows its flags.

The functions here start git for those modules.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._runtime.process import Finished

# A hook must not lock the index, or start the file monitor that a repository's settings name.
_OPTIONS = ("--no-optional-locks", "-c", "core.fsmonitor=false")
_ENVIRONMENT = {
    # In a partial clone, git would download a missing object.
    "GIT_NO_LAZY_FETCH": "1",
    # Versions of git before May 2024 ignore that variable. An empty list allows no transport.
    "GIT_ALLOW_PROTOCOL": "",
    "LC_ALL": "C",
}


def run(
    cwd: str,
    *arguments: str,
    timeout: float = 10,
    stdin: bytes = b"",
    env: dict[str, str] | None = None,
) -> Finished:
    """Run git in `cwd`, in English, offline and without taking a lock."""
    from recipes._runtime import process

    environment = {**_ENVIRONMENT, **(env or {})}
    return process.run(["git", *_OPTIONS, *arguments], cwd, timeout, stdin=stdin, env=environment)


def output(cwd: str, *arguments: str, timeout: float = 10, stdin: bytes = b"") -> str | None:
    """Return what git prints, or None if it fails."""
    done = run(cwd, *arguments, timeout=timeout, stdin=stdin)
    return os.fsdecode(done.stdout) if done.status == 0 else None


def names(cwd: str, *arguments: str, timeout: float = 10, stdin: bytes = b"") -> list[str] | None:
    """Return the entries that git prints for `-z`, or None if it fails."""
    text = output(cwd, *arguments, timeout=timeout, stdin=stdin)
    return None if text is None else text.split("\0")[:-1]
