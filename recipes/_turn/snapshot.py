"""Lists the files of a folder that no commit vouches for. It never writes to the repository.

A snapshot is JSON: `head` (None outside git, empty before the first commit), `reflog` (that file's
length), `tracked`, `untracked` and `ignored` (paths), `submodules` (path: snapshot) and `partial`.
"""

from __future__ import annotations

import os

from recipes._runtime import Options, process, worktree
from recipes._turn import marks

MAX_WALKED = 20_000
MAX_IGNORED = 500
# What tools install or write as they run, in a project that has not ignored it yet.
BY_PRODUCTS = (
    *("node_modules", ".venv", "venv", "__pycache__", ".tox", ".nox", ".gradle", ".terraform"),
    *(".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".dart_tool", ".next"),
    *(".coverage", ".eslintcache", ".DS_Store", ".git", ".hg", ".svn", ".jj"),
)
_STATUS = ("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames")
# Only the submodules and folders that git names are looked into, so a clean tree costs one call.
_SCOPE = ("--untracked-files=normal", "--ignored=matching")
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10}


def take(top: str) -> Options:
    in_git = os.path.exists(os.path.join(top, ".git"))
    status = process.git(top, *_STATUS, *_SCOPE, timeout=20) if in_git else None
    return _walk(top) if status is None else _from_status(top, status)


def marked(top: str, snapshot: Options) -> Options:
    """The snapshot with a mark for each file in place of the lists, to compare with later."""
    return {
        "head": snapshot["head"],
        "reflog": snapshot["reflog"],
        "partial": snapshot["partial"],
        "files": marks.of_files(top, snapshot["tracked"] + snapshot["untracked"]),
        "ignored": marks.of_files(top, snapshot["ignored"]),
        "submodules": {
            path: marked(os.path.join(top, path), inner)
            for path, inner in snapshot["submodules"].items()
        },
    }


def reflog_file(top: str) -> str:
    return os.path.join(worktree.git_dir(top), "logs", "HEAD")


def _empty() -> Options:
    lists: Options = {"tracked": [], "untracked": [], "ignored": []}
    return {"head": None, "reflog": 0, "partial": False, "submodules": {}, **lists}


def _from_status(top: str, status: str) -> Options:
    found = _empty()
    found["reflog"] = max(marks.status(reflog_file(top))[1], 0)
    for entry in status.split("\0"):
        kind, _, rest = entry.partition(" ")
        if entry.startswith("# branch.oid "):
            found["head"] = rest.split()[1].replace("(initial)", "")
        elif kind in _FIELDS_BEFORE_PATH:
            fields = entry.split(" ", _FIELDS_BEFORE_PATH[kind])
            if fields[2].startswith("S") and os.path.exists(os.path.join(top, fields[-1], ".git")):
                found["submodules"][fields[-1]] = take(os.path.join(top, fields[-1]))
            else:
                found["tracked"].append(fields[-1])
        elif kind in ("?", "!") and os.path.basename(rest.rstrip("/")) not in BY_PRODUCTS:
            found["untracked" if kind == "?" else "ignored"].append(rest)
    if any(path.endswith("/") for path in found["untracked"]):
        found["untracked"] = _untracked_files(top)
    ignored = [path for path in found["ignored"] if not path.endswith("/")]
    found["ignored"] = sorted(ignored, key=lambda path: path.count("/"))[:MAX_IGNORED]
    return found


def _untracked_files(top: str) -> list[str]:
    skipped = [f"--exclude={name}" for name in BY_PRODUCTS]
    listed = process.git(top, "ls-files", "-z", "--others", "--exclude-standard", *skipped) or ""
    # What is still a folder is a repository of its own, such as a linked worktree.
    return [path for path in listed.split("\0") if path and not path.endswith("/")]


def _walk(top: str) -> Options:
    """Shallow files first, since a folder outside git may be a whole home."""
    found = _empty()
    folders = [""]
    for folder in folders:
        try:
            with os.scandir(os.path.join(top, folder)) as entries:
                for entry in entries:
                    if len(folders) + len(found["untracked"]) > MAX_WALKED:
                        return {**found, "partial": True}
                    if entry.name in BY_PRODUCTS:
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(f"{folder}{entry.name}/")
                    else:
                        found["untracked"].append(folder + entry.name)
        except OSError:
            continue
    return found
