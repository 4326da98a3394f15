"""A set of file changes that can be shown, or applied wholly or not at all."""

import difflib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from hookgen import documents, paths
from hookgen.errors import HookgenError

_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


class Outdated(HookgenError):
    """A file changed between planning and writing."""


@dataclass(frozen=True)
class FileChange:
    path: Path
    old: bytes | None
    new: bytes | None

    @property
    def verb(self) -> str:
        if self.old is None:
            return "create"
        return "delete" if self.new is None else "change"

    def diff(self, name: str) -> str:
        old, new = ((c or b"").decode(errors="replace").splitlines() for c in (self.old, self.new))
        return "\n".join(difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", lineterm=""))


class Changes:
    """A file is replaced only while it holds what was first read. `check` may refuse a path."""

    def __init__(self, check: Callable[[Path], None]) -> None:
        self._check = check
        self._old: dict[Path, bytes | None] = {}
        self._new: dict[Path, bytes | None] = {}

    @property
    def items(self) -> list[FileChange]:
        return [
            FileChange(p, self._old[p], new) for p, new in self._new.items() if new != self._old[p]
        ]

    def read(self, path: Path) -> bytes | None:
        """Return what the file will hold after the changes so far."""
        if path not in self._old:
            self._check(path)
            self._old[path] = documents.read_bytes(path)
        return self._new.get(path, self._old[path])

    def put(self, path: Path, content: bytes | str | None) -> None:
        """Make the file hold this content or, for None, not exist."""
        self.read(path)
        self._new[path] = content.encode() if isinstance(content, str) else content

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Make the changes, and undo them if that, or the block, fails or is interrupted."""
        started: list[tuple[FileChange, list[Path], int | None]] = []
        try:
            for change in self.items:
                present = documents.read_bytes(change.path)
                if present == change.new:
                    continue
                if present != change.old:
                    name = paths.shown(change.path)
                    raise Outdated(f"{name} changed meanwhile, so nothing was written. Try again.")
                new_folders = [folder for folder in change.path.parents if not folder.exists()]
                mode = change.path.stat().st_mode if change.old is not None else None
                started.append((change, new_folders, mode))
                _write(change.path, change.new, mode)
            yield
        except BaseException:
            for change, new_folders, mode in reversed(started):
                with suppress(OSError, HookgenError):
                    # Do not undo a file that someone else has changed since.
                    if documents.read_bytes(change.path) == change.new:
                        _write(change.path, change.old, mode)
                    for folder in new_folders:
                        folder.rmdir()
            raise


def _write(path: Path, content: bytes | None, mode: int | None) -> None:
    """Write atomically, since the client may read its settings at any moment. Keep a link."""
    target = path.resolve()
    # The name is fixed, so that the next run removes a draft that a killed run left.
    draft = target.with_name(f".{target.name}.hookgen")
    try:
        if content is None:
            target.unlink(missing_ok=True)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        with os.fdopen(os.open(draft, _CREATE, 0o666 if mode is None else 0o600), "wb") as file:
            file.write(content)
        if mode is not None:
            draft.chmod(mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
