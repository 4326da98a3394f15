"""Decides which of a goal's files can go back without making anything worse."""

from __future__ import annotations

import os
import stat

from recipes._journal.capture import MEGABYTE, is_excluded, read_version
from recipes._journal.recorder import Recorder
from recipes._journal.records import (
    LEFT_OUT,
    Snapshot,
    Step,
    Version,
    is_reached_without_links,
    unread,
)
from recipes._runtime import state, worktree
from recipes.checkpoint.goals import Goal, is_by_product
from recipes.checkpoint.restore import Restoration, present

# SQLite keeps one database in up to four files.
_DATABASE_PARTS = ("-wal", "-shm", "-journal")


class Plan:
    """restorations: deletions first. refused: why each other path stays as it is.

    not_restored: deleted build output, of which no copy is ever made.
    """

    def __init__(self, recorder: Recorder, goal: Goal, now: Snapshot, scratch: str) -> None:
        self._recorder = recorder
        self._store = recorder.store
        self._goal = goal
        self._scratch = scratch
        self.refused: dict[str, str] = {}
        self.not_restored: list[str] = []
        steps = [step for step in goal.steps if self._is_allowed(step.path)]
        moves = self._moves(steps)
        moved = {path for move in moves for path in (move.path, recorder.relative(move.source))}
        steps = [step for step in steps if step.path not in moved]
        self._sources = self._check_out([step for step in steps if step.before.is_committed])
        planned = []
        for step in steps:
            if not is_by_product(step.path, step.before, step.after):
                try:
                    planned.append(self._restoration(step))
                except OSError as error:
                    self.refused[step.path] = error.strerror or str(error)
            elif not step.after.exists:
                self.not_restored.append(step.path)
        deleted = [found for found in planned if found.now.exists and not found.wanted.exists]
        self._keep_what_was_moved_in(deleted, planned, now)
        # Where names ignore case, deleting `A` removes `a`, so `a` has to be written again.
        folded = {found.path.lower() for found in deleted}
        self.restorations = deleted + moves
        for found in planned:
            if found.wanted.exists and (found.now != found.wanted or found.path.lower() in folded):
                self.restorations.append(found)
        self._keep_databases_whole()

    def keep_present_files(self) -> dict[str, Version]:
        """Copy what the undo will replace into the locked store, and return its versions."""
        top = self._store.top
        versions = {
            found.path: present(top, found.path, self._store) for found in self.restorations
        }
        return {path: found for path, found in versions.items() if found.digest}

    def apply(self) -> int:
        """Returns how many files were changed. Call `keep_present_files` first."""
        for restoration in self.restorations:
            try:
                restoration.check(self._store)
            except OSError as error:
                self.refused[restoration.path] = str(error)
        self._keep_databases_whole()
        count = 0
        for restoration in self.restorations:
            try:
                restoration.apply(self._store, self._goal.private_folders)
                count += 1
            except OSError as error:
                self.refused[restoration.path] = error.strerror or str(error)
        return count

    def _is_allowed(self, path: str) -> bool:
        # A crafted commit can name any path.
        names = set(path.replace(os.sep, "/").lower().rstrip("/").split("/"))
        if names & {"", ".", "..", ".git"} or os.path.splitdrive(path)[0]:
            self.refused[path] = "it is not a path inside the project"
            return False
        return not is_excluded(self._recorder.options, path)

    def _moves(self, steps: list[Step]) -> list[Restoration]:
        """A file that was never copied can go back if it was only renamed."""
        top = self._store.top
        arrivals: dict[Version, list[str]] = {}
        for step in steps:
            file = os.path.join(top, step.path)
            is_new = not step.before.exists and os.path.isfile(file) and not os.path.islink(file)
            if is_new and is_reached_without_links(top, step.path):
                arrivals.setdefault(unread(os.lstat(file)), []).append(file)
        moves = []
        for step in steps:
            files = arrivals.get(step.before, [])
            if len(files) > 1:
                files = [file for file in files if file.endswith(os.path.basename(step.path))]
            if len(files) == 1 and not step.after.exists:
                arrivals[step.before] = [
                    file for file in arrivals[step.before] if file not in files
                ]
                moves.append(Restoration(step.path, step.after, step.before, files[0]))
                moves[-1].moves = True
        return moves

    def _check_out(self, steps: list[Step]) -> dict[str, str]:
        """Have git write the committed files to the scratch folder. Returns where each one is."""
        start, sources = self._goal.start, {}
        by_repository: dict[str, dict[str, str]] = {}
        for step in steps:
            repository = start.repository_of(step.path)
            files = by_repository.setdefault(repository, {})
            files[step.path[len(repository) :]] = step.before.removeprefix("git ")
        for repository, files in by_repository.items():
            folder = os.path.join(self._scratch, state.key(repository))
            os.makedirs(folder)
            database = self._recorder.contents.database(repository)
            database.check_out(start.heads.get(repository, ""), files, folder)
            sources.update({repository + path: os.path.join(folder, path) for path in files})
        return sources

    def _restoration(self, step: Step) -> Restoration:
        """Raises OSError with the reason why the file must stay as it is."""
        path, wanted = step.path, step.before
        if wanted.is_left_out:
            raise OSError("no checkpoint has a copy of its earlier version")
        if self._is_too_large(step):
            raise OSError("it is too large to copy. Move it away first")
        now, source = present(self._store.top, path), self._store.path("objects", wanted.digest)
        if now == LEFT_OUT:
            raise OSError("it cannot be read. Move it away first")
        if step.after.digest and now != step.after and now.exists:
            raise OSError("it changed while the undo was being planned")
        if path in self._goal.merged:
            source = os.path.join(self._scratch, f"merged-{state.key(path)}")
            with open(source, "wb") as file:
                file.write(self._goal.merged[path])
            wanted = Version(f"{now.mode} {read_version(source).digest}")
        elif wanted.is_committed:
            source = self._sources[path]
            wanted = _with_present_permissions(read_version(source), now)
            if not wanted.digest:
                raise OSError("git cannot give its committed content")
        elif wanted.exists and wanted != now and not self._store.holds(wanted.digest):
            raise OSError("its copy in the store is missing or damaged")
        return Restoration(path, now, wanted, source)

    def _is_too_large(self, step: Step) -> bool:
        """Copying such a file first, as an undo must, could fill the disk."""
        options, file = self._recorder.options, os.path.join(self._store.top, step.path)
        limit = max(options["max_file_mb"], options["max_ignored_mb"] if step.ignored else 0)
        return step.after.is_left_out and os.lstat(file).st_size > limit * MEGABYTE

    def _keep_what_was_moved_in(
        self, deleted: list[Restoration], planned: list[Restoration], now: Snapshot
    ) -> None:
        """Do not delete a new file with an old write time: it was moved here from elsewhere."""
        replaced = {found.path for found in planned}
        elsewhere = {found.wanted.digest for found in planned}
        elsewhere.update(now.files[path].digest for path in now.files.keys() - replaced)
        for found in deleted:
            written = os.lstat(os.path.join(self._store.top, found.path)).st_mtime
            is_older = written < self._goal.since - worktree.CLOCK_TICK
            if is_older and found.now.digest not in elsewhere:
                self._refuse(found.path, "it was moved here, and this may be its only copy")

    def _keep_databases_whole(self) -> None:
        """Refuse all files of a database unless each goes back, or has not changed since."""
        planned = {found.path for found in self.restorations} - self.refused.keys()
        for path in sorted(planned):
            parts = database_parts(path)
            for part in set(parts) - planned:
                file = os.path.join(self._store.top, part)
                is_newer = os.path.isfile(file) and os.path.getmtime(file) >= self._goal.since
                if is_newer or part in self.refused or part in self._goal.conflicts:
                    self._refuse(path, f"it is one database with {part}, which cannot go back")
        self.restorations = [found for found in self.restorations if found.path not in self.refused]

    def _refuse(self, path: str, reason: str) -> None:
        self.refused.setdefault(path, reason)


def database_parts(path: str) -> list[str]:
    """Return the files that would make up a SQLite database with this one."""
    main = next((path.removesuffix(end) for end in _DATABASE_PARTS if path.endswith(end)), path)
    return [main, *(main + end for end in _DATABASE_PARTS)]


def _with_present_permissions(committed: Version, now: Version) -> Version:
    """Of a file's permissions, git keeps only whether it can be run."""
    if not (committed.mode.isdigit() and now.mode.isdigit()):
        return committed
    mode = int(now.mode, 8)
    if committed.is_executable and not now.is_executable:
        # Whoever may read it may run it.
        mode |= (mode & 0o444) >> 2
    elif now.is_executable and not committed.is_executable:
        mode &= ~(stat.S_IXUSR | stat.S_IXGRP | stat.S_IXOTH)
    return Version(f"{mode:o} {committed.digest}")
