"""Looks at the files that an effect reaches: which they are, and whether git has a copy of them."""

from __future__ import annotations

import os
from collections.abc import Iterator

from recipes._paths.generated import is_generated
from recipes._runtime import patterns, worktree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._runtime.git.status import Status
    from recipes.guard.effects.plan import Effect

MAX_LOOKED_AT = 5_000
_DATA_ENDINGS = (
    ".db", ".sqlite", ".sqlite3", ".db3", ".duckdb", ".rdb", ".aof", ".mdb", ".ibd", ".dump",
    ".sql.gz", ".realm", "/pg_version",
)  # fmt: skip
_DATA_FOLDERS = ("data", "uploads", "upload", "storage", "media", "backups", "backup", "volumes")
_SCRATCH = ("test", "tests", "tmp", "temp", "scratch", "cache", "fixtures", "log", "logs", "sample")


class Checkout:
    """Tells whether each file of a working tree is `changed`, `untracked`, `ignored` or `tracked`.

    `git status` names the first three kinds, so any other file on the disk is tracked. An edit that
    is staged counts as tracked, since git has a copy of it.
    """

    def __init__(self, top: str, status: Status) -> None:
        self._top = top
        changed = [name for name, file in status.modified.items() if not file.sides.endswith(".")]
        by_state = {"changed": changed, "untracked": status.untracked, "ignored": status.ignored}
        self._listed = {
            os.path.normpath(os.path.join(top, name)): state
            for state, names in by_state.items()
            for name in names
        }

    def state(self, path: str) -> str:
        """Return the state of an existing path. What is in another repository counts as ignored."""
        for place in worktree.parents(path):
            if place == self._top:
                break
            is_foreign = place != path and os.path.lexists(os.path.join(place, ".git"))
            if is_foreign or os.path.basename(place) == ".git":
                return "ignored"
            if state := self._listed.get(place) or self._listed.get(patterns.composed(place)):
                return state
        return "tracked"

    def files(self, path: str) -> Iterator[tuple[str, str]]:
        """Yield the files at or under `path` with their states: changed, untracked, then tracked.

        A repository in there is one entry, which ends in a separator.
        """
        inside = os.path.join(path, "")
        for start in [*(place for place in self._listed if place.startswith(inside)), path]:
            state = self._listed.get(start) or self.state(start)
            if state != "ignored":
                yield from ((file, state) for file in self._unlisted_files(start))

    def _unlisted_files(self, path: str) -> Iterator[str]:
        if os.path.islink(path) or os.path.isfile(path):
            yield path
        elif path != self._top and os.path.lexists(os.path.join(path, ".git")):
            yield os.path.join(path, "")
        elif os.path.isdir(path) and os.access(path, os.R_OK):
            for entry in list(os.scandir(path)):
                if entry.path not in self._listed and entry.name != ".git":
                    if entry.is_file():
                        yield entry.path
                    else:
                        yield from self._unlisted_files(entry.path)


def under(path: str) -> list[str]:
    """Return the file itself, or those in the folder, outside build output and up to a limit."""
    found = [path] if os.path.isfile(path) else []
    for looked_at, (folder, folders, files) in enumerate(os.walk(path)):
        folders[:] = [name for name in folders if name != ".git" and not is_generated(name)]
        found += (os.path.join(folder, name) for name in files)
        if looked_at + len(found) > MAX_LOOKED_AT:
            break
    return found


def is_reached(file: str, effect: Effect, path: str) -> bool:
    """Whether an effect on `path` reaches a file in it. Only `find` leaves some out."""
    name = file[len(path) + 1 :].replace(os.sep, "/")
    return not effect.selection or effect.selection.takes(name, effect.recursive)


def is_data(file: str, tree: str) -> bool:
    """Whether a file is a database, or is in a folder for uploads, backups or other data."""
    name = "/" + file[len(tree) :].replace(os.sep, "/").lower().lstrip("/")
    words = name.translate(dict.fromkeys(map(ord, "/._-"), " ")).split()
    if is_generated(name) or any(word in _SCRATCH for word in words) or name.endswith("keep"):
        return False
    in_folder = any(part.endswith(_DATA_FOLDERS) for part in name.split("/")[:-1])
    is_named = in_folder or name.endswith(_DATA_ENDINGS)
    return is_named and os.path.isfile(file) and os.path.getsize(file) > 0
