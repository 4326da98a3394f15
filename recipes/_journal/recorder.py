"""Writes one worktree's journal: its checkpoints, and what each call changed."""

from __future__ import annotations

import io
import os
import time

from recipes._journal import links
from recipes._journal.capture import MEGABYTE, Capture
from recipes._journal.records import (
    LEFT_OUT,
    Call,
    Checkpoint,
    Snapshot,
    Step,
    Version,
    open_calls,
    touched_since,
)
from recipes._journal.store import find_store
from recipes._paths.generated import is_build_output
from recipes._runtime import Event, File, Options, state
from recipes._runtime.git.status import Statuses, ignored_among

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._journal.contents import Contents

DAY = 24 * 3600
# A snapshot from earlier in the event is taken again if a check has run for longer than this since.
_FRESH_SECONDS = 0.5


class Recorder:
    """`options` are the limits under `checkpoint`, which hold even where that recipe is off."""

    def __init__(self, event: Event, top: str, options: Options, *, keeps_all: bool) -> None:
        self.store = find_store(top)
        self.options = options
        self._event = event
        self._keeps_all = keeps_all
        self._snapshot: Snapshot | None = None
        self._snapshot_finished = 0.0
        self._contents: Contents | None = None

    @property
    def contents(self) -> Contents:
        from recipes._journal.contents import Contents

        self._contents = self._contents or Contents(self.store)
        return self._contents

    def capture(self, *, copies: bool = True) -> Capture:
        return Capture(self.store, self.options, copies=copies, keeps_all=self._keeps_all)

    def snapshot(self, *, fresh: bool = False) -> Snapshot:
        """Return the worktree as it is, with its files copied. An event's recipes share one."""
        is_stale = fresh and time.monotonic() > self._snapshot_finished + _FRESH_SECONDS
        if self._snapshot is None or is_stale:
            with self.store:
                self._snapshot = self.look(self.capture())
            self._snapshot_finished = time.monotonic()
        return self._snapshot

    def forget_snapshot(self) -> None:
        self._snapshot = None

    def look(self, capture: Capture) -> Snapshot:
        project = self.relative(os.path.join(self._event.project, "name")).removesuffix("name")
        protect = self._event.config.get("guard", {}).get("protect") or []
        return capture.snapshot(project, protect, self._event.shared(Statuses))

    def relative(self, file: str) -> str:
        """Return a file's path from the top, or an empty string if it lies outside."""
        real, top = os.path.realpath(file), os.path.join(self.store.top, "")
        return real[len(top) :].replace(os.sep, "/") if real.startswith(top) else ""

    def checkpoint(self, kind: str, prompt: str = "", command: str = "") -> int:
        """Store the snapshot, and return its number. If nothing differs, reuse the last number."""
        store = self.store
        with store:
            snapshot, last = self.snapshot(), store.last_checkpoint()
            target = Checkpoint(max(store.numbers(), default=0) + 1, 0, kind, prompt, command)
            if last and _comparable(last) == _comparable(snapshot):
                target.number = last.number
                if kind == "stop":
                    target = last
            store.save(snapshot, target, last)
            # Slow links must not hold up a prompt. They are made before the first command instead.
            if self._keeps_all and not (kind == "prompt" and links.would_be_slow(store)):
                links.keep(store, snapshot)
            # An undo is about to read copies that pruning might take.
            if kind != "undo":
                self._keep_within_limits()
        return target.number

    def begin(self, call: Call, paths: list[str]) -> None:
        """Note the state before a call. `paths` are the files of an edit tool."""
        call.top, call.began = self.store.top, time.time()
        with self.store:
            if call.is_edit:
                self._begin_edit(call, paths)
            else:
                self.snapshot(fresh=True)
                call.checkpoint = self.checkpoint("command", call.prompt, call.command)

    def _begin_edit(self, call: Call, paths: list[str]) -> None:
        """Take a checkpoint first if someone else may have saved the file since the last one.

        That includes a file that a command changed, since a save made meanwhile looks the same.
        """
        files = {path: os.path.join(self.store.top, path) for path in paths}
        capture, last = self.capture(), self.store.last_checkpoint()
        ignored = ignored_among(self.store.top, paths)
        versions = {path: capture.version(path, is_ignored=path in ignored) for path in paths}
        earlier = self.store.calls_of(call.session)
        own = _last_versions(earlier)
        edited = _last_versions([other for other in earlier if other.is_edit])
        unknown = [file for path, file in files.items() if versions[path] != edited.get(path)]
        if not last or last.time < call.turn or _any_touched(unknown, last.time):
            if self._snapshot and not versions.items() <= self._snapshot.files.items():
                self.forget_snapshot()
            last = self.store.checkpoint(self.checkpoint("command", call.prompt, call.command))
            # A checkpoint can prune the store, and with it the copies that no record names yet.
            capture = self.capture()
            versions = {path: capture.version(path, is_ignored=path in ignored) for path in paths}
        assert last
        call.checkpoint, call.steps = last.number, []
        for path, before in versions.items():
            is_own_since = before.exists and touched_since(files[path], last.time)
            had_work = last.has_work_in(path) or (is_own_since and before == own.get(path))
            call.steps.append(Step(path, before, before, had_work, path in ignored))

    def allow_for_saves(self, call: Call, edited: list[File]) -> None:
        """Keep what the user saved while an edit waited for permission out of its steps."""
        from recipes._journal import proposed

        files = {self.relative(file.path): file for file in edited}
        for step in call.steps:
            file = files.get(step.path)
            old = self.contents.read(step.before) if step.before.exists else b""
            if file is None or old is None:
                continue
            saved = proposed.saved_meanwhile(file, old)
            is_mixed = not file.before and proposed.has_other_changes(file, old)
            # Where calls overlap on a file, `Ownership` tells their parts from each other.
            if not (saved or is_mixed) or step.path in self._changed_by_others_during(call):
                continue
            step.mixed = is_mixed
            if saved:
                with self.store:
                    digest = self.store.put(io.BytesIO(saved))
                step.before = Version(f"{step.before.mode or '644'} {digest}")
                step.had_work = True

    def finish(self, begun: Call, *, certain: bool) -> Call:
        """Record what a call has changed so far, and return that record."""
        call = Call.from_json(begun.to_json())
        call.certain = certain
        with self.store:
            call.steps = self._edit_steps(call) if call.is_edit else self._command_steps(call)
            call.ended, call.new_lines = time.time(), {}
            # If the call was recorded as interrupted, replace that record even with no steps.
            if call.steps or call.has_changed_git or begun.ended:
                self.store.add_call(call)
                begun.ended = call.ended
        return call

    def finish_unannounced_edit(self, call: Call, texts: dict[str, str | None]) -> Call:
        """Record an edit whose start was not seen. `texts` are its files' earlier contents."""
        call.top, call.began, call.steps = self.store.top, time.time(), []
        with self.store:
            capture = self.capture()
            own = _last_versions(self.store.calls_of(call.session))
            all_ignored = ignored_among(self.store.top, list(texts))
            for path, text in texts.items():
                ignored = path in all_ignored
                now, before = capture.version(path, is_ignored=ignored), LEFT_OUT
                if now.digest and text is not None:
                    digest = self.store.put(io.BytesIO(text.encode("utf-8", "replace")))
                    before = Version(f"{now.mode} {digest}")
                # A second installation may just have recorded the same call.
                if now != own.get(path):
                    call.steps.append(Step(path, before, before, before.exists, ignored))
            return self.finish(call, certain=True)

    def recover(self, *, lost_a_call: bool) -> None:
        """After a failed write, delete the half-written checkpoint, and leave a mark for `undo`."""
        try:
            if lost_a_call:
                # An empty file takes no room on a full disk.
                os.close(state.open_private(self.store.path("unrecorded"), 0))
                os.utime(self.store.path("unrecorded"))
            with self.store:
                self._prune()
        except OSError:
            return

    def _edit_steps(self, call: Call) -> list[Step]:
        capture = self.capture()
        for step in call.steps:
            step.after = capture.version(step.path, is_ignored=step.ignored)
            if self._snapshot and step.after != step.before:
                self._snapshot.files[step.path] = step.after
        refused = [] if call.certain else self._refused_paths(call)
        steps = [step for step in call.steps if step.after != step.before]
        return [step for step in steps if step.path not in refused]

    def _changed_by_others_during(self, call: Call) -> set[str]:
        recent = [other for other in self.store.calls(call.began) if other.ended >= call.began]
        paths: set[str] = set()
        for other in recent + open_calls():
            if other.id != call.id and other.top == call.top:
                paths |= {step.path for step in other.steps} - set(self._refused_paths(other))
        return paths

    def _refused_paths(self, call: Call) -> list[str]:
        from recipes._journal.proposed import was_refused

        files = [file for file, hashes in call.new_lines.items() if was_refused(file, hashes)]
        return [self.relative(file) for file in files]

    def _command_steps(self, call: Call) -> list[Step]:
        then, now = self.store.checkpoint(call.checkpoint), self.snapshot(fresh=True)
        if then is None:
            raise OSError(f"checkpoint {call.checkpoint} is missing or damaged")
        if _comparable(then) == _comparable(now) and then.files == now.files:
            return []
        from recipes._journal.compare import Comparison

        # A later call may have reused this checkpoint, and so moved its time forward.
        then.time = min(then.time, call.began)
        comparison = Comparison(self.store.top, now, self.capture(), self.contents)
        return comparison.made_by(call, then, self._event.command)

    def _keep_within_limits(self) -> None:
        about, keep_for = self.store.about, self.options["keep_days"] * DAY
        about.options = self.options
        if os.path.isdir(self.store.top):
            about.inode = os.stat(self.store.top).st_ino
        # To the hour, so that most events need not write it.
        about.expires = (time.time() // 3600 + 1) * 3600 + max(keep_for, DAY)
        is_full = about.bytes > self.options["max_total_mb"] * MEGABYTE
        if is_full or about.pruned < time.time() - min(keep_for, DAY):
            self._prune()

    def _prune(self) -> None:
        from recipes._journal import prune

        oldest = time.time() - self.options["keep_days"] * DAY
        prune.run(self.store, self.options["max_total_mb"] * MEGABYTE, oldest)


def _comparable(snapshot: Snapshot) -> object:
    """Return what makes a snapshot worth a new checkpoint. New logs and build output do not."""
    files = {}
    for path, found in snapshot.files.items():
        if not (found.is_left_out and is_build_output(path)):
            files[path] = found
    return snapshot.heads, snapshot.tips, snapshot.only_staged, files


def _last_versions(calls: list[Call]) -> dict[str, Version]:
    """Return each path as the calls last left it."""
    return {step.path: step.after for call in calls for step in call.steps}


def _any_touched(files: list[str], moment: float) -> bool:
    return any(os.path.lexists(file) and touched_since(file, moment) for file in files)
