"""A set of file changes that can be shown, or applied wholly or not at all."""

import difflib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from hookgen import documents

_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


@dataclass(frozen=True)
class Change:
    path: Path
    old: bytes | None
    new: bytes | None

    @property
    def verb(self) -> str:
        return "create" if self.old is None else "delete" if self.new is None else "change"

    def diff(self, name: str) -> str:
        old, new = ((c or b"").decode(errors="replace").splitlines() for c in (self.old, self.new))
        return "\n".join(difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", lineterm=""))


@dataclass
class Changes:
    """Applied in the order they were added, which callers choose so that a kill does no harm."""

    items: list[Change] = field(default_factory=list)

    def put(self, path: Path, content: bytes | str | None) -> None:
        """Make the file hold this content or, for None, not exist."""
        new = content.encode() if isinstance(content, str) else content
        old = documents.read_bytes(path)
        if new != old:
            self.items.append(Change(path, old, new))

    def apply(self) -> None:
        with self.applied():
            pass

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Make the changes, and undo them if that, or the block, fails or is interrupted."""
        started: list[tuple[Change, list[Path], int | None]] = []
        try:
            for change in self.items:
                new_folders = [folder for folder in change.path.parents if not folder.exists()]
                mode = change.path.stat().st_mode if change.old is not None else None
                started.append((change, new_folders, mode))
                _write(change.path, change.new, mode)
            yield
        except BaseException:
            for change, new_folders, mode in reversed(started):
                with suppress(OSError):
                    _write(change.path, change.old, mode)
                    for folder in new_folders:
                        folder.rmdir()
            raise


def _write(path: Path, content: bytes | None, mode: int | None) -> None:
    """Atomic, because the client reads its settings at any moment. A link stays a link."""
    target = path.resolve()
    # A fixed name, so that the next run takes over what a killed one left.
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
