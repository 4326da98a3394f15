"""What differs from HEAD in a working tree, and what git has been told not to look at."""

from __future__ import annotations

import os
import re
import threading
import time

from recipes._runtime import Event, git, worktree

_STATUS = (
    "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
    # A folder that is untracked or ignored as a whole takes one line, however large it is.
    "--untracked-files=normal", "--ignored=matching",
    # Callers ask each submodule by itself.
    "--ignore-submodules=dirty",
)  # fmt: skip
_RISKY_SETTINGS = (b"fsmonitor", b"filter", b"include", b"promisor", b"partial", b"worktreeconfig")
_FRESH_SECONDS = 0.5
_SUBMODULE = "160000"
_ABSENT = "000000"
# An index entry "TAG MODE ID STAGE<tab>PATH" that is not an ordinary file, "H 100644".
_UNUSUAL_ENTRY = r"\0(?!H 100)(.) (\d+) [^\t]*\t([^\0]*)"


class ModifiedFile:
    """A tracked file that differs from HEAD.

    committed: "MODE ID" in HEAD, or empty if HEAD lacks the file.
    only_staged: "MODE ID" of a staged version that equals neither HEAD nor the file, or empty.
    sides: git's letters for the staged and the unstaged change, such as ".M", or "U" in a conflict.
    """

    def __init__(self, committed: str, only_staged: str = "", sides: str = "U") -> None:
        self.sides = sides
        self.committed = "" if committed.startswith(_ABSENT) else committed
        self.only_staged = "" if only_staged.startswith(_ABSENT) else only_staged


class Status:
    """Paths from the top. A folder ends in a slash. `head` is empty before the first commit."""

    def __init__(self) -> None:
        self.head = ""
        self.branch = ""
        self.modified: dict[str, ModifiedFile] = {}
        self.untracked: list[str] = []
        self.ignored: list[str] = []


class Statuses:
    """With `event.shared(Statuses)`, the guard's `git status` also serves the journal after it."""

    def __init__(self, _: Event) -> None:
        self._found: dict[str, tuple[Status | None, float]] = {}
        self._reader: threading.Thread | None = None

    def read_ahead(self, top: str) -> None:
        """Start git now for a later `take`, so that the hook can do other work meanwhile."""
        self._reader = threading.Thread(target=self.of, args=(top,))
        self._reader.start()

    def of(self, top: str) -> Status | None:
        if top not in self._found:
            self._found[top] = read(top), time.monotonic()
        return self._found[top][0]

    def take(self, top: str) -> Status | None:
        """Return the status that `of` has just read, once. Otherwise run git."""
        if self._reader:
            self._reader.join()
        found, read_at = self._found.pop(top, (None, 0))
        return found if found and time.monotonic() < read_at + _FRESH_SECONDS else read(top)


def read(folder: str, *paths: str) -> Status | None:
    """Run `git status`, for the whole tree or for `paths`. Returns None if it fails."""
    entries = git.names(folder, *_STATUS, "--", *paths, timeout=20)
    if entries is None:
        return None
    status = Status()
    for entry in entries:
        kind, _, rest = entry.partition(" ")
        if rest.startswith("branch.oid ") and kind == "#":
            status.head = rest.partition(" ")[2].replace("(initial)", "")
        elif rest.startswith("branch.head ") and kind == "#":
            status.branch = rest.partition(" ")[2].replace("(detached)", "")
        elif kind == "?":
            status.untracked.append(rest)
        elif kind == "!":
            status.ignored.append(rest)
        elif kind == "1":
            _add_modified(status, rest)
        elif kind == "u":
            # In a conflict, the second of the three stages is HEAD's.
            _, _, _, mode, _, _, _, blob, _, path = rest.split(" ", 9)
            status.modified[path] = ModifiedFile(f"{mode} {blob}")
    return status


def _add_modified(status: Status, fields: str) -> None:
    sides, _, head_mode, index_mode, disk_mode, head_blob, index_blob, path = fields.split(" ", 7)
    if _SUBMODULE in (head_mode, index_mode, disk_mode):
        return
    only_staged = "" if "." in sides else f"{index_mode} {index_blob}"
    status.modified[path] = ModifiedFile(f"{head_mode} {head_blob}", only_staged, sides)


def submodules_and_hidden_files(top: str) -> tuple[list[str], list[str]]:
    """Return the submodules, and the tracked files whose edits `git status` may not show.

    Those are marked `skip-worktree` or `assume-unchanged`, or pass through a clean filter, such as
    one that strips a notebook's output. Git LFS hides nothing.
    """
    is_sparse = os.path.exists(os.path.join(worktree.git_dir(top), "info", "sparse-checkout"))
    submodules, hidden = [], []
    index = git.output(top, "ls-files", "-z", "-v", "--stage") or ""
    for tag, mode, path in re.findall(_UNUSUAL_ENTRY, "\0" + index):
        if mode == _SUBMODULE:
            submodules.append(path)
        elif tag in "Ss" and is_sparse and not os.path.lexists(os.path.join(top, path)):
            # In a sparse checkout, skip-worktree means that the file is not checked out.
            continue
        elif tag in "Ssh":
            hidden.append(path)
    return submodules, hidden + [path for path in _filtered(top) if path not in submodules]


def _filtered(top: str) -> list[str]:
    """Reading every file's attributes is slow, and needless where no filter is set up."""
    query = ("config", "-z", "--name-only", "--get-regexp", r"^filter\..*\.(clean|process)$")
    if all(key.startswith("filter.lfs.") for key in git.names(top, *query) or ()):
        return []
    unfiltered = [f":(exclude,attr:{state})" for state in ("!filter", "-filter", "filter=lfs")]
    return git.names(top, "ls-files", "-z", "--", ".", *unfiltered) or []


def ignored_among(top: str, paths: list[str]) -> set[str]:
    """Return those of the paths, absolute or from `top`, that git ignores. They need not exist."""
    by_tree: dict[str, dict[str, str]] = {}
    for path in paths:
        file = os.path.join(top, path)
        if tree := worktree.top(os.path.dirname(file)):
            # With the dot, git does not read a leading colon as a pattern.
            by_tree.setdefault(tree, {})[f"./{os.path.relpath(file, tree)}"] = path
    ignored: set[str] = set()
    for tree, names in by_tree.items():
        stdin = b"".join(os.fsencode(name) + b"\0" for name in names)
        found = git.names(tree, "check-ignore", "-z", "--stdin", stdin=stdin) or ()
        ignored.update(names[name] for name in found if name in names)
    return ignored


def may_run_programs(top: str) -> bool:
    """Whether the repository's own settings could make `git status` start a program."""
    try:
        with open(os.path.join(worktree.common_dir(top), "config"), "rb") as file:
            settings = file.read().lower()
    except OSError:
        return True
    return any(word in settings for word in _RISKY_SETTINGS)
