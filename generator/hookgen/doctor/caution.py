"""Keeps an untrusted repository from choosing the programs that hookgen starts in it."""

import os
from pathlib import Path

from recipes._runtime import worktree

# A folder in a clone can pose as a bare repository, whose configuration names programs to run.
_GIT_CONFIG = {"safe.bareRepository": "explicit", "core.fsmonitor": ""}


def apply(cwd: Path) -> None:
    """Move the repository's folders to the end of the PATH, and stop git from trusting it."""
    folders = sorted(os.get_exec_path(), key=lambda folder: is_foreign(Path(folder), cwd))
    os.environ["PATH"] = os.pathsep.join(folders)
    count = os.environ.get("GIT_CONFIG_COUNT", "")
    first_free = int(count) if count.isdigit() else 0
    for index, (key, value) in enumerate(_GIT_CONFIG.items(), first_free):
        os.environ[f"GIT_CONFIG_KEY_{index}"] = key
        os.environ[f"GIT_CONFIG_VALUE_{index}"] = value
        os.environ["GIT_CONFIG_COUNT"] = str(index + 1)


def repository(cwd: Path) -> Path | None:
    """Return the folder whose files are not trusted, or None if it holds the user's home."""
    top = Path(worktree.top(str(cwd)) or cwd).resolve()
    return None if Path.home().resolve().is_relative_to(top) else top


def is_foreign(path: Path, cwd: Path) -> bool:
    """Return True if the repository decides what is at this path."""
    top = repository(cwd)
    places = (path, Path(os.path.realpath(path)))
    return not path.is_absolute() or any(top and place.is_relative_to(top) for place in places)
