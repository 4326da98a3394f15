"""One version of one file, and how to tell cheaply whether a file has changed."""

from __future__ import annotations

import os
import stat

from recipes._runtime import worktree


class Version(str):
    """What a path holds at one moment, as the text that the store keeps.

    - "MODE SHA256": a file with its octal mode, or with the mode "link", a link's target.
    - "git MODE ID": a committed file.
    - "deleted": nothing.
    - "left-out": something that was not read. A file's size and write time follow, after colons.
    """

    __slots__ = ()

    @property
    def exists(self) -> bool:
        return self != DELETED

    @property
    def is_committed(self) -> bool:
        return self.startswith("git ")

    @property
    def is_left_out(self) -> bool:
        return self.startswith(LEFT_OUT)

    @property
    def digest(self) -> str:
        """The name of its copy in the store, or an empty string."""
        return "" if self.is_committed else self.partition(" ")[2]

    @property
    def blob(self) -> str:
        """Git's id of a committed file, or an empty string."""
        return self.split()[2] if self.is_committed else ""

    @property
    def mode(self) -> str:
        """The octal permissions or "link". Empty if the file is deleted or left out."""
        if self.is_committed:
            return {"120000": "link", "100755": "755"}.get(self.split()[1], "644")
        return self.partition(" ")[0] if self.digest else ""

    @property
    def is_executable(self) -> bool:
        return self.mode.isdigit() and bool(int(self.mode, 8) & stat.S_IXUSR)


DELETED = Version("deleted")
LEFT_OUT = Version("left-out")
# A folder that may hold work, and has too many files to copy.
TOO_MANY = Version("left-out:many")


def committed(entry: str) -> Version:
    """Return the version for git's "MODE ID". An empty entry is a file that git lacks."""
    return Version(f"git {entry}") if entry else DELETED


def unread(status: os.stat_result) -> Version:
    """Return the version of a file that is not copied. A rename keeps it, and a write does not."""
    return Version(f"{LEFT_OUT}:{status.st_size}:{status.st_mtime_ns}")


def signature(file: str) -> str:
    """Return a text that changes on every write to the file, or an empty one if it is missing."""
    try:
        status = os.lstat(file)
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_mode}"


def touched_since(file: str, moment: float) -> bool:
    """Whether a file's times are that late. For a deleted file, those of its folder count."""
    while not os.path.lexists(file) and os.path.dirname(file) != file:
        file = os.path.dirname(file)
    status = os.lstat(file)
    return max(status.st_mtime, status.st_ctime) >= moment - worktree.CLOCK_TICK


def is_reached_without_links(top: str, path: str) -> bool:
    """Whether the path's folder is really where its name says, below the real path `top`."""
    folder = os.path.normpath(os.path.join(top, os.path.dirname(path)))
    # `realpath` also sees a junction on Windows, but leaves a link to itself as it is.
    is_real = os.path.normcase(os.path.realpath(folder)) == os.path.normcase(folder)
    return is_real and not any(map(os.path.islink, worktree.parents(folder)))


def folders_of(path: str) -> list[str]:
    """Return each folder around a path, with a slash at the end. The top is an empty string."""
    return ["", *(path[: end + 1] for end, letter in enumerate(path[:-1]) if letter == "/")]
