"""Finds the changed files that hold older text: moved to a new name, or taken from a stash."""

from __future__ import annotations

import os

from recipes._runtime import process
from recipes._turn import marks, reflog
from recipes._turn.compare import Changes

_RAW = ("--raw", "-z", "--no-renames")


def among(top: str, changes: Changes, paths: set[str]) -> set[str]:
    """Those of the paths from `top` that the turn put in place without writing their text."""
    found: set[str] = set()
    for folder, inner in changes.submodules.items():
        inside = {path for path in inner.files if f"{folder}/{path}" in paths}
        found |= {f"{folder}/{path}" for path in among(os.path.join(top, folder), inner, inside)}
    files = [p for p in paths if 0 < marks.status(os.path.join(top, p))[1] <= marks.MAX_FILE_BYTES]
    if not files:
        return found
    return found | _from_uncommitted(top, changes, files) | _from_git(top, changes, files)


def _from_uncommitted(top: str, changes: Changes, files: list[str]) -> set[str]:
    left = [mark for path, mark in changes.before["files"].items() if path in changes.files]
    traits = {trait for mark in left for trait in marks.kept_by_a_move(mark)}
    now = marks.of_files(top, files) if traits else {}
    return {path for path, mark in now.items() if traits & marks.kept_by_a_move(mark)}


def _from_git(top: str, changes: Changes, files: list[str]) -> set[str]:
    commit = changes.began_on or changes.now["head"]
    if not commit:
        return set()
    differences = _differences(process.git(top, "diff-index", *_RAW, commit, "--"))
    left = {old for path, old, _ in differences if path in changes.files}
    stashes = changes.before.get("stashes", [])
    stashed = _stashed(top, stashes)
    # A pop may have merged the stash with newer text, so there the name alone tells.
    popped = {path for path, _ in _stashed(top, list({*stashes} - {*reflog.stashes(top)}))}
    return popped.intersection(files) | {
        path
        for path in files
        for blob in marks.blob_ids(os.path.join(top, path), commit)
        if blob in left or (path, blob) in stashed
    }


def _stashed(top: str, stashes: list[str]) -> set[tuple[str, str]]:
    """Each stashed path with its blob. A stash's third parent holds the untracked files."""
    if not stashes:
        return set()
    listed = process.git(top, "rev-list", "--no-walk", "--parents", "--ignore-missing", *stashes)
    families = [line.split() for line in (listed or "").splitlines()]
    pairs = "".join(
        f"{' '.join(part)}\n" for ids in families for part in (ids[:2], ids[3:]) if part
    )
    listing = ("diff-tree", "--stdin", "--root", "-r", "--no-commit-id", *_RAW)
    differences = _differences(process.git(top, *listing, stdin=pairs.encode()))
    return {(path, new) for path, _, new in differences}


def _differences(listed: str | None) -> list[tuple[str, str, str]]:
    """Each path in a raw diff, with its old blob and its new one."""
    words = (listed or "").split("\0")
    entries = ((path, change.split()) for change, path in zip(words[::2], words[1::2]))
    return [(path, fields[2], fields[3]) for path, fields in entries]
