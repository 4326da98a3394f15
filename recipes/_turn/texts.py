"""Keeps what modified and untracked text files held when the turn began. Git has the others."""

from __future__ import annotations

import os

from recipes._runtime import Json, process, state
from recipes._turn import marks


def keep(folder: str, top: str, tree: Json) -> None:
    """Copy the files of a marked listing into `folder`, by checksum, and drop the older copies."""
    wanted = _by_checksum(top, tree)
    kept = set(os.listdir(folder)) if os.path.isdir(folder) else set()
    for name in kept - wanted.keys():
        state.remove(os.path.join(folder, name))
    for name in wanted.keys() - kept:
        state.write(os.path.join(folder, name), decoded(marks.content(wanted[name])))


def before(folder: str, top: str, tree: Json, path: str) -> str | None:
    """What a path from `top` held when `tree` was listed. None where that is not known."""
    for name, inner in tree["submodules"].items():
        if path.startswith(name + "/"):
            return before(folder, os.path.join(top, name), inner, path[len(name) + 1 :])
    if mark := tree["files"].get(path):
        kept: str | None = state.read(os.path.join(folder, mark[1])) if mark[1] else None
        return "" if mark[0] == marks.MISSING else kept
    if not tree["head"]:
        return None if tree["partial"] else ""
    entry = process.git(top, "--literal-pathspecs", "ls-tree", "-l", tree["head"], "--", path)
    if not entry:
        return None if entry is None or tree["partial"] else ""
    _, kind, blob, size = entry.split()[:4]
    if kind != "blob" or int(size) > marks.MAX_FILE_BYTES:
        return None
    content = process.git(top, "cat-file", "blob", blob)
    return None if content is None else decoded(os.fsencode(content))


def decoded(content: bytes | None) -> str | None:
    """The text, with plain line ends. None for a binary file."""
    if content is None or b"\0" in content:
        return None
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def added(old: str, new: str) -> list[str]:
    """The lines that `new` has more of than `old`. One that moved or was indented is not new."""
    from collections import Counter

    left = Counter(line.strip() for line in old.splitlines())
    found = []
    for line in new.splitlines():
        left[line.strip()] -= 1
        if left[line.strip()] < 0:
            found.append(line)
    return found


def _by_checksum(top: str, tree: Json) -> dict[str, str]:
    found = {mark[1]: os.path.join(top, path) for path, mark in tree["files"].items() if mark[1]}
    for name, inner in tree["submodules"].items():
        found.update(_by_checksum(os.path.join(top, name), inner))
    return found
