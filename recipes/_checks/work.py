"""The agent's changes that the user has not yet committed or accepted, and the tree around them."""

from __future__ import annotations

import hashlib
import os
from functools import cached_property

from recipes._checks.check import Check, awake, is_prose
from recipes._checks.history import History
from recipes._journal import Journal
from recipes._journal.change import Change
from recipes._journal.records import Version
from recipes._runtime import Event, state
from recipes._runtime.git import merging


class Work:
    """changes: by their paths from the project's top. Ignored files are not among them."""

    def __init__(self, event: Event, recipe: str) -> None:
        self.event = event
        self.recipe = recipe
        self.journal = journal = event.shared(Journal)
        self.everywhere = [change for change in journal.unaccepted() if not change.unfinished]
        self.changes = by_project_path(journal, self.everywhere)
        self.paths = list(self.changes)

    def history(self, check: Check) -> History:
        return History(state.path(self.event.session, f"{self.recipe}-check-{check.key}"))

    def due(self, checks: list[Check]) -> list[Check]:
        """Return the checks that cover a change, and have not let it through already."""
        half_done = []
        if any(task.kind == "agent" for task in self.event.background):
            unfinished = [change for change in self.journal.unaccepted() if change.unfinished]
            half_done = list(by_project_path(self.journal, unfinished))
        found = []
        for check in awake(checks):
            waits = any(map(check.covers, half_done))
            if any(map(check.covers, self.paths)) and not waits and check.scope(self.paths) != []:
                found.append(check)
        return [check for check in found if self.history(check).settled != self.mark(check)]

    def rewritable(self) -> list[str]:
        """Return the paths that hold only this turn's work, and no unfinished merge."""
        turn = self.journal.turn
        changes = [change for change in turn.changes if change.may_rewrite] if turn else []
        held = merging.among([change.file for change in changes])
        moved = self.journal.only_moved(changes)
        free = [change for change in changes if change.file not in held]
        own = [change for change in free if change.path not in moved]
        return list(by_project_path(self.journal, own))

    def mark(self, check: Check | None = None) -> str:
        """Return a text that differs after each of the agent's changes that `check` covers."""
        covered = [path for path in self.paths if check is None or check.covers(path)]
        return state.key(*(f"{path} {self.changes[path].calls[-1].ended}" for path in covered))

    def digest(self, check: Check, replaced: dict[str, Version | bytes] | None = None) -> str:
        """Name the content that `check` can see, with the `replaced` paths from the worktree's top.

        Staging or committing a file does not change the name.
        """
        files = dict(self._files)
        for path, found in (replaced or {}).items():
            files[path] = self._identity(path, found)
        prose = {path for path in files if is_prose(path)}
        unread = prose - {path for path in prose if self._covers(check, path)}
        seen = sorted(entry for entry in files.items() if entry[1] and entry[0] not in unread)
        return hashlib.sha256(ascii(seen).encode()).hexdigest()[:24]

    def pass_key(self, check: Check) -> str:
        """Name the content and, for a check with `{files}`, the part of it that is checked."""
        files = check.scope(self.paths)
        return self.digest(check) + ("" if files is None else state.key(*files))

    def has_passed(self, check: Check, history: History) -> bool:
        return not {self.digest(check), self.pass_key(check)}.isdisjoint(history.passed)

    @cached_property
    def _files(self) -> dict[str, str]:
        snapshot, contents = self.journal.snapshot(), self.journal.tracker.recorder().contents
        versions: dict[str, Version] = {}
        for repository, head in snapshot.heads.items():
            versions.update(
                contents.committed_files(repository, head) or {repository: Version(head)}
            )
        for path, version in snapshot.files.items():
            if not snapshot.is_ignored(path):
                versions[path] = version
        return {path: self._identity(path, version) for path, version in versions.items()}

    def _identity(self, path: str, found: Version | bytes) -> str:
        """Return git's id for a file's content, so that it is the same once it is committed."""
        if isinstance(found, bytes):
            return hashlib.sha256(found).hexdigest()
        blob = found.blob
        if found.digest and (head := self.journal.snapshot().heads.get("")):
            blob = self.journal.tracker.recorder().contents.blob_ids(found, path, head)[0]
        return f"{blob or found} {found.is_executable}" if found.exists else ""

    def _covers(self, check: Check, path: str) -> bool:
        file = os.path.join(self.journal.top, path)
        return check.covers(os.path.relpath(file, check.project).replace(os.sep, "/"))


def by_project_path(journal: Journal, changes: list[Change]) -> dict[str, Change]:
    found = {}
    for change in changes:
        for path in [] if change.ignored else journal.in_project([change.path]):
            found[path] = change
    return found
