"""Works out what differs between an earlier snapshot and the worktree as it is now."""

from __future__ import annotations

import os
import re

from recipes._journal.capture import Capture
from recipes._journal.contents import Contents
from recipes._journal.records import (
    DELETED,
    LEFT_OUT,
    MERGE,
    Call,
    Snapshot,
    Step,
    Version,
    touched_since,
)
from recipes._journal.survey import PERMISSIONS
from recipes._runtime.git import history

_APPLIES_A_STASH = r"\bstash +(?:apply|pop)\b"


class Comparison:
    """`now` was just taken by `capture`, which reads any file that `now` does not list."""

    def __init__(self, top: str, now: Snapshot, capture: Capture, contents: Contents) -> None:
        self._top = top
        self._now = now
        self._capture = capture
        self._contents = contents
        self._on_disk: dict[str, Version] = {}
        self._copied: set[str] = set()

    def since(self, then: Snapshot) -> list[Step]:
        """Return every difference, whoever made it."""
        old, new = self._moved_commits(then)
        paths = {path for path, _ in then.files.items() ^ self._now.files.items()}
        paths |= {path for path, _ in old.items() ^ new.items()}
        steps = (self._step(then, path, old, new.get(path)) for path in sorted(paths))
        return [step for step in steps if step]

    def made_by(self, call: Call, then: Snapshot, command: str) -> list[Step]:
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
        may_have_renamed = self._any_missing(brought.intersection(then.files))
        steps = []
        for step in self.since(then):
            if self._was_saved_while_waiting(call, step):
                continue
            if step.path in brought and step.path not in then.files:
                step.before, step.mixed = new.get(step.path, DELETED), may_have_renamed
                if step.path not in now.files:
                    continue
            elif step.path in brought:
                step.mixed = step.path in now.files
                self._explain(step, MERGE, old, new)
            steps.append(step)
        self._mark_moves(steps)
        for stash in _stashes(now) - _stashes(then):
            self._note_stashed(stash, steps)
        if steps and call.head_after:
            self._explain_by_merge(call, steps)
        # `git stash apply`, and a `pop` that meets a conflict, leave the stash in place.
        stashes = _stashes(then) - _stashes(now)
        if not stashes and re.search(_APPLIES_A_STASH, command):
            stashes = _stashes(then)
        for stash in sorted(stashes):
            self._explain_by_stash(stash, steps)
        return steps

    def _explain(
        self, step: Step, source: str, base: dict[str, Version], theirs: dict[str, Version]
    ) -> None:
        """Note `source` in the step if its change from `base` to `theirs` makes the whole step."""
        sides = base.get(step.path, DELETED), theirs.get(step.path, DELETED)
        result = Version(step.stashed or step.after)
        if self._contents.merges_to(step.path, step.before, *sides, result=result):
            step.applied = source

    def _explain_by_merge(self, call: Call, steps: list[Step]) -> None:
        """A merge that stops before its commit, as at a conflict, moves no HEAD."""
        commit = history.being_merged(self._top, call.began)
        if not commit:
            return
        base = self._files_of(history.merge_base(self._top, call.head_after, commit))
        theirs = self._files_of(commit)
        # The agent may be merging what it has just committed in another worktree.
        recent = history.written_by(self._top, history.commits_since(self._top, call.turn))
        may_be_own = {path for path, _ in recent}
        for step in steps:
            if base.get(step.path) != theirs.get(step.path):
                step.mixed = step.moved = True
                if step.path not in may_be_own:
                    self._explain(step, MERGE, base, theirs)

    def _explain_by_stash(self, stash: str, steps: list[Step]) -> None:
        base, stashed = self._sides_of(stash) if steps else ({}, {})
        modified = {path for path in base.keys() & stashed.keys() if base[path] != stashed[path]}
        may_have_renamed = self._any_missing(modified)
        for step in steps:
            if base.get(step.path) != stashed.get(step.path):
                step.mixed = step.moved = True
                self._explain(step, stash, base, stashed)
            elif may_have_renamed and step.path not in base:
                step.mixed = True

    def _any_missing(self, paths: set[str]) -> bool:
        """Git carries the uncommitted lines of a file that a merge renamed over to its new name."""
        return not all(os.path.lexists(os.path.join(self._top, path)) for path in paths)

    def _note_stashed(self, stash: str, steps: list[Step]) -> None:
        """Note what a new stash took away. A file that the call also wrote may get a new step."""
        base, stashed = self._sides_of(stash)
        by_path = {step.path: step for step in steps}
        for path in sorted({path for path, _ in base.items() ^ stashed.items()}):
            now, held = self._now.files.get(path) or self._read(path), stashed.get(path, DELETED)
            if not self._contents.same(path, now, held, any_eol=True):
                if path not in by_path:
                    by_path[path] = Step(path, now, now, path in self._now.files, ignored=False)
                    steps.append(by_path[path])
                by_path[path].stash, by_path[path].stashed = stash, held

    def _sides_of(self, stash: str) -> tuple[dict[str, Version], dict[str, Version]]:
        """Return the files of the commit that a stash was made on, and those in the stash."""
        parents = history.parents(self._top, stash)
        return self._files_of(*parents[:1]), self._files_of(stash, *parents[2:])

    def _files_of(self, *commits: str) -> dict[str, Version]:
        files: dict[str, Version] = {}
        for commit in commits:
            files.update(self._contents.committed_files("", commit) or {})
        return files

    def _mark_moves(self, steps: list[Step]) -> None:
        """Mark each step whose new text is another step's old one, or that of another commit."""
        for step in steps:
            step.moved = step.path in self._copied and step.after.is_committed
        steps = [step for step in steps if not step.ignored]
        if all(step.before.exists and step.after.exists for step in steps):
            return
        targets = [step for step in steps if step.after.exists]
        old = {self._blob(step.path, step.before) for step in steps if targets} - {""}
        for step in targets if old else ():
            step.moved = step.moved or self._blob(step.path, step.after) in old

    def _blob(self, path: str, version: Version) -> str:
        """Return git's id for a version with LF line ends, or "" if there is no such text."""
        like = self._now.heads.get("", "")
        return version.blob or self._contents.blob_ids(version, path, like)[1]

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
            own = history.own_paths(folder, start, commit, call.turn)
            if own is None:
                continue
            self._copied.update(repository + path for path in own.copied)
            for path in in_commits - {repository + path for path in own.changed}:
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


def _stashes(snapshot: Snapshot) -> set[str]:
    return {commit for name, commit in snapshot.tips.items() if name.startswith(history.STASH)}
