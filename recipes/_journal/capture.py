"""Reads the versions of files, and copies them into the store, within the limits."""

from __future__ import annotations

import io
import os
import stat
import time

from recipes._journal import records
from recipes._journal.records import DELETED, LEFT_OUT, Snapshot, Version
from recipes._journal.store import Store, sha256
from recipes._journal.survey import Survey
from recipes._runtime import Options, state
from recipes._runtime.git.status import Statuses

MEGABYTE = 1_000_000
MAX_SECONDS = 10
_OVER_BYTES = "past half of checkpoint.max_total_mb"
_OVER_FILES = "past checkpoint.max_files"
_OVER_TIME = f"not reached in {MAX_SECONDS} seconds"
# The reasons for leaving out a file that are about the whole snapshot, and not about the file.
OVERALL_LIMITS = (_OVER_BYTES, _OVER_FILES, _OVER_TIME)
# A second write within a file system's unit of time would leave the signature as it is.
_SETTLED_SECONDS = 2


class Capture:
    """Reads a worktree's files. With `copies`, the store must be locked, and gets their bytes.

    `options` are those of `checkpoint`. Secrets and ignored files are read only if `keeps_all`.
    """

    def __init__(self, store: Store, options: Options, *, copies: bool, keeps_all: bool) -> None:
        self._store = store
        self._options = options
        self._copies = copies
        self._keeps_all = keeps_all
        self._deadline = time.monotonic() + MAX_SECONDS
        self._bytes_left = options["max_total_mb"] * MEGABYTE / 2
        self._files_left = options["max_files"]
        self._known: dict[str, list[str]] = state.read(store.path("signatures")) or {}
        self._settled: dict[str, list[str]] = {}
        self._plain_folders: dict[str, bool] = {}
        self._reasons: dict[str, str] = {}

    def snapshot(self, project: str, protect: list[str], statuses: Statuses) -> Snapshot:
        snapshot = Snapshot(time.time())
        survey = Survey(self._store, snapshot, project, protect, statuses)
        self._reasons = snapshot.left_out
        tracked, ignored = set(survey.tracked), set(survey.ignored)
        # The state folder may lie inside the project.
        own = os.path.join(os.path.realpath(state.root()), "")
        own = own.removeprefix(os.path.join(self._store.top, "")).replace(os.sep, "/")
        for path in survey.watched:
            snapshot.files[path] = self.version(path, is_watched_only=True)
        for path in self._by_priority(survey):
            if not path.startswith(own):
                snapshot.files[path] = self.version(path, is_ignored=path in ignored)
        for path in [path for path, found in snapshot.files.items() if not found.exists]:
            if path not in tracked:
                del snapshot.files[path]
        snapshot.private_folders = self._private_folders()
        if self._copies and self._settled != self._known:
            state.replace(self._store.path("signatures"), self._settled)
        return snapshot

    def version(
        self, path: str, *, is_ignored: bool = False, is_watched_only: bool = False
    ) -> Version:
        """Return what a path from the top holds now."""
        try:
            status = os.lstat(os.path.join(self._store.top, path))
        except (FileNotFoundError, NotADirectoryError):
            return DELETED
        except OSError:
            self._reasons[path] = "cannot be read"
            return LEFT_OUT
        if stat.S_ISDIR(status.st_mode) or not self._is_reached_without_links(path):
            return DELETED
        if not stat.S_ISREG(status.st_mode) and not stat.S_ISLNK(status.st_mode):
            return LEFT_OUT
        if is_watched_only or self._is_private(path, is_ignored):
            return records.unread(status)
        if reason := self._passed_limit(status.st_size, is_ignored):
            self._reasons[path] = reason
            return records.unread(status)
        return self._read(path, status)

    def _read(self, path: str, status: os.stat_result) -> Version:
        file = os.path.join(self._store.top, path)
        signature = records.signature_of(status)
        known_signature, known = self._known.get(path, ("", ""))
        found = Version(known)
        if known_signature != self._with_copy(signature, found):
            if time.monotonic() > self._deadline:
                self._reasons[path] = _OVER_TIME
                return records.unread(status)
            found = read_version(file, self._store if self._copies else None)
            known_signature = self._with_copy(signature, found)
        if found == LEFT_OUT:
            self._reasons[path] = "cannot be read"
        elif max(status.st_mtime, status.st_ctime) < time.time() - _SETTLED_SECONDS:
            self._settled[path] = [known_signature, found]
        return found

    def _with_copy(self, signature: str, found: Version) -> str:
        """Add the stored copy's signature, so that a damaged or missing copy is made again."""
        return f"{signature} {records.signature(self._store.path('objects', found.digest))}"

    def _is_private(self, path: str, is_ignored: bool) -> bool:
        if not self._keeps_all:
            from recipes import _paths

            if is_ignored or _paths.may_hold_secrets(path):
                return True
        return is_excluded(self._options, path)

    def _passed_limit(self, size: int, is_ignored: bool) -> str:
        """Name the limit that leaves out a file of this size. Otherwise, count the file."""
        option = "max_ignored_mb" if is_ignored else "max_file_mb"
        if size > self._options[option] * MEGABYTE:
            return f"larger than checkpoint.{option}"
        if size > self._bytes_left:
            return _OVER_BYTES
        if self._files_left <= 0:
            return _OVER_FILES
        self._bytes_left -= size
        self._files_left -= 1
        return ""

    def _by_priority(self, survey: Survey) -> list[str]:
        """Order the paths so that those which a limit leaves out matter least.

        Modified files and secrets come first. Then each folder and type of file takes turns, so
        that thousands of data files cannot crowd out the source.
        """
        from recipes import _paths

        secrets = [path for path in survey.ignored if _paths.is_secret(path)]
        seen: dict[tuple[str, str], int] = {}
        ranked = []
        for path in sorted(survey.untracked + survey.ignored):
            group = (os.path.dirname(path).partition("/")[0], os.path.splitext(path)[1])
            seen[group] = seen.get(group, 0) + 1
            ranked.append((seen[group], path.count("/"), path))
        others = [path for _, _, path in sorted(ranked)]
        return list(dict.fromkeys(survey.tracked + secrets + others))

    def _is_reached_without_links(self, path: str) -> bool:
        folder = os.path.dirname(path)
        if folder not in self._plain_folders:
            self._plain_folders[folder] = records.is_reached_without_links(self._store.top, path)
        return self._plain_folders[folder]

    def _private_folders(self) -> dict[str, int]:
        """Of the folders around the files that were looked at, find those closed to others."""
        folders = set()
        for folder, is_plain in self._plain_folders.items():
            folders.update(records.folders_of(f"{folder}/name") if is_plain and folder else [""])
        found = {}
        for folder in folders:
            try:
                mode = stat.S_IMODE(os.stat(os.path.join(self._store.top, folder)).st_mode)
            except OSError:
                continue
            if not mode & stat.S_IROTH:
                found[folder] = mode
        return found


def read_version(file: str, store: Store | None = None) -> Version:
    """Read a file or a link, whatever its size. Its bytes go into `store` if one is given."""
    keep = store.put if store else sha256
    try:
        mode = os.lstat(file).st_mode
        if stat.S_ISLNK(mode):
            return Version(f"link {keep(io.BytesIO(os.fsencode(os.readlink(file))))}")
        if not stat.S_ISREG(mode):
            return DELETED if stat.S_ISDIR(mode) else LEFT_OUT
        with open(file, "rb") as source:
            return Version(f"{stat.S_IMODE(mode):o} {keep(source)}")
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
