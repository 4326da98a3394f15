"""A copy of the worktree and its environments, in which a check can run and write.

Nothing in it leads back to the real tree. Links, scripts and `.pth` files point at the copy.
"""

from __future__ import annotations

import os
import re
import shutil
import stat
import time

from recipes._checks.check import SOURCE
from recipes._checks.environment import borrowed_by
from recipes._journal import Journal
from recipes._journal.records import BY_PRODUCTS
from recipes._runtime import worktree
from recipes._runtime.git import cloning
from recipes._runtime.git.status import ignored_among
from recipes._tools.likeness import Likeness

MAX_SECONDS = 120
MAX_BYTES = 4_000_000_000
MAX_IGNORED_BYTES = 1_000_000_000
SMALL_BYTES = 1_000_000
# How a shell script or a Makefile can spell the home folder.
_NAMES_OF_HOME = ("~", "$HOME", "${HOME}", '"$HOME"', '"${HOME}"', "$(HOME)", "$$HOME", "$${HOME}")
# What a file is: the project's own, ignored by git, in a tool's cache, one of an environment's
# scripts and path files, which must be pointed at the copy, or part of an installed package.
_SOURCE, _IGNORED, _CACHE, _ENVIRONMENT, _PACKAGE = range(5)


class TreeCopy(Likeness):
    """Copies the worktree into `scratch`. Raises OSError, also past a size or time limit.

    A copy that is to go back to the time `since` has no cached file that is newer, and lists newer
    ignored files in `recent`. Without `since` the content stays the same, so ignored files and
    installed packages are only linked.
    """

    def __init__(
        self, journal: Journal, scratch: str, deadline: float, since: float | None = None
    ) -> None:
        top, ignored = journal.top, journal.snapshot().ignored
        super().__init__(top, scratch)
        self._scratch = os.path.realpath(scratch)
        main = worktree.main_tree(top)
        if top.startswith(main + os.sep):
            # Some tools skip all that lies under a hidden folder, such as `.claude/worktrees`.
            self.root = os.path.join(self._scratch, os.path.relpath(top, os.path.dirname(main)))
        self.recent: list[str] = []
        self.is_whole = True
        self._ignored = {os.path.normpath(os.path.join(top, path)) for path in ignored}
        self._deadline = min(deadline, time.monotonic() + MAX_SECONDS)
        self._since = float("inf") if since is None else since
        # Windows seldom allows links.
        self._links = since is None and os.name == "posix"
        self._now = time.time()
        self._bytes = 0
        self._moves: dict[str, str] = {}
        self._note_move(main, self.root)
        self._note_move(top, self.root)
        cloning.without_files(top, self.root)
        self._copy_folder(top, self.root, _SOURCE)

    def moved(self, text: str) -> str:
        """Return `text` with each path into the real tree changed to the copy's."""
        return self._real_paths.sub(lambda found: self._moves[found[0]], text)

    def put(self, file: str, content: bytes | None, mode: int) -> None:
        """Give the copy of `file` this content and `st_mode`, or with None remove it."""
        target = self.path(file)
        folder = os.path.dirname(target)
        if not (os.path.realpath(folder) + os.sep).startswith(self.root + os.sep):
            raise OSError(f"{file} is behind a link")
        if os.path.isdir(target) and not os.path.islink(target):
            shutil.rmtree(target)
        elif os.path.lexists(target):
            os.unlink(target)
        if content is None:
            # An empty folder can still be imported as a Python package.
            if os.path.isdir(folder) and not os.listdir(folder):
                os.removedirs(folder)
            return
        os.makedirs(folder, exist_ok=True)
        if stat.S_ISLNK(mode):
            self._link(file, os.fsdecode(content), target)
        else:
            self._write(target, content, mode, time.time())

    def track(self, files: list[str]) -> None:
        """pre-commit sees a hook's edit only in a file that git tracks."""
        cloning.track(self.root, list(map(self.path, files)))

    def add_environment(self, source: str, target: str = "") -> None:
        """Copy an environment from outside the tree, to `target` or else to where it belongs."""
        if not target and self.moved(source) == source:
            target = os.path.join(self._scratch, f"environment-{len(self._moves)}")
        target = target or self.moved(source)
        if not os.path.exists(target):
            self._note_move(source, target)
            self._copy_folder(source, target, _ENVIRONMENT)

    def _note_move(self, source: str, target: str) -> None:
        for spelling in (source, os.path.realpath(source)):
            # On Windows, JSON and Python sources double a backslash, and URLs have slashes.
            for separator in ("\\", "\\\\", "/"):
                self._moves[spelling.replace("\\", separator)] = target.replace("\\", separator)
        home = os.path.join(os.path.expanduser("~"), "")
        for name in _NAMES_OF_HOME if source.startswith(home) else ():
            self._moves[f"{name}/{source.removeprefix(home)}"] = target
        paths = "|".join(map(re.escape, sorted(self._moves, key=len, reverse=True)))
        self._real_paths = re.compile(rf"(?<![\w.-])(?:{paths})(?![\w.-])")

    def _copy_folder(self, source: str, target: str, kind: int) -> None:
        if time.monotonic() > self._deadline or self._bytes > MAX_BYTES:
            raise OSError("the project is too large to copy")
        os.makedirs(target, exist_ok=True)
        borrowed = borrowed_by(source, self.top) if kind == _SOURCE else {}
        for name, environment in borrowed.items():
            self.add_environment(os.path.realpath(environment), os.path.join(target, name))
        for file in _generated_in_main(source, self.top) if kind == _SOURCE else ():
            shutil.copy(file, target)
        for entry in os.scandir(source):
            if entry.name not in (".git", *borrowed) and entry.path != self._scratch:
                try:
                    self._copy_entry(entry, os.path.join(target, entry.name), kind)
                except (FileNotFoundError, PermissionError):
                    self.is_whole = False

    def _copy_entry(self, entry: os.DirEntry[str], target: str, around: int) -> None:
        kind = self._kind(entry, around)
        if entry.is_symlink() and around == _SOURCE and kind == _ENVIRONMENT:
            self.add_environment(os.path.realpath(entry.path), target)
        elif entry.is_symlink():
            self._link(entry.path, os.readlink(entry.path), target)
        elif self._links and kind in (_IGNORED, _CACHE, _PACKAGE):
            os.symlink(entry.path, target)
        elif around == _SOURCE and kind in (_IGNORED, _CACHE) and _is_too_large(entry.path):
            self.is_whole = False
        elif entry.is_file():
            self._copy_file(entry, target, kind)
        elif entry.is_dir() and (kind == _PACKAGE or not worktree.is_linked(entry.path)):
            self._copy_folder(entry.path, target, kind)

    def _kind(self, entry: os.DirEntry[str], around: int) -> int:
        if around in (_PACKAGE, _CACHE):
            return around
        if around == _ENVIRONMENT:
            return _PACKAGE if _is_package(entry) else _ENVIRONMENT
        if entry.is_dir():
            if entry.name == "node_modules" or _has(entry, "pyvenv.cfg"):
                return _ENVIRONMENT
            if entry.name == "__pycache__" or _has(entry, "CACHEDIR.TAG"):
                return _CACHE
        if around == _IGNORED or entry.path in self._ignored or entry.name in BY_PRODUCTS:
            return _CACHE if re.search(r"^\..*cache$|\.tsbuildinfo$", entry.name) else _IGNORED
        return _SOURCE

    def _link(self, link: str, text: str, target: str) -> None:
        leads_to = os.path.normpath(os.path.join(os.path.dirname(link), text))
        moved = self.moved(leads_to)
        if moved != leads_to and not os.path.isabs(text):
            moved = os.path.relpath(moved, os.path.dirname(target))
        os.symlink(moved, target, os.path.isdir(leads_to))

    def _copy_file(self, entry: os.DirEntry[str], target: str, kind: int) -> None:
        status = entry.stat()
        if kind == _CACHE and status.st_mtime >= self._since:
            return
        if kind == _IGNORED and status.st_mtime >= self._since:
            self.recent.append(entry.path)
        # No tool writes in place to a large binary, or to what pnpm and uv share with their store.
        is_shared = kind == _PACKAGE and (status.st_nlink > 1 or status.st_size > SMALL_BYTES)
        if is_shared and status.st_dev == os.stat(self.root).st_dev:
            os.link(entry.path, target)
            return
        self._bytes += status.st_size
        # Sources look new, so that nothing built from the real ones counts as up to date.
        modified = self._now if kind == _SOURCE else status.st_mtime
        if kind == _PACKAGE or status.st_size > SMALL_BYTES:
            shutil.copy(entry.path, target)
            os.utime(target, (modified, modified))
        else:
            with open(entry.path, "rb") as file:
                self._write(target, file.read(), status.st_mode, modified)

    def _write(self, target: str, content: bytes, mode: int, modified: float) -> None:
        if b"\0" not in content and any(os.fsencode(path) in content for path in self._moves):
            text = self.moved(content.decode("utf-8", "surrogateescape"))
            content = text.encode("utf-8", "surrogateescape")
        with open(target, "wb") as file:
            file.write(content)
        os.chmod(target, stat.S_IMODE(mode))
        os.utime(target, (modified, modified))


def _generated_in_main(folder: str, top: str) -> list[str]:
    """Return the modules, such as `_version.py`, that an install made in the main worktree only."""
    there = os.path.join(worktree.main_tree(top), os.path.relpath(folder, top))
    if not (worktree.is_linked(top) and os.path.isdir(there)):
        return []
    names = set(os.listdir(there)) - set(os.listdir(folder))
    files = [os.path.join(there, name) for name in names if re.search(SOURCE, name)]
    return sorted(ignored_among("", list(filter(os.path.isfile, files))))


def _has(folder: os.DirEntry[str], name: str) -> bool:
    return os.path.exists(os.path.join(folder.path, name))


def _is_package(entry: os.DirEntry[str]) -> bool:
    parent = os.path.basename(os.path.dirname(entry.path))
    holds_packages = parent in ("site-packages", "node_modules") or parent.startswith("@")
    is_support = entry.name == ".bin" or entry.name.startswith("@") or entry.name.endswith("-info")
    return holds_packages and entry.is_dir() and not is_support


def _is_too_large(path: str) -> bool:
    size = os.path.getsize(path)
    for folder, _, names in os.walk(path):
        size += sum(os.lstat(os.path.join(folder, name)).st_size for name in names)
        if size > MAX_IGNORED_BYTES:
            break
    return size > MAX_IGNORED_BYTES
