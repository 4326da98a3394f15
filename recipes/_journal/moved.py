"""Finds the changed files that hold older text: moved to a new name, or taken from a stash."""

from __future__ import annotations

from recipes._journal.change import Change
from recipes._journal.recorder import Recorder
from recipes._runtime.git import history


def among(recorder: Recorder, changes: list[Change], all_changes: list[Change]) -> set[str]:
    """Return the paths of those `changes` that were put in place without being written."""
    written = [change for change in changes if change.now.digest]
    if not written:
        return set()
    top, contents = recorder.store.top, recorder.contents
    old_copies = {change.before.digest for change in all_changes} - {""}
    old_blobs = {change.before.blob for change in all_changes} - {""}
    tips = recorder.snapshot().tips
    stashed = set()
    for name in tips:
        if name.startswith(history.STASH):
            stashed |= history.stashed_files(top, tips[name])
    like = next(iter(old_blobs or tips.values()), "")
    # `git stash pop` may have merged the stash with newer text, so compare names, not contents.
    popped = set()
    for call in {call for change in written for call in change.calls}:
        for name, commit in call.dropped_tips.items():
            if name.startswith(history.STASH):
                popped |= {path for path, _ in history.stashed_files(top, commit)}
    found = set()
    for change in written:
        blobs = contents.blob_ids(change.now, change.path, like) if old_blobs or stashed else ()
        is_from_git = any(blob in old_blobs or (change.path, blob) in stashed for blob in blobs)
        is_from_git = is_from_git or (change.after.is_committed and change.calls[-1].rewound)
        if is_from_git or change.path in popped or change.now.digest in old_copies:
            found.add(change.path)
    return found
