"""Works out what differs between an earlier snapshot and the worktree as it is now."""

from __future__ import annotations

import os

from recipes._journal.capture import Capture
from recipes._journal.contents import Contents
from recipes._journal.records import DELETED, LEFT_OUT, Call, Snapshot, Step, Version, touched_since
from recipes._journal.survey import PERMISSIONS
from recipes._runtime.git import history


class Comparison:
    """`now` was just taken by `capture`, which reads any file that `now` does not list."""

    def __init__(self, top: str, now: Snapshot, capture: Capture, contents: Contents) -> None:
        self._top = top
        self._now = now
        self._capture = capture
        self._contents = contents
        self._on_disk: dict[str, Version] = {}

    def since(self, then: Snapshot) -> list[Step]:
        """Return every difference, whoever made it."""
        old, new = self._moved_commits(then)
        paths = {path for path, _ in then.files.items() ^ self._now.files.items()}
        paths |= {path for path, _ in old.items() ^ new.items()}
        steps = (self._step(then, path, old, new.get(path)) for path in sorted(paths))
        return [step for step in steps if step]

    def made_by(self, call: Call, then: Snapshot) -> list[Step]:
        """Return the differences, less what a pull, a merge or a switch of branch brought.

        It also notes in `call` what happened to commits, branches, stashes and the index.
        """
        now = self._now
        call.head_before, call.head_after = then.heads.get("", ""), now.heads.get("", "")
        if "" in now.heads:
            call.dropped_tips = dict(then.tips.items() - now.tips.items())
        call.unstaged = dict(then.only_staged.items() - now.only_staged.items())
        old, new = self._moved_commits(then)
        in_commits = {path for path, _ in old.items() ^ new.items()}
        brought = self._brought(call, then, in_commits)
        call.committed = sorted(path for path in in_commits - brought if now.heads)
        call.brought_commits = bool(brought)
        steps = []
        for step in self.since(then):
            if self._was_saved_while_waiting(call, step):
                continue
            if step.path in brought and step.path not in then.files:
                step.before = new.get(step.path, DELETED)
                if step.path not in now.files:
                    continue
            elif step.path in brought:
                step.mixed = step.path in now.files
            steps.append(step)
        return steps

    def _was_saved_while_waiting(self, call: Call, step: Step) -> bool:
        file = os.path.join(self._top, step.path)
        if call.waited_until <= call.began or not step.after.exists:
            return False
        return touched_since(file, call.began) and not touched_since(file, call.waited_until)

    def _brought(self, call: Call, then: Snapshot, in_commits: set[str]) -> set[str]:
        brought = set()
        for repository, commit in self._now.heads.items():
            start = then.heads.get(repository, "")
            folder = os.path.join(self._top, repository)
            if commit == start:
                continue
            own = history.own_commits(folder, start, call.turn)
            if own is None:
                call.rewound = history.merge_base(folder, commit, start) == commit
                continue
            written = {repository + path for path, _ in history.written_by(folder, own)}
            for path in in_commits - written:
                # Files of a nested repository that was deleted did not come from a pull.
                was_removed = then.repository_of(path) not in {"", *self._now.heads}
                if self._now.repository_of(path) == repository and not was_removed:
                    brought.add(path)
        return brought

    def _moved_commits(self, then: Snapshot) -> tuple[dict[str, Version], dict[str, Version]]:
        """List the old and the new files of each repository whose HEAD has moved."""
        old: dict[str, Version] = {}
        new: dict[str, Version] = {}
        for repository in {name for name, _ in then.heads.items() ^ self._now.heads.items()}:
            for files, snapshot in ((old, then), (new, self._now)):
                commit = snapshot.heads.get(repository, "")
                files.update(self._contents.committed_files(repository, commit) or {})
        return old, new

    def _step(
        self, then: Snapshot, path: str, old: dict[str, Version], in_head: Version | None
    ) -> Step | None:
        now, file = self._now, os.path.join(self._top, path)
        ignored = now.is_ignored(path) or (then.is_ignored(path) and not os.path.lexists(file))
        if not path or path.endswith("/"):
            is_gone = path in then.files and not os.path.isdir(file)
            return Step(path, then.files[path], DELETED, True, ignored) if is_gone else None
        before = then.files.get(path) or old.get(path) or self._unchanged_commit(then, path)
        after = now.files.get(path) or (path not in then.files and in_head) or self._read(path)
        if before == after or (path == PERMISSIONS and after.exists):
            return None
        if before.is_left_out != after.is_left_out or before == LEFT_OUT:
            # The file may be unchanged, and only have crossed a limit on what is copied.
            if before.exists and after.exists and not touched_since(file, then.time):
                return None
        elif self._contents.same(path, before, after):
            return None
        return Step(path, before, after, then.has_work_in(path), ignored)

    def _unchanged_commit(self, then: Snapshot, path: str) -> Version:
        """Return the earlier version of a path that neither `then` nor a moved commit lists."""
        repository = then.repository_of(path)
        commit = then.heads.get(repository, "")
        if commit == self._now.heads.get(repository):
            in_head = self._now.committed.get(path, DELETED)
            if in_head.exists:
                return in_head
        elif self._contents.committed_files(repository, commit) is None:
            return LEFT_OUT
        if path in self._now.hidden:
            # The file was marked skip-worktree or assume-unchanged since `then`.
            files = self._contents.committed_files(repository, commit) or {}
            return files.get(path, DELETED)
        return then.unlisted(path)

    def _read(self, path: str) -> Version:
        if path not in self._on_disk:
            self._on_disk[path] = self._capture.version(path, is_ignored=self._now.is_ignored(path))
        return self._on_disk[path]
