"""Reads a conversation's changes out of the recorded calls: one net change for each path."""

from __future__ import annotations

import os

from recipes._journal.capture import Capture
from recipes._journal.contents import Contents
from recipes._journal.records import MERGE, Call, Step, Version

# One path's steps in order, each with its call.
Entries = list[tuple[Call, Step]]


class Change:
    """What a conversation's calls did to one file, taken together.

    path: from the top of the worktree, with forward slashes. file: the absolute path.
    before, after: its version before the first of those calls, and after the last.
    now: its version in the worktree.
    parts: each stretch of the agent's work that nobody else interrupted, as (before, after).
    part_ends: the time at which each part ended.
    certain: False if a call's end never came, or another's work cannot be told from it.
    shared: someone else has changed the file too, and that is not committed.
    moved: it holds text that the agent did not write, but renamed or took from git.
    unfinished: a background command or agent that changed it still runs.
    ignored: git ignores the file, or it is in another repository that is no submodule.
    calls: the calls that changed it.
    """

    def __init__(self, top: str, path: str, now: Version) -> None:
        self.path = path
        self.file = os.path.normpath(os.path.join(top, path))
        self.now = now
        self.parts: list[tuple[Version, Version]] = []
        self.part_ends: list[float] = []
        self.calls: list[Call] = []
        self.certain = True
        self.shared = False
        self.moved = False
        self.unfinished = False
        self.ignored = False

    @property
    def before(self) -> Version:
        return self.parts[0][0]

    @property
    def after(self) -> Version:
        return self.parts[-1][1]

    @property
    def since(self) -> float:
        """When the first of its calls began."""
        return self.calls[0].began

    @property
    def by_edit_tool(self) -> bool:
        """Whether an edit tool, or a rewrite of hookgen's, made the last step."""
        return self.calls[-1].is_edit

    @property
    def may_rewrite(self) -> bool:
        """Whether a formatter or a fix may change the file at a stop."""
        is_own = self.certain and not (self.shared or self.moved or self.unfinished or self.ignored)
        return is_own and bool(self.now.digest)


class Ownership:
    """Which steps are one conversation's. `calls` are those of all conversations.

    Calls can overlap, and each then sees the other's work. It goes to the call that is known best:
    an edit tool, then a command whose end came, then any other. Between equals in two
    conversations it stays with both, as uncertain. So is the work of a command that ended after
    `busy_since`, when another conversation began one that is not recorded yet.
    """

    def __init__(
        self,
        top: str,
        session: str,
        calls: list[Call],
        contents: Contents,
        busy_since: float = float("inf"),
    ) -> None:
        self._busy_since = busy_since
        self._top = top
        self._contents = contents
        timed: dict[str, list[tuple[float, Call, Step]]] = {}
        for call, others in _overlaps(calls).items():
            if call.session != session:
                continue
            rivals: dict[str, Entries] = {}
            for other in sorted(others, key=lambda other: other.ended):
                for step in other.steps:
                    rivals.setdefault(step.path, []).append((other, step))
            for step in call.steps:
                for half in self._split_at_stash(step):
                    for moment, part in self._parts(call, half, rivals.get(step.path, [])):
                        timed.setdefault(step.path, []).append((moment, call, part))
        self.history: dict[str, Entries] = {}
        for path, entries in timed.items():
            entries.sort(key=lambda entry: entry[0])
            self._fill_history(path, [(call, step) for _, call, step in entries])

    def _split_at_stash(self, step: Step) -> list[Step]:
        """Tell what a call wrote from what it then put into a stash."""
        if not step.stash or self.follows(step.path, step.before, Version(step.stashed)):
            return [step]
        written = step.part(step.before, step.stashed, step.had_work)
        stashing = step.part(step.stashed, step.after, True)
        written.stash = stashing.applied = ""
        return [written, stashing]

    def _fill_history(self, path: str, entries: Entries) -> None:
        """Leave out what git applied, and each pair of steps that puts work aside and back."""
        kept: Entries = []
        self.history[path] = kept
        merged: Step | None = None
        for call, step in entries:
            last = kept[-1][1] if kept else None
            if step.applied == MERGE:
                merged = step
            elif step.applied:
                kept[:] = [entry for entry in kept if entry[1].stash != step.applied]
            elif merged and self._reverses(path, step, merged):
                # As `git merge --abort` does.
                merged = None
            elif last and self._brings_back(path, step, last):
                kept.pop()
            else:
                kept.append((call, step))

    def _brings_back(self, path: str, step: Step, last: Step) -> bool:
        """Whether `step` restores someone else's work that `last` took away, as with a patch."""
        is_restored = not step.had_work and self._reverses(path, step, last)
        return is_restored and self.origin(path, last) is None

    def _reverses(self, path: str, step: Step, earlier: Step) -> bool:
        starts_there = self.follows(path, earlier.after, step.before)
        return starts_there and self.follows(path, step.after, earlier.before)

    def changes_of(self, calls: list[Call], capture: Capture) -> list[Change]:
        """Return the net changes of some of the conversation's calls."""
        wanted = {call.id for call in calls}
        history = {}
        for path, entries in self.history.items():
            history[path] = [(call, step) for call, step in entries if call.id in wanted]
        return self.combined(history, capture)

    def combined(self, history: dict[str, Entries], capture: Capture) -> list[Change]:
        """Return one change for each path of `history` whose steps made a difference."""
        changes = []
        for path, entries in sorted(history.items()):
            if entries:
                now = capture.version(path, is_watched_only=entries[-1][1].after.is_left_out)
                change = self._net(path, entries, now)
                if not all(self._contents.same(path, *part) for part in change.parts):
                    changes.append(change)
        return changes

    def _net(self, path: str, entries: Entries, now: Version) -> Change:
        """Combine some of the entries in `history[path]`."""
        change = Change(self._top, path, now)
        for call, step in entries:
            if change.parts and self.follows(path, change.after, step.before):
                change.parts[-1] = change.parts[-1][0], step.after
                change.part_ends[-1] = call.ended
            else:
                change.parts.append((step.before, step.after))
                change.part_ends.append(call.ended)
            change.calls.append(call)
            change.certain = change.certain and call.certain and not step.mixed
            change.ignored = step.ignored
        was_touched = len(change.parts) > 1 or not self.follows(path, change.after, now)
        origin = self.origin(path, entries[0][1])
        change.shared = was_touched or origin is None
        change.moved = any(step.moved for _, step in entries) or bool(origin and origin.moved)
        return change

    def origin(self, path: str, step: Step) -> Step | None:
        """Return the step that began the uncommitted work which `step` found, or `step` itself.

        Returns None if some of that work is someone else's.
        """
        steps = [known for _, known in self.history[path]]
        index = steps.index(step)
        while steps[index].had_work:
            if index == 0 or not self.follows(path, steps[index - 1].after, steps[index].before):
                return None
            index -= 1
        return steps[index]

    def follows(self, path: str, earlier: Version, later: Version) -> bool:
        return self._contents.same(path, earlier, later, any_eol=True)

    def _parts(self, call: Call, step: Step, rivals: Entries) -> list[tuple[float, Step]]:
        """Take the steps of overlapping calls out of a step. Returns each part with its time."""
        parts, start, had_work = [], step.before, step.had_work
        mixed = step.mixed or (call.ended > self._busy_since and not call.is_edit)
        for other_call, other in rivals:
            if other_call.session != call.session and _rank(other_call) == _rank(call):
                mixed = True
            elif (_rank(other_call), call.ended) > (_rank(call), other_call.ended):
                if self.follows(step.path, start, step.after):
                    break
                if self.follows(step.path, other.after, start):
                    continue
                if self.follows(step.path, other.before, step.after):
                    break
                if not self.follows(step.path, start, other.before):
                    parts.append((other_call.began, step.part(start, other.before, had_work)))
                start, had_work = other.after, True
        if start is step.before or not self.follows(step.path, start, step.after):
            parts.append((call.ended, step.part(start, step.after, had_work)))
        for _, part in parts:
            part.mixed = mixed
        return parts


def _overlaps(calls: list[Call]) -> dict[Call, list[Call]]:
    """Return, for each call, the others that were under way at the same time."""
    found: dict[Call, list[Call]] = {}
    running: list[Call] = []
    for call in sorted(calls, key=lambda call: call.began):
        running = [other for other in running if other.ended > call.began]
        found[call] = list(running)
        for other in running:
            found[other].append(call)
        running.append(call)
    return found


def _rank(call: Call) -> tuple[bool, bool]:
    return call.certain, call.is_edit


def without(change: Change, contents: Contents, may_keep: float = 0) -> Version | bytes | None:
    """Take the agent's part out of a file, and keep everyone else's.

    Returns the version that is left, or the text of a three-way merge, or None on a conflict.
    A conflicting part stays in if it ended by the time `may_keep`, and so do those before it.
    """
    left: Version | bytes = change.now
    for (before, after), ended in zip(reversed(change.parts), reversed(change.part_ends)):
        merged = contents.merge(change.path, left, after, before)
        if merged is None:
            return left if ended <= may_keep else None
        left = merged
    return left
