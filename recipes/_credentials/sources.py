"""Where a project's secrets are: its secret files, the environment and the agent's settings."""

from __future__ import annotations

import os
import time

from recipes import _paths
from recipes._credentials import values
from recipes._runtime import Event, Options, agent_settings, patterns, state, text, worktree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# For each folder: its write time, its subfolders and its secret files.
_Listings = dict[str, tuple[float, list[str], list[str]]]

MAX_FOLDERS = 1000
MAX_FILE_BYTES = 200_000
_NOT_SEARCHED = frozenset((".git", *_paths.FIXTURES))
# Most of a large project's files have these endings, and judging each name would take long.
_SOURCE_CODE = (
    ".py", ".js", ".jsx", ".ts", ".tsx", ".go", ".rs", ".java", ".kt", ".rb", ".php", ".c", ".h",
    ".cc", ".cpp", ".cs", ".swift", ".md", ".html", ".css", ".svg", ".png",
)  # fmt: skip


def secrets(event: Event, options: Options) -> Iterator[values.Secret]:
    for path in _secret_files(event):
        if not is_excluded(path, event, options):
            yield from values.in_text(read(path), os.path.basename(path))
    for name, value in os.environ.items():
        yield from values.in_setting(name, value)
    for path in agent_settings.files_with_secrets(event):
        yield from values.in_text(read(path))
    yield from values.in_text(agent_settings.mcp_servers())


def is_excluded(path: str, event: Event, options: Options) -> bool:
    """Return whether the user has said that this file may hold credentials."""
    excluded = [*options.get("exclude", ()), *event.config.get("secrets", {}).get("exclude", ())]
    name = path.removeprefix(event.project + os.sep).replace(os.sep, "/")
    is_excepted = _paths.is_excepted(event.config.get("guard", {}), name)
    return is_excepted or patterns.matches(excluded, name)


def read(path: str, limit: int = MAX_FILE_BYTES) -> str:
    """Return the start of a text file. Empty for anything else, such as a pipe or a key store."""
    try:
        content = text.read_or_empty(path, limit)
    except OSError:
        return ""
    return "" if "\0" in content else content


def _secret_files(event: Event) -> list[str]:
    """Search the folders nearest to the top, and those around the working folder."""
    top = worktree.top(event.project) or event.project
    cache = state.path(event.session, "secret-files.json")
    cached: _Listings = state.read(cache) or {}
    known = dict(cached)
    # Below the home folder lie other projects, and folders for which macOS would ask permission.
    folders = [] if worktree.is_home(top) else [top]
    files = []
    for folder in folders:
        subfolders, secret_names = _listing(folder, known)
        files += [os.path.join(folder, name) for name in secret_names]
        folders += [folder + os.sep + name for name in subfolders[: MAX_FOLDERS - len(folders)]]
    around = {top, worktree.main_tree(top), event.cwd}
    around.update(folder for folder in worktree.parents(event.cwd) if folder.startswith(top))
    for folder in sorted(around.difference(folders)):
        files += [os.path.join(folder, name) for name in _listing(folder, known)[1]]
    if known != cached:
        state.write(cache, known)
    return files


def _listing(folder: str, known: _Listings) -> tuple[list[str], list[str]]:
    """Return a folder's subfolders and secret files. `known` caches them by its write time."""
    try:
        changed_at = os.stat(folder).st_mtime
        if folder in known and known[folder][0] == changed_at:
            return known[folder][1], known[folder][2]
        subfolders, files = _list(folder)
    except OSError:
        return [], []
    # Do not cache a folder that has just changed: another change could get the same time stamp.
    if time.time() - changed_at > 2:
        known[folder] = (changed_at, subfolders, files)
    return subfolders, files


def _list(folder: str) -> tuple[list[str], list[str]]:
    from recipes._paths.generated import is_generated

    subfolders, files = [], []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                if entry.name not in _NOT_SEARCHED and not is_generated(entry.name):
                    subfolders.append(entry.name)
            elif not entry.name.endswith(_SOURCE_CODE) and _paths.may_hold_secrets(entry.path):
                files.append(entry.name)
    return sorted(subfolders), sorted(files)
