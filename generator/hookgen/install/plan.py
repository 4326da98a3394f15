"""What a command is going to change in an installation, and carrying that out."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hookgen import paths
from hookgen.install.answers import Answers
from hookgen.install.changes import Changes, FileChange, Outdated
from hookgen.install.record import digest
from hookgen.install.scopes import Installation
from recipes._runtime import state


class InstallPlan(Changes):
    def __init__(self, installation: Installation, answers: Answers | None = None) -> None:
        super().__init__(installation.check)
        installation.check(installation.folder)
        self.installation = installation
        self.answers = answers or Answers()
        # Where the copy of each edited file that is replaced goes.
        self.saved: dict[Path, Path] = {}
        # What the user must know once the plan has been applied.
        self.notes: list[str] = []

    @property
    def items(self) -> list[FileChange]:
        return sorted(super().items, key=self._stage)

    def _stage(self, change: FileChange) -> int:
        """Order the changes so that the next run finishes one that was killed.

        The answers come first and installed.json last. New files come before the handlers that
        start them, and deletions after those, in the order in which they were planned.
        """
        if change.new is None:
            return 3
        if change.path == self.installation.answers_file:
            return 0
        if change.path == self.installation.record_file:
            return 4
        return 1 if change.path.is_relative_to(self.installation.folder) else 2

    def delete(self, hashes: dict[Path, str]) -> list[Path]:
        """Delete each file that still has its hash. Return those kept: edited files, and links."""
        kept = []
        for path, expected in sorted(hashes.items()):
            content = b"" if path.is_symlink() else self.read(path)
            if path.is_symlink() or (content is not None and digest(content) != expected):
                kept.append(path)
                self.note_kept(path)
            else:
                self.put(path, None)
        return kept

    def note_kept(self, path: Path) -> None:
        self.notes.append(f"{paths.shown(path)} has your edits, and was left as it is.")

    def overwrite(self, path: Path, content: bytes | str) -> None:
        """Replace a file that was edited, and keep a copy of it."""
        folder = self.installation.folder
        batch = f"{time.strftime('%Y%m%d-%H%M%S')}-{state.key(str(folder))[:4]}"
        name = path.relative_to(folder if folder in path.parents else self.installation.root)
        copy = self.saved[path] = paths.state_folder() / "saved" / batch / name
        self.notes.append(f"Your version of {paths.shown(path)} is saved as {paths.shown(copy)}")
        self.put(path, content)

    def apply(self) -> "InstallPlan":
        with self.applied():
            return self

    @contextmanager
    def applied(self) -> Iterator[None]:
        for change in self.items:
            if copy := self.saved.get(change.path):
                with os.fdopen(state.open_private(str(copy), os.O_TRUNC), "wb") as file:
                    file.write(change.old or b"")
        with super().applied():
            yield
        self._tidy()

    def _tidy(self) -> None:
        """Delete the bytecode, which may be damaged or of deleted modules, and emptied folders."""
        installation = self.installation
        for top in (installation.folder, installation.own_folder):
            for cache in list(top.rglob("__pycache__")) if not top.is_symlink() else ():
                shutil.rmtree(cache, ignore_errors=True)
        folders = {installation.folder, *installation.folder.rglob("*")}
        for change in self.items:
            if change.new is None:
                folders |= {up for up in change.path.parents if installation.root in up.parents}
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):
                if not folder.is_symlink():
                    folder.rmdir()


def carry_out(make: Callable[[], InstallPlan]) -> InstallPlan:
    """Make a plan and apply it, under a lock. Try once more if a file changes in between."""
    with paths.locked("install"):
        try:
            return make().apply()
        except Outdated:
            return make().apply()
