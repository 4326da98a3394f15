"""Decides which of a goal's files can go back without making anything worse."""

from __future__ import annotations

import os
import stat

from recipes._journal.capture import MEGABYTE, is_excluded, read_version
from recipes._journal.recorder import Recorder
from recipes._journal.records import LEFT_OUT, Step, Version, is_reached_without_links, unread
from recipes._runtime import state, worktree
from recipes.checkpoint.goals import Goal, database_parts, is_by_product
from recipes.checkpoint.restore import Restoration, present


class Plan:
    """Works out the restorations. `scratch` is a folder for merged and committed files.

    restorations: deletions first. refused: why each other path stays as it is.
    not_restored: deleted build output, of which no copy is ever made.
    """

    def __init__(self, recorder: Recorder, goal: Goal, scratch: str) -> None:
        self._recorder = recorder
        self._store = recorder.store
        self._scratch = scratch
        self.goal = goal
        self.refused: dict[str, str] = {}
        self.not_restored: list[str] = []
        steps = [step for step in goal.steps if self._is_allowed(step.path)]
        moves = self._moves(steps)
        moved = {move.path for move in moves} | {recorder.relative(move.source) for move in moves}
        steps = [step for step in steps if step.path not in moved]
        self._check_out([step for step in steps if step.before.is_committed])
        planned = []
        for step in steps:
            if not is_by_product(step.path, step.before, step.after):
                try:
                    planned.append(self._restoration(step))
                except OSError as error:
                    self._refuse(step.path, error.strerror or str(error))
            elif not step.after.exists:
                self.not_restored.append(step.path)
        deletions = [entry for entry in planned if entry.now.exists and not entry.wanted.exists]
        self._keep_what_was_moved_in(deletions, planned)
        self.restorations = deletions + moves
        # Where names ignore case, deleting `A` removes `a`, so `a` has to be written again.
        deleted = {entry.path.lower() for entry in deletions}
        for entry in planned:
            if entry.wanted.exists and (entry.now != entry.wanted or entry.path.lower() in deleted):
                self.restorations.append(entry)
        self._keep_databases_whole()

    def keep_present_files(self) -> dict[str, Version]:
        """Copy what the undo will replace into the locked store, and return its versions."""
        versions = {}
        for restoration in self.restorations:
            version = present(self._store.top, restoration.path, self._store)
            if version.digest:
                versions[restoration.path] = version
        return versions

    def apply(self) -> int:
        """Change the files, and return how many. Call `keep_present_files` first."""
        for restoration in self.restorations:
            try:
                restoration.check(self._store)
            except OSError as error:
                self._refuse(restoration.path, str(error))
        self._keep_databases_whole()
        count = 0
        for restoration in self.restorations:
            try:
                restoration.apply(self._store, self.goal.private_folders)
                count += 1
            except OSError as error:
                self._refuse(restoration.path, error.strerror or str(error))
        return count

    def _is_allowed(self, path: str) -> bool:
        # A crafted commit can name any path.
        names = set(path.replace(os.sep, "/").lower().rstrip("/").split("/"))
        if names & {"", ".", "..", ".git"} or os.path.splitdrive(path)[0]:
            self._refuse(path, "it is not a path inside the project")
            return False
        return not is_excluded(self._recorder.options, path)

    def _moves(self, steps: list[Step]) -> list[Restoration]:
        """Find the files that were never copied but only renamed, by their size and write time."""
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
                moves.append(Restoration(step.path, step.after, step.before, files[0]))
                arrivals[step.before].remove(files[0])
        return moves

    def _check_out(self, steps: list[Step]) -> None:
        """Have git write the committed files to the scratch folder."""
        start = self.goal.start
        by_repository: dict[str, dict[str, str]] = {}
        for step in steps:
            repository = start.repository_of(step.path)
            files = by_repository.setdefault(repository, {})
            files[step.path.removeprefix(repository)] = step.before.removeprefix("git ")
        for repository, files in by_repository.items():
            folder = os.path.join(self._scratch, state.key(repository))
            os.makedirs(folder)
            database = self._recorder.contents.database(repository)
            database.check_out(start.heads.get(repository, ""), files, folder)

    def _restoration(self, step: Step) -> Restoration:
        """Plan one step, or raise OSError with the reason why the file must stay as it is."""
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
        if path in self.goal.merged:
            source = os.path.join(self._scratch, f"merged-{state.key(path)}")
            with open(source, "wb") as file:
                file.write(self.goal.merged[path])
            wanted = Version(f"{now.mode} {read_version(source).digest}")
        elif wanted.is_committed:
            repository = self.goal.start.repository_of(path)
            inner = path.removeprefix(repository)
            source = os.path.join(self._scratch, state.key(repository), inner)
            wanted = _with_present_permissions(read_version(source), now)
            if not wanted.digest:
                raise OSError("git cannot give its committed content")
        elif wanted.exists and wanted != now and not self._store.holds(wanted.digest):
            raise OSError("its copy in the store is missing or damaged")
        return Restoration(path, now, wanted, source)

    def _is_too_large(self, step: Step) -> bool:
        """An undo copies each file that it replaces, and a huge one could fill the disk."""
        options, file = self._recorder.options, os.path.join(self._store.top, step.path)
        limit = max(options["max_file_mb"], options["max_ignored_mb"] if step.ignored else 0)
        return step.after.is_left_out and os.lstat(file).st_size > limit * MEGABYTE

    def _keep_what_was_moved_in(
        self, deletions: list[Restoration], planned: list[Restoration]
    ) -> None:
        """Do not delete a new file with an old write time: it was moved here from elsewhere."""
        files = self.goal.now.files
        untouched = files.keys() - {entry.path for entry in planned}
        staying = {files[path].digest for path in untouched}
        staying.update(entry.wanted.digest for entry in planned)
        for deletion in deletions:
            written = os.lstat(os.path.join(self._store.top, deletion.path)).st_mtime
            is_older = written < self.goal.since - worktree.CLOCK_TICK
            if is_older and deletion.now.digest not in staying:
                self._refuse(deletion.path, "it was moved here, and this may be its only copy")

    def _keep_databases_whole(self) -> None:
        """Refuse all files of a database unless each goes back, or has not changed since."""
        planned = {entry.path for entry in self.restorations} - self.refused.keys()
        for path in sorted(planned):
            parts = database_parts(path)
            for part in set(parts) - planned:
                file = os.path.join(self._store.top, part)
                is_newer = os.path.isfile(file) and os.path.getmtime(file) >= self.goal.since
                if is_newer or part in self.refused or part in self.goal.conflicts:
                    self._refuse(path, f"it is one database with {part}, which cannot go back")
        self.restorations = [entry for entry in self.restorations if entry.path not in self.refused]

    def _refuse(self, path: str, reason: str) -> None:
        self.refused.setdefault(path, reason)


def _with_present_permissions(committed: Version, now: Version) -> Version:
    """Keep the file's present mode, but for the executable bit, which is all that git stores."""
    if not (committed.mode.isdigit() and now.mode.isdigit()):
        return committed
    mode = int(now.mode, 8)
    if committed.is_executable and not now.is_executable:
        # Whoever may read it may run it.
        mode |= (mode & 0o444) >> 2
    elif now.is_executable and not committed.is_executable:
        mode &= ~(stat.S_IXUSR | stat.S_IXGRP | stat.S_IXOTH)
    return Version(f"{mode:o} {committed.digest}")
