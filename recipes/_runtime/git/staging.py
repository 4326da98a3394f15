"""What a commit would hold. Paths are absolute; `pathspecs` are as typed in `folder`."""

from __future__ import annotations

import io
import os

from recipes._runtime import git, worktree


def staged(folder: str, pathspecs: list[str]) -> list[str]:
    """Return the files that the index adds or changes."""
    flags = ("--cached", "--name-only", "--no-relative", "--no-renames", "--diff-filter=d")
    return _paths(folder, "diff", *flags, "-z", "--", *pathspecs)


def modified(folder: str, pathspecs: list[str]) -> list[str]:
    """Return the tracked files that differ from the index."""
    return _paths(folder, "ls-files", "--modified", "--full-name", "-z", "--", *pathspecs)


def untracked(folder: str, pathspecs: list[str], *, with_ignored: bool = False) -> list[str]:
    flags = ["--others"] if with_ignored else ["--others", "--exclude-standard"]
    return _paths(folder, "ls-files", *flags, "--full-name", "-z", "--", *pathspecs)


def contents(top: str, paths: list[str]) -> dict[str, bytes]:
    """Return the bytes that the index has for each path. A submodule has none."""
    paths = [path for path in paths if "\n" not in path]
    names = "".join(f":0:{os.path.relpath(path, top).replace(os.sep, '/')}\n" for path in paths)
    printed = git.run(top, "cat-file", "--batch=%(objectsize)", stdin=os.fsencode(names))
    stream = io.BytesIO(printed.stdout)
    found = {}
    for path in paths:
        if (size := stream.readline().strip()).isdigit():
            found[path] = stream.read(int(size) + 1)[:-1]
    return found


def in_head(top: str, name: str) -> bool:
    return git.output(top, "cat-file", "-e", f"HEAD:{name}") is not None


def head_holds(top: str, text: str) -> bool:
    """Return whether a file of the last commit holds the text's first line."""
    # On stdin, because other users can read a process's arguments.
    line = text.splitlines()[0].encode("utf-8", "replace")
    return git.output(top, "grep", "-q", "-F", "-f", "-", "HEAD", stdin=line) is not None


def _paths(folder: str, *arguments: str) -> list[str]:
    top = worktree.top(folder)
    names = git.names(folder, *arguments) or []
    return [os.path.normpath(os.path.join(top, name)) for name in names]
