"""A worktree at one moment."""

from __future__ import annotations

from recipes._journal.version import DELETED, LEFT_OUT, Version, folders_of

# What tools install or write as they run. No snapshot lists these, ignored or not.
BY_PRODUCTS = frozenset({
    "node_modules", ".venv", "venv", "__pycache__", ".tox", ".nox", ".gradle", ".terraform",
    ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".dart_tool", ".next",
    ".coverage", ".eslintcache", ".DS_Store", ".git", ".hg", ".svn", ".jj",
})  # fmt: skip


class Snapshot:
    """Paths are from the top, with forward slashes. A folder ends in a slash.

    heads: the commit of each repository by its folder. The top is "". Empty outside git.
    files: the version of each path that those commits do not describe.
    ignored: the files and folders that git ignores, and other repositories inside this one.
    private_folders: the mode of each folder that other users cannot read.
    tips: the commit of each branch and stash. only_staged: versions that only the index holds.

    A snapshot that was just taken also has these, which a checkpoint does not keep:

    committed: HEAD's version of each tracked file that differs from it.
    uncommitted: those files, and the untracked ones.
    hidden: tracked files that are always read, because `git status` may not show their edits.
    left_out: why a path was not copied, where the user should hear of it.
    """

    def __init__(self, time: float) -> None:
        self.time = time
        self.heads: dict[str, str] = {}
        self.branch = ""
        self.files: dict[str, Version] = {}
        self.ignored: set[str] = set()
        self.private_folders: dict[str, int] = {}
        self.tips: dict[str, str] = {}
        self.only_staged: dict[str, str] = {}
        self.committed: dict[str, Version] = {}
        self.uncommitted: list[str] = []
        self.hidden: set[str] = set()
        self.left_out: dict[str, str] = {}

    def is_ignored(self, path: str) -> bool:
        return path in self.ignored or not self.ignored.isdisjoint(folders_of(path))

    def repository_of(self, path: str) -> str:
        """Return the folder of the innermost repository around a path."""
        return max((folder for folder in folders_of(path) if folder in self.heads), default="")

    def has_work_in(self, path: str) -> bool:
        """Whether a path differs from its commit. Outside git, none does."""
        return path in self.files and self.repository_of(path) in self.heads

    def unlisted(self, path: str) -> Version:
        """Return the version of a path that neither `files` nor the commits have."""
        in_left_out_folder = any(folder in self.files for folder in folders_of(path))
        return LEFT_OUT if in_left_out_folder or BY_PRODUCTS & {*path.split("/")} else DELETED


class Checkpoint(Snapshot):
    """A stored snapshot. Its kind says what came next: a prompt, a command, a stop or an undo."""

    def __init__(self, number: int, time: float, kind: str, prompt: str, command: str) -> None:
        super().__init__(time)
        self.number = number
        self.kind = kind
        self.prompt = prompt
        self.command = command
        # The names in the store of its list of files, and of its other details.
        self.list_name = ""
        self.details_name = ""
