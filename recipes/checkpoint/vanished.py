"""Finds the uncommitted work that was there before a call, and is nowhere after it."""

from __future__ import annotations

import fnmatch
import os
from functools import cached_property

from recipes import _paths
from recipes._journal.change import Ownership
from recipes._journal.recorder import Recorder
from recipes._journal.records import LEFT_OUT, Call, Checkpoint, Step, Version, unread
from recipes._paths.generated import is_build_output
from recipes._runtime.git import history
from recipes._runtime.text import has_conflict_markers
from recipes.checkpoint import dropped, survival

MAX_COMPARED = 200
# The SHA-256 of an empty file.
_EMPTY = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
# A program makes and removes these as it runs.
_TRANSIENT = ("-wal", "-shm", "-journal", ".lock", ".pid", ".swp", ".swo")
# If the user said yes to one of these rules of the guard, the loss needs no notice.
_DISCARDING_RULES = ("delete-", "overwrite", "git-discard", "git-clean", "git-history")


class Loss:
    """What vanished in one call, and who has been told.

    copied: each file that the checkpoint holds, with its digest. uncopied: the paths that it lacks.
    in_git: a sentence for each lost branch, stash or staged version, and how to restore it.
    """

    def __init__(
        self,
        top: str,
        checkpoint: int,
        copied: dict[str, str],
        uncopied: list[str],
        in_git: list[str],
        repository_is_gone: bool,
        agent_knows: bool = False,
        user_knows: bool = False,
    ) -> None:
        self.top = top
        self.checkpoint = checkpoint
        self.copied = copied
        self.uncopied = uncopied
        self.in_git = in_git
        self.repository_is_gone = repository_is_gone
        self.agent_knows = agent_knows
        self.user_knows = user_knows


def examine(recorder: Recorder, call: Call, command: str) -> Loss | None:
    """Return what a call destroyed, and tell the store to prune those copies last."""
    then = recorder.store.checkpoint(call.checkpoint)
    if then is None or (call.certain and call.asked_about.startswith(_DISCARDING_RULES)):
        return None
    steps = sorted(_Search(recorder, call, then).lost_steps(command), key=_importance)
    is_gone = not call.is_edit and dropped.repository_is_gone(recorder, then)
    in_git = [] if is_gone else dropped.sentences(recorder, call, then)
    if not (steps or is_gone or in_git):
        return None
    copied = {step.path: step.before.digest for step in steps if step.before.digest}
    uncopied = [step.path for step in steps if not step.before.digest]
    with recorder.store:
        pinned = recorder.store.about.vanished
        pinned[str(then.number)] = sorted({*pinned.get(str(then.number), ()), *copied})
    return Loss(call.top, then.number, copied, uncopied, in_git, is_gone)


class _Search:
    def __init__(self, recorder: Recorder, call: Call, then: Checkpoint) -> None:
        self._store = recorder.store
        self._contents = recorder.contents
        self._call = call
        self._then = then
        self._now = recorder.snapshot()

    def lost_steps(self, command: str) -> list[Step]:
        """Return the steps whose earlier version is in no file, commit or stash any more."""
        surviving = {_EMPTY, *(version.digest for version in self._now.files.values())}
        surviving.update(step.after.digest for step in self._call.steps)
        steps = [step for step in self._call.steps if _held_work(step)]
        lost = [step for step in steps if step.before.is_left_out and self._is_gone(step)]
        copied = [step for step in steps if step.before.digest]
        copied = self._not_in_git([step for step in copied if step.before.digest not in surviving])
        lost += [step for step in copied[:MAX_COMPARED] if not self._survives(step)]
        lost += [step for step in copied[MAX_COMPARED:] if not step.after.exists]
        return self._not_tidied_away(lost, command) if lost else []

    def _is_gone(self, step: Step) -> bool:
        """Whether a path that was never copied was deleted, and not just moved."""
        if step.after.exists:
            return False
        for path in self._now.files.keys() - self._then.files.keys():
            file = os.path.join(self._store.top, path.rstrip("/"))
            if not os.path.lexists(file):
                continue
            status = os.lstat(file)
            is_moved_folder = step.path.endswith("/") and status.st_mtime < self._call.began
            if is_moved_folder or unread(status) == step.before:
                return False
        return True

    def _not_in_git(self, steps: list[Step]) -> list[Step]:
        """Leave out the files that the call committed, stashed or left in the index."""
        now, then = self._now, self._then
        blobs = {Version(staged).blob for staged in now.only_staged.values()}
        paths = set()
        if (now.heads, now.tips) != (then.heads, then.tips) or len(now.heads) > 1:
            for repository in {then.repository_of(step.path) for step in steps} & now.heads.keys():
                folder = os.path.join(self._store.top, repository)
                commits = history.commits_since(folder, self._call.began)
                for path, blob in history.written_by(folder, commits):
                    if blob:
                        paths.add(repository + path)
                        blobs.add(blob)
        left = []
        for step in steps:
            ids = self._contents.blob_ids(step.before, step.path, min(blobs)) if blobs else ()
            if step.path not in paths and blobs.isdisjoint(ids):
                left.append(step)
        return left

    def _survives(self, step: Step) -> bool:
        """Return True if the file's uncommitted lines were only edited, or moved to other files."""
        before = self._contents.read(step.before, step.path)
        after = self._contents.read(step.after, step.path)
        is_overwritten = step.after.exists and step.after.digest != _EMPTY
        if is_overwritten and (step.ignored or step.after.is_left_out):
            # Programs rewrite their databases, caches and settings all the time.
            return True
        old_lines, present = survival.lines_of(before), survival.lines_of(after)
        is_text = survival.is_text(before)
        if is_text and is_overwritten and old_lines < present:
            return True
        repository = self._then.repository_of(step.path)
        commit, base = self._then.heads.get(repository), None
        if commit:
            database = self._contents.database(repository)
            base = database.read_file(commit, step.path.removeprefix(repository))
        if before is None or base in (before, before.replace(b"\r\n", b"\n")):
            return True
        work = old_lines - survival.lines_of(base)
        if not is_text or not work:
            # With no lines to compare, only a deletion or a return to the commit is a loss.
            return is_overwritten and after != base
        return survival.survives(work, present | self._gained_lines, self._gained_lines)

    @cached_property
    def _gained_lines(self) -> set[bytes]:
        """The lines that the call added to any file, other than by restoring a commit."""
        gained = set()
        written = [step for step in self._call.steps if step.after.exists]
        for step in written[:MAX_COMPARED]:
            after = self._contents.read(step.after, step.path)
            is_new = step.path in self._now.files or step.path in self._call.committed
            if is_new and survival.is_text(after):
                before = self._contents.read(step.before, step.path)
                gained |= survival.lines_of(after) - survival.lines_of(before)
        return gained

    def _not_tidied_away(self, steps: list[Step], command: str) -> list[Step]:
        """Leave out the agent's own files that it removed by name, or that a script made again."""
        call = self._call
        calls = self._store.calls_around(call.session)
        ownership = Ownership(self._store.top, call.session, calls, self._contents)
        left = []
        for step in steps:
            entries = ownership.history.get(step.path)
            if not entries or entries[-1][0].id != call.id:
                # Another conversation's call did it.
                continue
            is_own = self._is_own(ownership, entries)
            is_output = is_own and not any(earlier.is_edit for earlier, _ in entries)
            if is_output and has_conflict_markers(self._contents.read(step.before) or b""):
                # Git wrote this in the agent's own merge or rebase, which is now aborted.
                continue
            is_routine = is_output and (step.ignored or step.after.digest not in ("", _EMPTY))
            was_reverted = step.path not in self._now.files and step.after.exists
            is_deliberate = is_own and _is_named(step.path, command)
            if not is_deliberate and (was_reverted or not is_routine):
                left.append(step)
        return left

    def _is_own(self, ownership: Ownership, entries: list[tuple[Call, Step]]) -> bool:
        """Whether this conversation wrote all of a file's uncommitted work."""
        (first_call, first), step = entries[0], entries[-1][1]
        was_moved_here = any(other.before == first.after for other in first_call.steps)
        if first.after.exists and was_moved_here:
            return False
        if self._then.repository_of(step.path) in self._then.heads:
            return ownership.origin(step.path, step) is not None
        return not first.before.exists


def _importance(step: Step) -> tuple[bool, str]:
    """Sort ignored files last, because a notice names only the first few."""
    return step.ignored and not _paths.is_secret(step.path), step.path


def _held_work(step: Step) -> bool:
    is_known = step.before.exists and step.before != LEFT_OUT
    is_rebuilt = step.ignored and is_build_output(step.path)
    is_uncommitted = is_known and not step.before.is_committed
    return is_uncommitted and not is_rebuilt and not step.path.endswith(_TRANSIENT)


def _is_named(path: str, command: str) -> bool:
    """Whether a word of the command is the path's name, or that of a folder around it."""
    names = path.rstrip("/").split("/")
    words = [word.strip("'\";/").rpartition("/")[2] for word in command.split()]
    patterns = [word for word in words if word.strip("*.")]
    return any(fnmatch.fnmatchcase(name, pattern) for name in names for pattern in patterns)
