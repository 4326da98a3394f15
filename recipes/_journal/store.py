"""One worktree's journal on the disk. Every file there is written whole or not at all.

objects/SHA256    a file's bytes, a link's target, or part of a checkpoint
checkpoints/N     a snapshot: a list of files by its SHA-256, and what differs from that list
calls/KEY         one conversation's calls that changed something, as JSON lines
git/KEY/          hard links to a repository's objects
about             an `About`
unrecorded        an empty file, whose time says when a call last went unrecorded
signatures, index-KEY, tips-KEY: caches of files' hashes and of git's answers
"""

from __future__ import annotations

import io
import json
import os
import time

from recipes._journal.records import Call, Checkpoint, Snapshot, Version
from recipes._runtime import BadInput, Json, Options, state, worktree
from recipes._runtime.git import history

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

# Version 1 had no calls, and no details in a checkpoint. It opens as it is.
FORMAT = 2
LOCK_SECONDS = 15
_BLOCK = 1 << 16


def root() -> str:
    return os.path.join(state.root(), "checkpoints")


def sha256(source: BinaryIO, copy: BinaryIO | None = None) -> str:
    import hashlib

    digest = hashlib.sha256()
    while block := source.read(_BLOCK):
        digest.update(block)
        if copy:
            copy.write(block)
    return digest.hexdigest()


class About:
    """A store's own bookkeeping.

    top, inode: the worktree's path, and what finds the worktree again after a rename.
    options: the limits that it was last used with. bytes: its size. pruned, expires: times.
    linked: the state of each repository when its objects were last linked.
    told: the notices that need no repeating. vanished: the lost paths that each checkpoint holds.
    """

    def __init__(self, file: str) -> None:
        fields = state.read(file)
        fields = fields if isinstance(fields, dict) else {}
        self.format: int = fields.get("format", FORMAT)
        self.top: str = fields.get("top", "")
        self.inode: int = fields.get("inode", 0)
        self.options: Options = fields.get("options", {})
        self.bytes: int = fields.get("bytes", 0)
        self.pruned: float = fields.get("pruned", 0)
        self.expires: float = fields.get("expires", 0)
        self.linked: dict[str, str] = fields.get("linked", {})
        self.told: list[str] = fields.get("told", [])
        self.vanished: dict[str, list[str]] = fields.get("vanished", {})


class Store:
    """Whatever changes the store runs inside `with store:`, which holds its lock and can nest."""

    def __init__(self, top: str) -> None:
        self.top = os.path.realpath(top)
        self.is_home = worktree.is_home(top)
        name = f"{os.path.basename(self.top)[:40]}-{state.key(os.path.normcase(self.top))}"
        self.folder = os.path.join(root(), name)
        self.about = self._read_about()
        self._parsed: dict[str, Json | None] = {}
        self._parsed_calls: dict[bytes, Call] = {}
        self._depth = 0

    def __enter__(self) -> None:
        if not self._depth:
            # `makedirs` would give the folders above the last one the usual, open mode.
            for folder in (state.root(), root(), self.folder):
                if not os.path.isdir(folder):
                    os.makedirs(folder, 0o700, exist_ok=True)
            os.close(state.open_private(self.path("lock"), 0))
            descriptor = state.acquire_lock(self.path("lock"), time.monotonic() + LOCK_SECONDS)
            if descriptor is None:
                raise TimeoutError("another process is using the store")
            self._lock = descriptor
            self.about = self._read_about()
            self._about_as_read = json.dumps(vars(self.about))
            self.about.format, self.about.top = FORMAT, self.top
        self._depth += 1

    def __exit__(self, *error: object) -> None:
        self._depth -= 1
        if self._depth:
            return
        try:
            state.remove(self.path("draft"))
            if json.dumps(vars(self.about)) != self._about_as_read:
                state.replace(self.path("about"), vars(self.about))
        finally:
            os.close(self._lock)

    def path(self, *names: str) -> str:
        return os.path.join(self.folder, *names)

    def names(self, folder: str) -> list[str]:
        return os.listdir(self.path(folder)) if os.path.isdir(self.path(folder)) else []

    def put(self, source: BinaryIO) -> str:
        """Store some bytes, unless a sound copy is there already. Returns their SHA-256."""
        digest = sha256(source)
        if self.holds(digest):
            return digest
        source.seek(0)
        with open(state.open_private(self.path("draft"), os.O_TRUNC), "wb") as draft:
            # The file may have changed since it was first read.
            digest = sha256(source, draft)
        os.makedirs(self.path("objects"), 0o700, exist_ok=True)
        state.put_in_place(self.path("draft"), self.path("objects", digest))
        self.about.bytes += source.tell()
        return digest

    def holds(self, digest: str) -> bool:
        """Whether the store has an undamaged copy."""
        try:
            with open(self.path("objects", digest), "rb") as copy:
                return sha256(copy) == digest
        except OSError:
            return False

    def numbers(self) -> list[int]:
        """Return the checkpoints' numbers, newest first."""
        names = self.names("checkpoints")
        return sorted((int(name) for name in names if name.isdigit()), reverse=True)

    def checkpoint(self, number: int) -> Checkpoint | None:
        """Return a checkpoint, or None if it is gone or damaged."""
        record = state.read(self.path("checkpoints", str(number)))
        listed = self._object(record["list"]) if isinstance(record, dict) else None
        if listed is None:
            return None
        label = record["kind"], record["prompt"], record["command"]
        found = Checkpoint(number, record["time"], *label)
        found.heads, found.branch = record["heads"], record["branch"]
        found.list_name, found.details_name = record["list"], record.get("details", "")
        for path, entry in {**listed, **record["changes"]}.items():
            if entry:
                found.files[path] = Version(entry)
        if details := self._object(found.details_name):
            found.ignored, found.private_folders = set(details["ignored"]), details["folders"]
            found.tips, found.only_staged = details["tips"], details["staged"]
        return found

    def last_checkpoint(self) -> Checkpoint | None:
        return self.checkpoint(max(self.numbers(), default=0))

    def save(self, snapshot: Snapshot, target: Checkpoint, last: Checkpoint | None) -> None:
        """Store a snapshot under the number and label of `target`.

        Checkpoints share one list of files until they differ from it in too many.
        """
        list_name = last.list_name if last else ""
        listed = self._object(list_name) or {}
        files = snapshot.files
        changes = {path: files.get(path) for path, _ in listed.items() ^ files.items()}
        if not list_name or len(changes) > 20 + len(files) ** 0.5:
            list_name, changes = self._put_json(files), {}
        details = {
            "ignored": sorted(snapshot.ignored),
            "folders": snapshot.private_folders,
            "tips": snapshot.tips,
            "staged": snapshot.only_staged,
        }
        details_name = last.details_name if last else ""
        if self._object(details_name) != details:
            details_name = self._put_json(details)
        record = {
            "format": FORMAT,
            "time": snapshot.time,
            "kind": target.kind,
            "prompt": target.prompt,
            "command": target.command,
            "heads": snapshot.heads,
            "branch": snapshot.branch,
            "list": list_name,
            "changes": changes,
            "details": details_name,
        }
        size = state.replace(self.path("checkpoints", str(target.number)), record)
        if not last or target.number != last.number:
            self.about.bytes += size

    def add_call(self, call: Call) -> None:
        # The line break comes first, in case a full disk cut the last line short.
        line = b"\n" + json.dumps(call.to_json()).encode()
        file = self.path("calls", state.key(call.session))
        with open(state.open_private(file, os.O_APPEND), "wb") as log:
            self.about.bytes += log.write(line)

    def calls(self, since: float = 0) -> list[Call]:
        """Return the calls of each conversation that added one after a time, oldest first."""
        calls = []
        for name in self.names("calls"):
            if os.path.getmtime(self.path("calls", name)) >= since - worktree.CLOCK_TICK:
                calls += self._calls_in(name)
        return sorted(calls, key=lambda call: call.ended)

    def calls_around(self, session: str) -> list[Call]:
        """Return a conversation's calls, and those of any other that may overlap with them."""
        own = self.calls_of(session)
        return self.calls(min(call.began for call in own)) if own else []

    def calls_of(self, session: str, since: float = 0) -> list[Call]:
        return [call for call in self._calls_in(state.key(session)) if call.ended >= since]

    def _calls_in(self, name: str) -> list[Call]:
        """A call that was recorded again, because its end came late, counts as last recorded."""
        try:
            with open(self.path("calls", name), "rb") as log:
                lines = log.read().split(b"\n")
        except FileNotFoundError:
            return []
        calls = {}
        for line in lines:
            try:
                call = self._parsed_calls.get(line) or Call.from_json(json.loads(line))
            except ValueError:
                continue
            calls[call.id] = self._parsed_calls[line] = call
        return sorted(calls.values(), key=lambda call: call.ended)

    def _put_json(self, value: object) -> str:
        return self.put(io.BytesIO(json.dumps(value).encode()))

    def _object(self, name: str) -> Json | None:
        if name and name not in self._parsed:
            self._parsed[name] = state.read(self.path("objects", name))
        return self._parsed.get(name)

    def _read_about(self) -> About:
        about = About(self.path("about"))
        if about.format > FORMAT:
            raise BadInput(f"{self.folder} was written by a newer hookgen. Run: hookgen update")
        return about


def find_store(top: str) -> Store:
    """Return a worktree's store. One that was made under its earlier path is moved over first."""
    store = Store(top)
    if os.path.isdir(store.folder):
        return store
    # There may be no stores or no worktree, or another hook may be moving the store just now.
    try:
        inode = os.stat(top).st_ino
        for name in os.listdir(root()):
            about = About(os.path.join(root(), name, "about"))
            if about.inode == inode and not _is_at(about.top, inode) and _fits(about.top, top):
                os.rename(os.path.join(root(), name), store.folder)
    except OSError:
        pass
    return Store(top)


def _is_at(path: str, inode: int) -> bool:
    return os.path.isdir(path) and os.stat(path).st_ino == inode


def _fits(old_top: str, top: str) -> bool:
    """A new project can get the inode of a deleted one, so the contents must match too."""
    last = Store(old_top).last_checkpoint()
    if last is None:
        return False
    if commit := last.heads.get(""):
        return bool(history.existing(top, [commit]))
    return any(os.path.lexists(os.path.join(top, path)) for path in last.files)
