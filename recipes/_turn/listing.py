"""Lists a folder's modified, untracked and ignored files. It never writes to the repository.

A listing is JSON, with paths from the folder's top:

- `head`: the commit. None outside git, and empty before the first commit.
- `branch`: its name, or empty. `reflog`: how many moves of HEAD git has logged.
- `tracked` (modified or deleted), `untracked`, and `staged` (tracked ones that equal the index).
- `ignored`: files, and folders with a slash at the end.
- `submodules`: a listing for each one. `nested`: the folders of other repositories inside.
- `partial`: whether there were too many files to list.
"""

from __future__ import annotations

import os

from recipes._runtime import Json, process, worktree
from recipes._turn import index, marks, reflog

Listing = Json

MAX_WALKED = 20_000
# What tools install or write as they run, in a project that has not ignored it yet.
BY_PRODUCTS = frozenset({
    "node_modules", ".venv", "venv", "__pycache__", ".tox", ".nox", ".gradle", ".terraform",
    ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".dart_tool", ".next",
    ".coverage", ".eslintcache", ".DS_Store", ".git", ".hg", ".svn", ".jj",
    # The client writes this one when the user approves a tool.
    "settings.local.json",
})  # fmt: skip
_STATUS = (
    "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
    # A folder that is untracked or ignored as a whole takes one line, however large it is.
    "--untracked-files=normal", "--ignored=matching",
    # Each submodule gets a listing of its own.
    "--ignore-submodules=dirty",
)  # fmt: skip
_RISKY_SETTINGS = (b"fsmonitor", b"filter", b"include", b"promisor", b"partial", b"worktreeconfig")
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10}


def take(top: str, project: str, *, foreign: bool = False) -> Listing:
    """A `foreign` repository was found inside the user's, and may have come from anywhere."""
    in_git = os.path.exists(os.path.join(top, ".git")) and not (foreign and _may_run_programs(top))
    status = process.git(top, *_STATUS, timeout=20) if in_git else None
    found: Listing = {"head": None, "branch": "", "reflog": 0, "partial": False, "submodules": {}}
    found.update(tracked=[], untracked=[], ignored=[], staged=[], nested=[])
    if status is None:
        found["untracked"], found["partial"] = walk(top)
        return found
    _read_status(top, found, status)
    found["reflog"] = reflog.length(top)
    submodules, hidden = index.read(top)
    for path in submodules:
        folder = os.path.join(top, path)
        if os.path.exists(os.path.join(folder, ".git")) and not os.path.islink(folder):
            found["submodules"][path] = take(folder, folder, foreign=foreign)
    tracked = dict.fromkeys(found["tracked"] + hidden)
    found["tracked"] = [path for path in tracked if path not in found["submodules"]]
    found["staged"] = [path for path in found["staged"] if path not in hidden]
    # A repository of dotfiles may ignore everything around the project.
    start = prefix(top, project)
    if any(path.endswith("/") and start.startswith(path) for path in found["ignored"]):
        found["untracked"].append(start)
    _open_untracked_folders(top, found)
    return found


def marked(top: str, listing: Listing) -> Json:
    """The listing with a mark for each file in place of the lists, to compare with later."""
    return {
        "head": listing["head"],
        "reflog": listing["reflog"],
        "stashes": reflog.stashes(top) if listing["head"] else [],
        "partial": listing["partial"],
        "files": marks.of_files(top, listing["tracked"] + listing["untracked"]),
        "ignored": marks.of_files(top, listing.get("protected", [])),
        "submodules": {
            path: marked(os.path.join(top, path), inner)
            for path, inner in listing["submodules"].items()
        },
    }


def uncommitted(listing: Listing) -> list[str]:
    """The modified and untracked paths, those of submodules too."""
    paths: list[str] = listing["tracked"] + listing["untracked"]
    for folder, inner in listing["submodules"].items():
        paths += [f"{folder}/{path}" for path in uncommitted(inner)]
    return paths


def within(top: str, project: str, paths: list[str] | set[str]) -> list[str]:
    """Paths from `top`, as paths from the project's top. Those outside it are left out."""
    start = prefix(top, project)
    return sorted(path[len(start) :] for path in paths if path.startswith(start))


def prefix(top: str, project: str) -> str:
    return "" if top == project else os.path.relpath(project, top).replace(os.sep, "/") + "/"


def walk(
    top: str,
    start: str = "",
    skipped: frozenset[str] = frozenset(),
    nested: list[str] | None = None,
    limit: int = 0,
) -> tuple[list[str], bool]:
    """The files under `start`, shallow ones first, and whether there were too many to list.

    With `nested`, another repository is not entered, and is added to that list.
    """
    folders = [start]
    files: list[str] = []
    for folder in folders:
        if nested is not None and folder and os.path.lexists(os.path.join(top, folder, ".git")):
            nested.append(folder)
            continue
        try:
            with os.scandir(os.path.join(top, folder)) as entries:
                for entry in entries:
                    if len(folders) + len(files) > (limit or MAX_WALKED):
                        return files, True
                    is_folder = entry.is_dir(follow_symlinks=False)
                    path = folder + entry.name + ("/" if is_folder else "")
                    if entry.name not in BY_PRODUCTS and path not in skipped:
                        (folders if is_folder else files).append(path)
        except OSError:
            continue
    return files, False


def _may_run_programs(top: str) -> bool:
    """Whether the repository's own settings could make `git status` start one."""
    settings = marks.content(os.path.join(worktree.common_dir(top), "config"))
    return settings is None or any(word in settings.lower() for word in _RISKY_SETTINGS)


def _read_status(top: str, found: Listing, status: str) -> None:
    for entry in status.split("\0"):
        kind, _, rest = entry.partition(" ")
        if entry.startswith("# branch.oid "):
            found["head"] = rest.split()[1].replace("(initial)", "")
        elif entry.startswith("# branch.head "):
            found["branch"] = rest.partition(" ")[2].replace("(detached)", "")
        elif kind in _FIELDS_BEFORE_PATH:
            fields = entry.split(" ", _FIELDS_BEFORE_PATH[kind])
            found["tracked"].append(fields[-1])
            if fields[1].endswith("."):
                found["staged"].append(fields[-1])
            elif fields[1].endswith("D") and _is_folder(os.path.join(top, fields[-1])):
                # Git does not mention a folder that has taken a tracked file's place.
                found["untracked"].append(fields[-1] + "/")
        elif kind in ("?", "!") and os.path.basename(rest.rstrip("/")) not in BY_PRODUCTS:
            found["untracked" if kind == "?" else "ignored"].append(rest)


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _open_untracked_folders(top: str, found: Listing) -> None:
    """Git has named all that is ignored in them, so a walk saves starting it again."""
    ignored = frozenset(found["ignored"])
    entries, found["untracked"] = found["untracked"], []
    for path in entries:
        is_folder = path.endswith("/")
        files, partial = walk(top, path, ignored, found["nested"]) if is_folder else ([path], False)
        found["untracked"] += files
        found["partial"] |= partial
