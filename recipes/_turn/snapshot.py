"""Lists the files of a folder that no commit vouches for. It never writes to the repository.

A snapshot is JSON: `head` (None outside git, empty before the first commit), `reflog` (that file's
length), `tracked`, `untracked` and `ignored` (paths), `staged` (the tracked ones that equal the
index), `submodules` (path: snapshot) and `partial` (too many files to list).
"""

from __future__ import annotations

import os

from recipes._runtime import Options, process
from recipes._turn import marks, reflog

MAX_WALKED = 20_000
# What tools install or write as they run, in a project that has not ignored it yet.
BY_PRODUCTS = (
    *("node_modules", ".venv", "venv", "__pycache__", ".tox", ".nox", ".gradle", ".terraform"),
    *(".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".dart_tool", ".next"),
    *(".coverage", ".eslintcache", ".DS_Store", ".git", ".hg", ".svn", ".jj"),
    # The client writes this one when the user approves a tool.
    "settings.local.json",
)
_STATUS = ("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames")
# A folder that is untracked or ignored as a whole takes one line, however large it is.
_SCOPE = ("--untracked-files=normal", "--ignored=matching")
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10}


def take(top: str, project: str) -> Options:
    in_git = os.path.exists(os.path.join(top, ".git"))
    status = process.git(top, *_STATUS, *_SCOPE, timeout=20) if in_git else None
    if status is not None:
        return _from_status(top, prefix(top, project), status)
    files, partial = walk(top)
    return {**_empty(), "untracked": files, "partial": partial}


def of_submodule(top: str) -> Options:
    return {**take(top, top), "ignored": []}


def marked(top: str, snapshot: Options) -> Options:
    """The snapshot with a mark for each file in place of the lists, to compare with later."""
    return {
        "head": snapshot["head"],
        "reflog": snapshot["reflog"],
        "stashes": reflog.stashes(top) if snapshot["head"] else [],
        "partial": snapshot["partial"],
        "files": marks.of_files(top, snapshot["tracked"] + snapshot["untracked"]),
        "ignored": marks.of_files(top, snapshot["ignored"]),
        "submodules": {
            path: marked(os.path.join(top, path), inner)
            for path, inner in snapshot["submodules"].items()
        },
    }


def uncommitted(tree: Options) -> list[str]:
    """The paths in a snapshot, those of its submodules too."""
    paths: list[str] = tree["tracked"] + tree["untracked"]
    for folder, inner in tree["submodules"].items():
        paths += [f"{folder}/{path}" for path in uncommitted(inner)]
    return paths


def within(top: str, project: str, paths: list[str] | set[str]) -> list[str]:
    """Paths from `top`, as paths from the project's top. Those outside it are left out."""
    start = prefix(top, project)
    return sorted(path[len(start) :] for path in paths if path.startswith(start))


def prefix(top: str, project: str) -> str:
    return "" if top == project else os.path.relpath(project, top).replace(os.sep, "/") + "/"


def _empty() -> Options:
    lists: Options = {"tracked": [], "untracked": [], "ignored": [], "staged": []}
    return {"head": None, "reflog": 0, "partial": False, "submodules": {}, **lists}


def _from_status(top: str, project: str, status: str) -> Options:
    found = _empty()
    found["reflog"] = reflog.length(top)
    for entry in status.split("\0"):
        kind, _, rest = entry.partition(" ")
        if entry.startswith("# branch.oid "):
            found["head"] = rest.split()[1].replace("(initial)", "")
        elif kind in _FIELDS_BEFORE_PATH:
            fields = entry.split(" ", _FIELDS_BEFORE_PATH[kind])
            if fields[2].startswith("S") and os.path.exists(os.path.join(top, fields[-1], ".git")):
                found["submodules"][fields[-1]] = of_submodule(os.path.join(top, fields[-1]))
            else:
                found["tracked"].append(fields[-1])
            if fields[1].endswith("."):
                found["staged"].append(fields[-1])
        elif kind in ("?", "!") and os.path.basename(rest.rstrip("/")) not in BY_PRODUCTS:
            found["untracked" if kind == "?" else "ignored"].append(rest)
    # A repository of dotfiles may ignore everything around the project.
    if any(path.endswith("/") and project.startswith(path) for path in found["ignored"]):
        found["untracked"].append(project)
    return _with_untracked_folders_opened(top, found)


def _with_untracked_folders_opened(top: str, found: Options) -> Options:
    """Git has named all that is ignored in them, so a walk saves starting it again."""
    ignored = frozenset(found["ignored"])
    files: list[str] = []
    for path in found["untracked"]:
        inside, partial = walk(top, path, ignored) if path.endswith("/") else ([path], False)
        files += inside
        found["partial"] |= partial
    return {**found, "untracked": files}


def walk(
    top: str, start: str = "", ignored: frozenset[str] = frozenset()
) -> tuple[list[str], bool]:
    """The files under `start`, shallow ones first, and whether there were too many to list.

    Below a folder of a repository, another repository, such as a linked worktree, is left out.
    """
    folders = [start]
    files: list[str] = []
    for folder in folders:
        if start and os.path.lexists(os.path.join(top, folder, ".git")):
            continue
        try:
            with os.scandir(os.path.join(top, folder)) as entries:
                for entry in entries:
                    if len(folders) + len(files) > MAX_WALKED:
                        return files, True
                    is_folder = entry.is_dir(follow_symlinks=False)
                    path = folder + entry.name + ("/" if is_folder else "")
                    if entry.name not in BY_PRODUCTS and path not in ignored:
                        (folders if is_folder else files).append(path)
        except OSError:
            continue
    return files, False
