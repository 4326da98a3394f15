"""Finds work that was uncommitted when a turn began, and is nowhere at its end."""

from __future__ import annotations

import os
import shlex

from recipes._runtime import Event, Json, process, state, verbs
from recipes._runtime.text import listed
from recipes._turn import marks, reflog
from recipes.checkpoint.capture import entry_of
from recipes.checkpoint.store import LEFT_OUT, Store, digest_of, repository_of

MAX_COMPARED = 200
MAX_IN_COMMAND = 20
# The SHA-256 of an empty file.
_EMPTY = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
# A program makes and removes these as it runs.
_TRANSIENT = ("-wal", "-shm", "-journal", ".lock", ".pid", ".swp", ".swo")


def notice(event: Event, store: Store, turn: Json, now: Json) -> str:
    """What to tell the user at a stop. A later stop of the same turn does not repeat it."""
    start = store.read(turn["start"])
    if start is None:
        return ""
    paths = find(store, start, now, turn["began"])
    if not paths or not state.first_time(event.session, f"vanished {turn['began']} {paths}"):
        return ""
    words = ["undo", "--to", str(turn["start"])]
    # Only the project's own folder is named by a relative path, which is right only from its top.
    is_at_top = os.path.realpath(os.path.join(event.folder, "..", "..")) == store.top
    if not is_at_top:
        words += ["--project", store.top]
    fits = len(paths) <= MAX_IN_COMMAND and all(path.isprintable() for path in paths)
    # Where a whole repository went, its committed files have to come back too.
    by_name = fits and start["heads"].keys() <= now["heads"].keys()
    if by_name:
        words += [f"./{path}" if path.startswith("-") else path for path in paths]
    return (
        f"hookgen: uncommitted work vanished during this turn: {listed(paths)}. "
        f"{'To bring it back' if by_name else 'To undo the whole turn'}, run:\n"
        f"  {verbs.command(event.folder, event.project if is_at_top else '')} {shlex.join(words)}"
    )


def find(store: Store, start: Json, now: Json, began: float) -> list[str]:
    """The paths whose work was not committed, stashed, moved or edited further."""
    before = {path: digest_of(entry) for path, entry in start["files"].items()}
    new = {
        path: digest
        for path, entry in now["files"].items()
        if (digest := digest_of(entry)) not in ("", _EMPTY, before.get(path))
    }
    kept = {"", _EMPTY, *new.values()}
    gone = [
        path
        for path, digest in sorted(before.items())
        if digest not in kept
        and path not in new
        and digest != digest_of(now["files"].get(path))
        and not path.endswith(_TRANSIENT)
        and not _is_still_there(os.path.join(store.top, path), digest, now["files"].get(path))
    ]
    written = list(new)
    for repository, commit in start["heads"].items():
        inside = [path for path in gone if repository_of(start, path) == repository]
        names, blobs = _recorded(store.top, repository, commit, began) if inside else (set(), set())
        saved = {
            path
            for path in (inside if blobs else ())
            if path in names
            or blobs & marks.blob_ids(store.path("objects", before[path]), commit or min(blobs))
        }
        gone = [path for path in gone if path not in saved]
        written += names
    if not 0 < len(gone) <= MAX_COMPARED:
        return gone
    others = [_lines(os.path.join(store.top, path)) for path in written[:MAX_COMPARED]]
    return [
        path
        for path in gone
        if os.path.lexists(os.path.join(store.top, path))
        or not _mostly_in(_lines(store.path("objects", before[path])), others)
    ]


def _is_still_there(file: str, digest: str, entry: str | None) -> bool:
    """Whether a file is no longer copied only because it grew past a limit or was committed."""
    return entry == LEFT_OUT or digest_of(entry_of(file)) == digest


def _recorded(top: str, repository: str, start: str, began: float) -> tuple[set[str], set[str]]:
    """The paths and blobs in the turn's commits and stashes, but for those that it dropped."""
    folder = os.path.join(top, repository)
    tips = ["HEAD", *reflog.stashes(folder), *([f"^{start}"] if start else [])]
    query = ("--git-dir=.git", "rev-list", "--ignore-missing", "--all", f"--max-age={int(began)}")
    commits = (process.git(folder, *query, *tips, "--") or "").split()
    fresh = "".join(f"{one}\n" for one in commits if not reflog.is_older(folder, one, began))
    diff = ("diff-tree", "--stdin", "--root", "-r", "-c", "--raw", "-z", "--no-commit-id")
    words = ((fresh and process.git(folder, *diff, stdin=fresh.encode())) or "").split("\0")
    written = {(path, change.split()[-2]) for change, path in zip(words[::2], words[1::2])}
    written = {(repository + path, blob) for path, blob in written if blob.strip("0")}
    return {path for path, _ in written}, {blob for _, blob in written}


def _lines(file: str) -> set[bytes]:
    return set(map(bytes.strip, (marks.content(file) or b"").split(b"\n"))) - {b""}


def _mostly_in(lines: set[bytes], others: list[set[bytes]]) -> bool:
    """Whether a file was moved and then edited."""
    return any(len(lines & other) * 2 > len(lines) for other in others)
