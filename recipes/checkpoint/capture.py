"""Takes one checkpoint, within the limits."""

from __future__ import annotations

import io
import os
import stat
import time

from recipes._runtime import Json, Options, state, worktree
from recipes._turn.listing import Listing
from recipes.checkpoint.store import DELETED, LEFT_OUT, Store, digest_of, sha256
from recipes.checkpoint.survey import Survey

MEGABYTE = 1_000_000
MAX_SECONDS = 10
TOO_LARGE = "larger than"
# A second write within a file system's unit of time would leave the signature as it is.
_SETTLED_SECONDS = 2


class Capture:
    """The tree as it is now. With `copy`, the store must be locked, and gets the files' bytes."""

    def __init__(self, store: Store, found: Listing, options: Options, *, copy: bool) -> None:
        self._store, self._options, self._copy = store, options, copy
        self._deadline = time.monotonic() + MAX_SECONDS
        self._bytes_left = options["max_total_mb"] * MEGABYTE / 2
        self._files_left = options["max_files"]
        self._known: Json = state.read(store.path("signatures")) or {}
        self._signatures: Json = {}
        self._plain_folders: dict[str, bool] = {}
        survey = Survey(store.top, found)
        self.left_out = survey.left_out
        self.heads, self.branch = survey.heads, found["branch"]
        self.files = dict.fromkeys(survey.left_out, LEFT_OUT)
        tracked, ignored = set(survey.tracked), set(survey.ignored)
        for path in survey.by_priority():
            # Git lists a tracked file as changed when a link has taken its folder's place.
            is_gone = path in tracked and not self._is_reached_without_links(path)
            limit = "max_ignored_mb" if path in ignored else "max_file_mb"
            entry = DELETED if is_gone else self._entry(path, limit)
            if entry != DELETED or path in tracked:
                self.files[path] = entry

    @property
    def state(self) -> Json:
        return {"heads": self.heads, "branch": self.branch, "files": self.files}

    def save(self, label: Json) -> int:
        """Returns the checkpoint's id. If nothing differs, the last one gets the new label."""
        store, last = self._store, self._store.last()
        if last and (last["heads"], _held(last["files"])) == (self.heads, _held(self.files)):
            number: int = last["id"]
            if label["kind"] == "stop":
                label = {key: last[key] for key in label}
        else:
            number = max(store.ids(), default=0) + 1
        fields = {"time": time.time(), "heads": self.heads, "branch": self.branch, **label}
        store.save(number, fields, self.files, last)
        if self._signatures != self._known:
            store.write(store.path("signatures"), self._signatures)
        return number

    def _entry(self, path: str, limit: str) -> str:
        file = os.path.join(self._store.top, path)
        try:
            status = os.lstat(file)
        except (FileNotFoundError, NotADirectoryError):
            return DELETED
        except OSError:
            return self._leave_out(path, "cannot be read")
        if stat.S_ISDIR(status.st_mode):
            return DELETED
        is_ordinary = stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)
        if not is_ordinary or is_excluded(self._options, path):
            return self._leave_out(path, "")
        if status.st_size > self._options[limit] * MEGABYTE:
            return self._leave_out(path, f"{TOO_LARGE} checkpoint.{limit}")
        if status.st_size > self._bytes_left:
            return self._leave_out(path, "past half of checkpoint.max_total_mb")
        if self._files_left <= 0:
            return self._leave_out(path, "past checkpoint.max_files")
        self._bytes_left -= status.st_size
        self._files_left -= 1
        return self._read(path, file, status)

    def _read(self, path: str, file: str, status: os.stat_result) -> str:
        signature = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_mode}"
        known, entry = self._known.get(path, ("", ""))
        if known != signature:
            if time.monotonic() > self._deadline:
                return self._leave_out(path, f"not reached in {MAX_SECONDS} seconds")
            entry = entry_of(file, self._store if self._copy else None)
        if entry == LEFT_OUT:
            return self._leave_out(path, "cannot be read")
        if max(status.st_mtime, status.st_ctime) < time.time() - _SETTLED_SECONDS:
            self._signatures[path] = [signature, entry]
        return str(entry)

    def _leave_out(self, path: str, reason: str) -> str:
        self.left_out[path] = reason
        return LEFT_OUT

    def _is_reached_without_links(self, path: str) -> bool:
        folder = os.path.dirname(path)
        if folder not in self._plain_folders:
            self._plain_folders[folder] = is_reached_without_links(self._store.top, path)
        return self._plain_folders[folder]


def entry_of(file: str, store: Store | None = None) -> str:
    """What a checkpoint says of a file or link, whose bytes go into `store` if one is given."""
    keep = store.put if store else sha256
    try:
        mode = os.lstat(file).st_mode
        if stat.S_ISLNK(mode):
            return f"link {keep(io.BytesIO(os.fsencode(os.readlink(file))))}"
        if not stat.S_ISREG(mode):
            return DELETED if stat.S_ISDIR(mode) else LEFT_OUT
        with open(file, "rb") as source:
            return f"{stat.S_IMODE(mode):o} {keep(source)}"
    except (FileNotFoundError, NotADirectoryError):
        return DELETED
    except OSError as error:
        # Any other error is the store's, such as a full disk.
        if error.filename != file:
            raise
        return LEFT_OUT


def is_excluded(options: Options, path: str) -> bool:
    if not options["exclude"]:
        return False
    from recipes._runtime import patterns

    return patterns.matches(options["exclude"], path)


def is_reached_without_links(top: str, path: str) -> bool:
    """Whether the path's folder is really where its name says, below the real path `top`."""
    folder = os.path.normpath(os.path.join(top, os.path.dirname(path)))
    # `realpath` also sees a junction on Windows, but leaves a link to itself as it is.
    is_real = os.path.normcase(os.path.realpath(folder)) == os.path.normcase(folder)
    return is_real and not any(map(os.path.islink, worktree.parents(folder)))


def _held(files: Json) -> Json:
    """The entries but those left out: new build output is no reason for a checkpoint."""
    return {path: entry for path, entry in files.items() if digest_of(entry) or entry == DELETED}
