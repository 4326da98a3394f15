"""Keeps the stores within their limits of age and size."""

from __future__ import annotations

import os
import shutil
import time

from recipes._journal import links
from recipes._journal.records import Call, Checkpoint, Version, open_calls
from recipes._journal.store import About, Store, root
from recipes._runtime import state
from recipes._runtime.git import history

# How long after its last call a conversation counts as live.
LIVE_SECONDS = 24 * 3600
# Pruning to less than the limit leaves room for many checkpoints before the next time.
_HEADROOM = 0.8
# The share of the limit that the checkpoints' own records may take.
_RECORDS_SHARE = 0.2
# Stands for all the links to objects that git has deleted. They are kept or pruned together.
_ORPHANS = "orphans"
# When the store is full, copies are kept in this order.
_PRESENT, _VANISHED, _LAST_TURN, _OTHER = range(4)


def run(store: Store, max_bytes: float, oldest: float) -> None:
    """Drop what is too old, and then the copies that matter least. The store must be locked."""
    sizes = {name: os.path.getsize(store.path("objects", name)) for name in store.names("objects")}
    recorded = _prune_calls(store, oldest)
    last_turns = _last_turns(recorded)
    kept, needed = _prune_checkpoints(store, last_turns, sizes, max_bytes * _RECORDS_SHARE, oldest)
    total = sum(sizes.get(name, 0) for name in needed)
    for folder in ("checkpoints", "calls"):
        total += sum(os.path.getsize(store.path(folder, name)) for name in store.names(folder))
    orphans = links.orphans(store, {name for checkpoint in kept for name in checkpoint.heads})
    sizes[_ORPHANS] = sum(orphans.values())
    ranking = _Ranking(sizes)
    recent = [call for call in recorded if call.ended > oldest or call in last_turns]
    ranking.add_copies(store, kept, recent, last_turns)
    if orphans:
        ranking.add_orphans(store, kept, last_turns)
    for name in sorted(ranking.ranks.keys() - needed, key=ranking.ranks.__getitem__):
        tier = ranking.ranks[name][0]
        room = max_bytes * (_HEADROOM if tier == _OTHER else 1)
        if tier == _PRESENT or total + sizes.get(name, 0) <= room:
            needed.add(name)
            total += sizes.get(name, 0)
    for name in sizes.keys() - needed - {_ORPHANS}:
        state.remove(store.path("objects", name))
    if orphans and _ORPHANS not in needed:
        links.release(store, list(orphans))
    store.about.bytes, store.about.pruned = total, time.time()
    _remove_leftovers(store)


class _Ranking:
    """ranks: for each copy, its tier and then a cost. The lowest is kept first.

    The cost is the size of a path's versions from the newest back to this one. So a database that
    changes at every call loses its old versions long before a small source file does.
    """

    def __init__(self, sizes: dict[str, int]) -> None:
        self.ranks: dict[str, tuple[int, int]] = {}
        self._sizes = sizes
        self._spent: dict[str, int] = {}

    def add_copies(
        self, store: Store, kept: list[Checkpoint], recent: list[Call], last_turns: list[Call]
    ) -> None:
        present = kept[0].files if kept else {}
        for path, version in present.items():
            self._add(_PRESENT, path, version)
        for call in open_calls():
            for step in call.steps:
                self._add(_PRESENT, step.path, step.before)
        for checkpoint in kept:
            for path in store.about.vanished.get(str(checkpoint.number), ()):
                self._add(_VANISHED, path, checkpoint.files.get(path))
        for checkpoint in [found for found in kept if found.kind == "undo"][:1]:
            for path, version in checkpoint.files.items():
                self._add(_VANISHED, path, version)
        first_steps = {}
        for call in reversed(last_turns):
            first_steps.update({(call.session, step.path): step for step in call.steps})
        for step in first_steps.values():
            self._add(_LAST_TURN, step.path, step.before)
        dated = [(found.time, *entry) for found in kept for entry in found.files.items()]
        for call in recent:
            dated += [(call.began, step.path, step.before) for step in call.steps]
            dated += [(call.ended, step.path, step.after) for step in call.steps]
        for _, path, version in sorted(dated, reverse=True):
            self._add(_OTHER, path, version)

    def add_orphans(self, store: Store, kept: list[Checkpoint], last_turns: list[Call]) -> None:
        """The links are needed while a checkpoint has a commit that its repository has lost."""
        urgent = {call.checkpoint for call in last_turns} | set(map(int, store.about.vanished))
        for repository in {name for checkpoint in kept for name in checkpoint.heads}:
            commits = {found.number: _commits(found, repository) for found in kept}
            wanted = set().union(*commits.values())
            lost = wanted - history.existing(os.path.join(store.top, repository), sorted(wanted))
            for number in (number for number in commits if commits[number] & lost):
                rank = (_VANISHED if number in urgent else _OTHER, self._sizes[_ORPHANS])
                self.ranks[_ORPHANS] = min(rank, self.ranks.get(_ORPHANS, rank))

    def _add(self, tier: int, path: str, version: Version | None) -> None:
        if version and version.digest and version.digest not in self.ranks:
            self._spent[path] = self._spent.get(path, 0) + self._sizes.get(version.digest, 0)
            self.ranks[version.digest] = tier, self._spent[path]


def _commits(checkpoint: Checkpoint, repository: str) -> set[str]:
    tips = () if repository else checkpoint.tips.values()
    return {checkpoint.heads.get(repository, ""), *tips} - {""}


def _prune_calls(store: Store, oldest: float) -> list[Call]:
    too_old = min(oldest, time.time() - LIVE_SECONDS)
    for call in open_calls():
        if call.began < too_old:
            # Its conversation was killed.
            call.close()
    for file in (store.path("calls", name) for name in store.names("calls")):
        if os.path.getmtime(file) < too_old:
            state.remove(file)
    return store.calls()


def _last_turns(recorded: list[Call]) -> list[Call]:
    """Return the calls of each live conversation's last turn that changed something."""
    live = [call for call in recorded if call.steps and call.ended > time.time() - LIVE_SECONDS]
    last = {call.session: call.turn for call in live}
    return [call for call in recorded if last.get(call.session) == call.turn]


def _prune_checkpoints(
    store: Store, last_turns: list[Call], sizes: dict[str, int], room: float, oldest: float
) -> tuple[list[Checkpoint], set[str]]:
    """Return the checkpoints that stay, newest first, and the objects that they are made of."""
    numbers = store.numbers()
    first_calls = {call.session: call for call in reversed(last_turns)}
    in_use = {*numbers[:1], *(call.checkpoint for call in first_calls.values())}
    in_use.update(call.checkpoint for call in open_calls() if call.top == store.top)
    kept = []
    needed: set[str] = set()
    for number in numbers:
        file, checkpoint = store.path("checkpoints", str(number)), store.checkpoint(number)
        is_recent = checkpoint is not None and checkpoint.time > oldest
        is_wanted = is_recent and (room > 0 or str(number) in store.about.vanished)
        if checkpoint and (is_wanted or number in in_use):
            parts = {checkpoint.list_name, checkpoint.details_name} - needed
            room -= os.path.getsize(file) + sum(sizes.get(name, 0) for name in parts)
            needed |= parts
            kept.append(checkpoint)
        else:
            state.remove(file)
            store.about.vanished.pop(str(number), None)
    return kept, needed


def _remove_leftovers(store: Store) -> None:
    """Remove what a killed undo left, and the stores of deleted worktrees, which send no events."""
    for folder in (store.path("scratch", name) for name in store.names("scratch")):
        if os.path.getmtime(folder) < time.time() - LIVE_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
    for folder in (os.path.join(root(), name) for name in os.listdir(root())):
        expires = About(os.path.join(folder, "about")).expires
        if 0 < expires < time.time() and folder != store.folder:
            shutil.rmtree(folder, ignore_errors=True)
