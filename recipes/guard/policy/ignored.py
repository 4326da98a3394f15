"""What is worth keeping among the files that git ignores: stored data, and linked worktrees."""

from __future__ import annotations

import os

from recipes._paths.generated import is_generated
from recipes.guard.effects.plan import Effect

MAX_LOOKED_AT = 5_000
_DATA_ENDINGS = (
    ".db", ".sqlite", ".sqlite3", ".db3", ".duckdb", ".rdb", ".aof", ".mdb", ".ibd", ".dump",
    ".sql.gz", ".realm", "/pg_version",
)  # fmt: skip
_DATA_FOLDERS = ("data", "uploads", "upload", "storage", "media", "backups", "backup", "volumes")
_SCRATCH = ("test", "tests", "tmp", "temp", "scratch", "cache", "fixtures", "log", "logs", "sample")


def files_in(path: str) -> list[str]:
    """The file itself, or those in the folder, outside build output and up to a limit."""
    found = [path] if os.path.isfile(path) else []
    for looked_at, (folder, folders, files) in enumerate(os.walk(path)):
        folders[:] = [name for name in folders if name != ".git" and not is_generated(name)]
        found += (os.path.join(folder, name) for name in files)
        if looked_at + len(found) > MAX_LOOKED_AT:
            break
    return found


def selected(effect: Effect, path: str) -> list[str]:
    """Return the files at or under `path` that an effect reaches: all, or those `find` selects."""
    files, selection = files_in(path), effect.selection
    if not selection:
        return files
    below = {file: file[len(path) + 1 :].replace(os.sep, "/") for file in files}
    return [file for file in files if selection.takes(below[file], effect.recursive)]


def is_data(file: str, tree: str) -> bool:
    """Whether a file is a database, or is in a folder for uploads, backups or other data."""
    name = "/" + file[len(tree) :].replace(os.sep, "/").lower().lstrip("/")
    words = name.translate(dict.fromkeys(map(ord, "/._-"), " ")).split()
    if is_generated(name) or any(word in _SCRATCH for word in words) or name.endswith("keep"):
        return False
    in_folder = any(part.endswith(_DATA_FOLDERS) for part in name.split("/")[:-1])
    is_named = in_folder or name.endswith(_DATA_ENDINGS)
    return is_named and os.path.isfile(file) and os.path.getsize(file) > 0
