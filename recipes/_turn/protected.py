"""The files that the guard protects. They are watched even where git ignores them."""

from __future__ import annotations

from recipes import _paths
from recipes._runtime import Event, process
from recipes._turn import listing

MAX_ASKED = 200
_LOCK_FILES = (".lock", "-lock.json", "-lock.yaml", "go.sum")


def among(event: Event, top: str, paths: list[str]) -> list[str]:
    """Those of the paths from `top` that hold secrets, or that the guard's `protect` selects."""
    options = event.config.get("guard", {})

    def is_protected(path: str) -> bool:
        inner = _from_project(event, top, path)
        if _paths.is_secret(path) and not _paths.is_excepted(options, inner or path):
            return True
        return bool(inner and _paths.protecting(options, inner))

    return [path for path in paths if is_protected(path)]


def among_existing(event: Event, top: str, paths: list[str], commit: str) -> list[str]:
    """Those that `protect_existing` selects and a commit has. Package managers own lock files."""
    options = event.config.get("guard", {})
    selected = [
        path
        for path in paths
        if not path.endswith(_LOCK_FILES)
        and _paths.protecting(options, _from_project(event, top, path), "protect_existing")
    ]
    if not selected or not commit:
        return []
    query = ("--literal-pathspecs", "ls-tree", "-rz", "--name-only", commit, "--")
    return (process.git(top, *query, *selected[:MAX_ASKED]) or "").split("\0")[:-1]


def among_ignored(event: Event, top: str, entries: list[str]) -> list[str]:
    """The protected files in git's list of ignored files and folders."""
    folders = [entry for entry in entries if entry.endswith("/")]
    patterns = [text.lstrip("/") for text in event.config.get("guard", {}).get("protect", ())]
    opened = set(among(event, top, folders))
    for folder in folders:
        inner = _from_project(event, top, folder)
        if inner and any(pattern.startswith(inner) for pattern in patterns):
            opened.add(folder)
    files = [entry for entry in entries if not entry.endswith("/")]
    for folder in opened:
        files += listing.walk(top, folder, nested=[])[0]
    return among(event, top, files)


def _from_project(event: Event, top: str, path: str) -> str:
    return "".join(listing.within(top, event.project, [path]))
