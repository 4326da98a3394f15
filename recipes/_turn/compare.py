"""Works out what a turn changed, from the listings at its two ends."""

from __future__ import annotations

import os

from recipes._runtime import Json, process, state
from recipes._turn import listing, marks, reflog
from recipes._turn.listing import Listing

_NAMES = ("--name-only", "-z", "--no-renames")


class Changes:
    """Paths from the top of the tree, with forward slashes.

    files: what the turn changed. ignored: the same for protected files that git ignores.
    dirty_before: what held uncommitted work when it began.
    began_on: the commit that it began on, if there was one.
    before, now: the listings at its two ends. submodules: the changes inside each.
    """

    def __init__(self, before: Json | None = None, now: Listing | None = None) -> None:
        self.before = before or {}
        self.now = now or {}
        self.began_on = ""
        self.files: set[str] = set()
        self.ignored: set[str] = set()
        self.dirty_before: set[str] = set()
        self.submodules: dict[str, Changes] = {}

    @property
    def created(self) -> set[str]:
        """The changed files that are known not to have been there when the turn began."""
        marked: dict[str, marks.Mark] = self.before.get("files", {})
        missing = {path for path, (status, _) in marked.items() if status == marks.MISSING}
        return self.files & (missing | ({*self.now.get("untracked", ())} - marked.keys()))

    def include(self, folder: str, inner: Changes) -> None:
        self.submodules[folder] = inner
        self.files.update(f"{folder}/{path}" for path in inner.files)
        self.dirty_before.update(f"{folder}/{path}" for path in inner.dirty_before)


def changes(top: str, before: Json | None, now: Listing, began: float) -> Changes:
    """`before` is a marked listing, or None for a tree that the turn entered on its way."""
    if before is None or (now["head"] is None and before["head"] is not None):
        before = _by_the_clock(top, now, began)
    found = Changes(before, now)
    found.began_on = before["head"] or ""
    marked = {**before["ignored"], **before["files"]}
    altered = {path for path in marked if not marks.holds(os.path.join(top, path), marked[path])}
    new = _written(top, before, now, began) - marked.keys()
    if before["partial"]:
        new = {path for path in new if marks.touched_since(os.path.join(top, path), began)}
    submodules = {path for path in new if os.path.exists(os.path.join(top, path, ".git"))}
    found.files = (new - submodules) | (altered & before["files"].keys())
    found.ignored = (altered - found.files) | {
        path
        for path in now.get("protected", ())
        if path not in marked and marks.touched_since(os.path.join(top, path), began)
    }
    found.dirty_before = set() if before["head"] is None else set(before["files"])
    for path in submodules | now["submodules"].keys() | before["submodules"].keys():
        folder = os.path.join(top, path)
        inner = now["submodules"].get(path) or listing.take(folder, folder)
        found.include(path, changes(folder, before["submodules"].get(path), inner, began))
    if found.files:
        found.files -= _still_aside(top).keys()
    return found


def set_aside(top: str, paths: list[str]) -> None:
    kept = {**_still_aside(top), **marks.of_files(top, paths)}
    state.write(marks.tree_record(top, "set-aside"), kept)


def _still_aside(top: str) -> dict[str, marks.Mark]:
    known = state.read(marks.tree_record(top, "set-aside")) or {}
    return {p: mark for p, mark in known.items() if marks.holds(os.path.join(top, p), mark)}


def _by_the_clock(top: str, now: Listing, began: float) -> Json:
    """Stands in for a listing that was never taken: the files that are older than the turn."""
    older = {
        kind: [p for p in now.get(kind, ()) if not marks.touched_since(os.path.join(top, p), began)]
        for kind in ("tracked", "untracked", "protected")
    }
    head = None if now["head"] is None else ""
    return listing.marked(top, {**now, **older, "head": head, "reflog": None, "submodules": {}})


def _written(top: str, before: Json, now: Listing, began: float) -> set[str]:
    """What differs from the commit that the turn began on, leaving out other people's work."""
    tracked, untracked = set(now["tracked"]), set(now["untracked"])
    if not now["head"] or (now["head"], now["reflog"]) == (before["head"], before["reflog"]):
        return tracked | untracked
    # Not `git diff`, which rewrites the index even when told to take no locks.
    differing = _names(top, "diff-index", *_NAMES, before["head"], "--") if before["head"] else None
    if not now["reflog"]:
        return untracked | (tracked if differing is None else differing)
    # Garbage collection shortens the log, and then only the times tell.
    count = 0 if before["reflog"] is None else max(now["reflog"] - before["reflog"], 0)
    commits = "".join(f"{one}\n" for one in reflog.new_commits(top, count, began))
    query = ("diff-tree", "--stdin", "--root", "-r", "-c", "--no-commit-id", *_NAMES)
    tracked |= (commits and _names(top, *query, stdin=commits)) or set()
    return untracked | (tracked if differing is None else tracked & differing)


def _names(top: str, *arguments: str, stdin: str = "") -> set[str] | None:
    listed = process.git(top, *arguments, stdin=stdin.encode())
    return None if listed is None else set(listed.split("\0")) - {""}
