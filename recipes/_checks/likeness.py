"""A temporary folder that looks like the worktree, in which files can hold other content.

`lint` links the tree around one file. The gate copies the tree to measure a baseline, and to lend
the main worktree's environments to a worktree that has none.
"""

from __future__ import annotations

import os
import re
import shutil
import stat
import tempfile
import time

from recipes._runtime import worktree

ENVIRONMENT_NAMES = (".venv", "venv", "node_modules", "vendor")
MAX_BYTES = 4_000_000_000
MAX_IGNORED_BYTES = 1_000_000_000
SMALL_BYTES = 1_000_000
# What a file is: the project's own, ignored by git, in a tool's cache, part of an environment's
# frame (its scripts and path files), or part of an installed package.
_SOURCE, _IGNORED, _CACHE, _FRAME, _PACKAGE = range(5)


class Likeness:
    """Use it in a `with` block, which deletes it. `top` is its counterpart of the tree's top.

    recent: the ignored files that were copied although they changed after `since`.
    is_whole: False if an ignored file or folder was too large to copy.
    """

    def __init__(self, tree: str) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="hookgen-")
        self._tree = tree
        self._main = worktree.main_tree(tree)
        # Some tools go by the names of the folders above a file, so keep those.
        outermost = self._main if tree.startswith(self._main + os.sep) else tree
        below = os.path.relpath(tree, os.path.dirname(outermost))
        self.top = os.path.normpath(os.path.join(os.path.realpath(self._scratch.name), below))
        self.recent: list[str] = []
        self.is_whole = True
        self._moves: dict[str, str] = {}
        self._note_move(self._main, self.top)
        self._note_move(tree, self.top)
        self._ignored: set[str] = set()
        self._shares = False
        self._since = self._deadline = float("inf")
        self._now = time.time()
        self._bytes = 0

    def __enter__(self) -> Likeness:
        return self

    def __exit__(self, *error: object) -> None:
        self._scratch.cleanup()

    def moved(self, text: str) -> str:
        """Return `text` with each path into the real tree changed to the likeness's."""
        return self._expression.sub(lambda found: self._moves[found[0]], text)

    def put(self, file: str, content: bytes | None, executable: bool = False) -> None:
        """Give the counterpart of the real `file` this content, or with None remove it."""
        target = self.moved(file)
        folder = os.path.dirname(target)
        if not (os.path.realpath(folder) + os.sep).startswith(self.top + os.sep):
            raise OSError(f"{file} is behind a link")
        if os.path.isdir(target) and not os.path.islink(target):
            shutil.rmtree(target)
        elif os.path.lexists(target):
            os.unlink(target)
        if content is not None:
            os.makedirs(folder, exist_ok=True)
            self._write(target, content, 0o755 if executable else 0o644, self._now)

    def link_around(self, file: str, content: bytes) -> None:
        """Make `file` hold `content`, and link all else. For a tool that writes nothing."""
        self.put(file, content)
        for folder in worktree.parents(os.path.dirname(file)):
            for entry in os.scandir(folder):
                target = self.moved(entry.path)
                if os.path.lexists(target):
                    continue
                # Windows seldom allows links. Copies of the small files still bring the settings.
                if os.name == "posix":
                    os.symlink(entry.path, target)
                elif entry.is_file() and entry.stat().st_size <= SMALL_BYTES:
                    shutil.copyfile(entry.path, target)
            if folder == self._tree:
                return

    def copy(self, ignored: list[str], deadline: float, since: float | None = None) -> None:
        """Copy the tree and its environments. Raises OSError, also past a size or time limit.

        `ignored` are git's ignored entries. Cached files that changed after `since` are left out.
        Without `since` the content is to stay the same, so ignored files and packages are linked.
        """
        self._ignored = {os.path.normpath(os.path.join(self._tree, path)) for path in ignored}
        self._shares = since is None and os.name == "posix"
        self._since = since or self._since
        self._deadline = deadline
        self._copy_folder(self._tree, self.top, _SOURCE)

    def copy_environment(self, source: str, target: str = "") -> None:
        """Copy an environment that lies outside the tree, unless that has been done."""
        if target or self.moved(source) == source:
            target = target or tempfile.mkdtemp(dir=os.path.realpath(self._scratch.name))
            self._note_move(source, target)
            self._copy_folder(source, target, _FRAME)

    def _note_move(self, source: str, target: str) -> None:
        for spelling in (source, os.path.realpath(source)):
            self._moves[spelling] = target
            # JSON and Python sources double a backslash, and URLs have slashes.
            for separator in ("\\\\", "/"):
                self._moves[spelling.replace("\\", separator)] = target.replace("\\", separator)
        longest_first = sorted(self._moves, key=len, reverse=True)
        paths = "|".join(map(re.escape, longest_first))
        self._expression = re.compile(rf"(?<![\w.-])(?:{paths})(?![\w.-])")

    def _copy_folder(self, source: str, target: str, kind: int) -> None:
        if time.monotonic() > self._deadline or self._bytes > MAX_BYTES:
            raise OSError("the project is too large to copy")
        os.makedirs(target, exist_ok=True)
        lent = lent_to(source, self._tree) if kind == _SOURCE else {}
        for name, environment in lent.items():
            self.copy_environment(environment, os.path.join(target, name))
        for entry in os.scandir(source):
            if entry.name != ".git" and entry.name not in lent:
                try:
                    self._copy_entry(entry, os.path.join(target, entry.name), kind)
                except (FileNotFoundError, PermissionError):
                    self.is_whole = False

    def _copy_entry(self, entry: os.DirEntry[str], target: str, around: int) -> None:
        kind = self._kind(entry, around)
        if entry.is_symlink() and kind != around == _SOURCE and _is_environment(entry):
            self.copy_environment(os.path.realpath(entry.path), target)
        elif entry.is_symlink():
            os.symlink(self._link_text(entry.path), target, entry.is_dir())
        elif self._shares and kind in (_IGNORED, _CACHE, _PACKAGE):
            os.symlink(entry.path, target)
        elif kind in (_IGNORED, _CACHE) and around == _SOURCE and _is_too_large(entry.path):
            self.is_whole = False
        elif entry.is_dir():
            # A linked worktree inside this one is no part of it.
            if kind == _PACKAGE or not worktree.is_linked(entry.path):
                self._copy_folder(entry.path, target, kind)
        elif entry.is_file():
            self._copy_file(entry, target, kind)

    def _kind(self, entry: os.DirEntry[str], around: int) -> int:
        if around in (_PACKAGE, _CACHE):
            return around
        if around == _FRAME:
            return _PACKAGE if _is_package(entry) else _FRAME
        if _is_environment(entry):
            return _FRAME
        is_ignored = around == _IGNORED or entry.path in self._ignored
        is_tagged = os.path.exists(os.path.join(entry.path, "CACHEDIR.TAG"))
        if is_tagged or entry.name == "__pycache__" or (is_ignored and "cache" in entry.name):
            return _CACHE
        return _IGNORED if is_ignored else _SOURCE

    def _link_text(self, link: str) -> str:
        return self.moved(os.path.normpath(os.path.join(os.path.dirname(link), os.readlink(link))))

    def _copy_file(self, entry: os.DirEntry[str], target: str, kind: int) -> None:
        status = entry.stat()
        if status.st_mtime >= self._since and kind == _CACHE:
            return
        if status.st_mtime >= self._since and kind == _IGNORED:
            self.recent.append(entry.path)
        # pnpm and uv already share such files with a store, so no tool writes to them in place.
        is_shared = kind == _PACKAGE and (status.st_nlink > 1 or status.st_size > SMALL_BYTES)
        if is_shared and status.st_dev == os.stat(self.top).st_dev:
            os.link(entry.path, target)
            return
        self._bytes += status.st_size
        # Sources look new, so that nothing built from the real ones counts as up to date.
        modified = self._now if kind == _SOURCE else status.st_mtime
        if kind == _PACKAGE or status.st_size > SMALL_BYTES:
            shutil.copy(entry.path, target)
            os.utime(target, (modified, modified))
            return
        with open(entry.path, "rb") as file:
            self._write(target, file.read(), stat.S_IMODE(status.st_mode), modified)

    def _write(self, target: str, content: bytes, mode: int, modified: float) -> None:
        """Scripts, `.pth` files and generated makefiles must not lead back to the real tree."""
        if b"\0" not in content and any(os.fsencode(path) in content for path in self._moves):
            text = self.moved(content.decode("utf-8", "surrogateescape"))
            content = text.encode("utf-8", "surrogateescape")
        with open(target, "wb") as file:
            file.write(content)
        os.chmod(target, mode)
        os.utime(target, (modified, modified))


def lent_to(folder: str, tree: str) -> dict[str, str]:
    """Return the environments, by name, that `folder` lacks and the main worktree has there."""
    main = worktree.main_tree(tree)
    found = {}
    for name in ENVIRONMENT_NAMES if main != tree else ():
        here = os.path.join(folder, name)
        there = os.path.normpath(os.path.join(main, os.path.relpath(here, tree)))
        is_own = _has_packages(here) and os.path.realpath(here) != os.path.realpath(there)
        if _has_packages(there) and not is_own:
            found[name] = there
    return found


def _has_packages(folder: str) -> bool:
    """Tools make a node_modules that holds only their hidden caches."""
    return os.path.isdir(folder) and any(not name.startswith(".") for name in os.listdir(folder))


def _is_environment(entry: os.DirEntry[str]) -> bool:
    return entry.name == "node_modules" or os.path.isfile(os.path.join(entry.path, "pyvenv.cfg"))


def _is_package(entry: os.DirEntry[str]) -> bool:
    parent = os.path.basename(os.path.dirname(entry.path))
    holds_packages = parent in ("site-packages", "node_modules") or parent.startswith("@")
    is_frame = entry.name == ".bin" or entry.name.startswith("@") or entry.name.endswith("-info")
    return holds_packages and entry.is_dir() and not is_frame


def _is_too_large(path: str) -> bool:
    size = os.path.getsize(path)
    for folder, _, names in os.walk(path):
        size += sum(os.lstat(os.path.join(folder, name)).st_size for name in names)
        if size > MAX_IGNORED_BYTES:
            break
    return size > MAX_IGNORED_BYTES
