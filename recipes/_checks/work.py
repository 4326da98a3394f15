"""The agent's changes that the user has not yet committed or accepted, and the checks' results."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from functools import cached_property

from recipes._checks.check import TESTS, Check, awake, is_prose
from recipes._journal import Journal
from recipes._journal.change import Change
from recipes._journal.records import Version
from recipes._runtime import Event, state

MAX_REMEMBERED = 20


class History:
    """What one check has shown in one conversation. It holds none of the check's output."""

    # The `Work.mark` when the check last had no new failure, and each `Work.digest` that it passed.
    settled = ""
    passed: list[str] = []
    # When the last call ended whose changes it has judged without a new failure.
    settled_until = 0.0
    # Its last failure: the occasion and `Work.mark` then, and the `Work.digest`.
    failed_at = ""
    failed_on = ""
    # What it found without the agent's changes, by content. See `Baseline`.
    baselines: dict[str, tuple[list[str], str, str, Sequence[str]]] = {}
    # The findings that the agent was sent back for although they may be old.
    doubted: list[str] = []
    timeouts = 0

    def __init__(self, file: str) -> None:
        self._file = file
        stored = state.read(file)
        vars(self).update(stored if isinstance(stored, dict) else {})

    def add_pass(self, content: str) -> None:
        self.passed = [*self.passed[-MAX_REMEMBERED:], content]
        self.failed_at, self.failed_on, self.doubted = "", "", []

    def save(self) -> None:
        self.baselines = dict(list(self.baselines.items())[-MAX_REMEMBERED:])
        fields = {name: value for name, value in vars(self).items() if name != "_file"}
        state.write(self._file, fields)


class Work:
    """`changes` are by their paths from the project's top. `everywhere` has ignored files too."""

    def __init__(self, event: Event, recipe: str) -> None:
        self.event = event
        self.recipe = recipe
        self.journal = event.shared(Journal)
        self.everywhere = [change for change in self.journal.unaccepted() if not change.unfinished]
        self.changes = self.by_project_path(self.everywhere)
        self.paths = list(self.changes)
        self._digests: dict[Check, str] = {}
        began = self.journal.turn.began if self.journal.turn else 0
        # It exists once a check has failed in this turn, and holds true if that one runs tests.
        self.failure_file = state.path(event.session, f"{recipe}-failed-{began}")

    def again(self) -> Work:
        """Return the work as it is now, after a check has run or time has passed."""
        self.journal.look_again()
        return Work(self.event, self.recipe)

    def by_project_path(self, changes: list[Change]) -> dict[str, Change]:
        found = {}
        for change in changes:
            for path in [] if change.ignored else self.journal.in_project([change.path]):
                found[path] = change
        return found

    def history(self, check: Check) -> History:
        return History(state.path(self.event.session, f"{self.recipe}-check-{check.key}"))

    def note_failure(self, check: Check) -> None:
        state.write(self.failure_file, check.cost >= TESTS or bool(state.read(self.failure_file)))

    def due(self, checks: list[Check]) -> list[Check]:
        """Return the checks that cover a change which they have not judged yet."""
        half_done = []
        if any(task.kind == "agent" for task in self.event.background):
            unfinished = [change for change in self.journal.unaccepted() if change.unfinished]
            half_done = list(self.by_project_path(unfinished))
        found = []
        for check in awake(checks):
            waits = any(map(check.covers, half_done))
            if any(map(check.covers, self.paths)) and not waits and check.scope(self.paths) != []:
                found.append(check)
        return [check for check in found if self.history(check).settled != self.mark(check)]

    def mark(self, check: Check | None = None) -> str:
        """Return a text that differs after each of the agent's changes that `check` covers."""
        covered = [path for path in self.paths if check is None or check.covers(path)]
        return state.key(*(f"{path} {self.changes[path].calls[-1].ended}" for path in covered))

    def settle(self, check: Check, history: History) -> None:
        """Note that `check` has no new failure with these changes."""
        history.settled = self.mark(check)
        ends = [change.calls[-1].ended for change in self.everywhere]
        history.settled_until = max(ends, default=0.0)

    def digest(self, check: Check) -> str:
        """Return a hash of the files that `check` can see. Staging or committing keeps it."""
        if check not in self._digests:
            self._digests[check] = self.digest_with(check, {})
        return self._digests[check]

    def digest_with(self, check: Check, replaced: dict[str, Version | bytes]) -> str:
        """Return the digest as if the `replaced` paths, from the worktree's top, held that."""
        files = dict(self._files)
        for path, found in replaced.items():
            files[path] = self._identity(path, found)
        for path in list(filter(is_prose, files)):
            from_project = os.path.relpath(os.path.join(self.journal.top, path), check.project)
            if not check.covers(from_project.replace(os.sep, "/")):
                del files[path]
        existing = sorted(entry for entry in files.items() if entry[1])
        return hashlib.sha256(ascii(existing).encode()).hexdigest()[:24]

    def pass_key(self, check: Check) -> str:
        """Return the digest and, for a check with `{files}`, a hash of the files' names."""
        files = check.scope(self.paths)
        return self.digest(check) + ("" if files is None else state.key(*files))

    def has_passed(self, check: Check) -> bool:
        passed = self.history(check).passed
        return self.digest(check) in passed or self.pass_key(check) in passed

    @cached_property
    def _files(self) -> dict[str, str]:
        snapshot, contents = self.journal.snapshot(), self.journal.tracker.recorder().contents
        versions: dict[str, Version] = {}
        for repository, head in snapshot.heads.items():
            committed = contents.committed_files(repository, head)
            versions.update(committed or {repository: Version(head)})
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
