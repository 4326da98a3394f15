"""What a command is going to change, and carrying that out."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hookgen import paths
from hookgen.bundle.catalogue import Answers
from hookgen.install.changes import Changes, Outdated
from hookgen.install.record import digest
from hookgen.install.scopes import Generated, Installation
from recipes._runtime import state


class InstallPlan:
    def __init__(self, installation: Installation, answers: Answers) -> None:
        installation.check(installation.folder)
        self.installation = installation
        self.answers = answers
        self.changes = Changes(installation.check)
        # Edited files: those left as they are, and the copies of those that are replaced.
        self.kept: list[Path] = []
        self.saved: dict[Path, Path] = {}
        self.notes: list[str] = []

    def wire(self, installation: Installation, answers: Answers, generated: Generated) -> None:
        # Read first, so that a change made while the wiring is worked out is noticed.
        for path in installation.wired_files(answers):
            self.changes.read(path)
        for path, content in installation.wiring(answers, generated).items():
            self.changes.put(path, content)

    def delete(self, hashes: dict[Path, str]) -> None:
        """Delete files, but never one that was edited, nor one behind a link."""
        for path in sorted(hashes):
            if path.is_symlink():
                self.kept.append(path)
            elif (content := self.changes.read(path)) is None or digest(content) == hashes[path]:
                self.changes.put(path, None)
            else:
                self.kept.append(path)

    def overwrite(self, path: Path, content: bytes | str) -> None:
        """Replace a file that was edited, and keep a copy of it."""
        batch = f"{time.strftime('%Y%m%d-%H%M%S')}-{state.key(str(self.installation.folder))[:4]}"
        folder = self.installation.folder
        name = path.relative_to(folder if folder in path.parents else self.installation.root)
        self.saved[path] = paths.state_folder() / "saved" / batch / name
        self.changes.put(path, content)

    def all_notes(self) -> list[str]:
        """What the user must know once the plan has been applied."""
        written = [change.path for change in self.changes.items if change.new is not None]
        return self.notes + (self.installation.notes(self.answers, written) if self.answers else [])

    def apply(self) -> "InstallPlan":
        with self.applied():
            return self

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Make the changes, and undo them if the block fails."""
        for change in self.changes.items:
            if copy := self.saved.get(change.path):
                with os.fdopen(state.open_private(str(copy), os.O_TRUNC), "wb") as file:
                    file.write(change.old or b"")
        with self.changes.applied():
            yield
        self._tidy()

    def _tidy(self) -> None:
        """Delete the bytecode, which may be damaged or of deleted modules, and emptied folders."""
        installation = self.installation
        for top in (installation.folder, installation.own_folder):
            for cache in list(top.rglob("__pycache__")) if not top.is_symlink() else ():
                shutil.rmtree(cache, ignore_errors=True)
        folders = {installation.folder, *installation.folder.rglob("*")}
        for change in self.changes.items:
            if change.new is None:
                folders |= {up for up in change.path.parents if installation.root in up.parents}
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):
                if not folder.is_symlink():
                    folder.rmdir()


def carry_out(make: Callable[[], InstallPlan]) -> InstallPlan:
    """Plan from the files as they are now, and apply that. A file saved meanwhile gets a retry."""
    with paths.locked("install"):
        try:
            return make().apply()
        except Outdated:
            return make().apply()
