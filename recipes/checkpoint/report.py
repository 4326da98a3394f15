"""What `undo` prints."""

from __future__ import annotations

import difflib
import os
import shlex
import time

from recipes import _paths
from recipes._runtime import Json, process, worktree
from recipes._runtime.text import counted, printable
from recipes._turn import marks
from recipes.checkpoint import links
from recipes.checkpoint.commits import init_like
from recipes.checkpoint.compare import content
from recipes.checkpoint.restore import Change
from recipes.checkpoint.store import DELETED, Store

MAX_LISTED = 30
MAX_QUOTED = 60


def moment(checkpoint: Json) -> str:
    """Which prompt or command a checkpoint came before."""
    prompt, command = (_quoted(checkpoint[key]) for key in ("prompt", "command"))
    return {
        "prompt": f"before the prompt {prompt}",
        "command": f"before {command}" + (f", for {prompt}" if checkpoint["prompt"] else ""),
        "stop": "after the turn" + (f" {prompt}" if checkpoint["prompt"] else ""),
        "undo": "before an undo",
    }[checkpoint["kind"]]


def when(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(seconds))


def as_json(checkpoint: Json, differing: int) -> Json:
    return {
        "id": str(checkpoint["id"]),
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(checkpoint["time"])),
        **{key: checkpoint[key] for key in ("kind", "prompt", "command", "branch")},
        "commit": checkpoint["heads"].get("", ""),
        "files": differing,
    }


def table(rows: list[tuple[Json, int]]) -> list[str]:
    return [f"{'ID':>4}  {'When':19}  {'Differ':>9}  Moment"] + [
        f"{one['id']:>4}  {when(one['time'])}  {counted(differing, 'file'):>9}  {moment(one)}"
        for one, differing in rows
    ]


def summary(changes: list[Change], later: set[str]) -> list[str]:
    """`later` are the paths that changed after the turn. They come first, so none is cut off."""
    ordered = sorted(changes, key=lambda change: (change.path not in later, change.path))
    lines = [
        f"  {change.verb:8}  {printable(change.path)}"
        + ("  (changed after the turn ended)" if change.path in later else "")
        for change in ordered[:MAX_LISTED]
    ]
    return lines + [f"  and {len(changes) - MAX_LISTED:,} more"] * (len(changes) > MAX_LISTED)


def diff(top: str, change: Change) -> list[str]:
    """From the file as it is to the file as it would be. A secret's text is not shown."""
    name = printable(change.path)
    sides = ((change.now, os.path.join(top, change.path)), (change.wanted, change.source))
    labels = [os.devnull if entry == DELETED else name for entry, _ in sides]
    lines = [f"--- {labels[0]}", f"+++ {labels[1]}"]
    modes = [entry.partition(" ")[0] for entry, _ in sides]
    if DELETED not in modes and modes[0] != modes[1]:
        lines.append(f"mode {modes[0]} becomes {modes[1]}")
    if _paths.is_secret(change.path):
        return [*lines, "(it holds secrets, so its text is not shown)"]
    old, new = (b"" if entry == DELETED else _text_in(file) for entry, file in sides)
    if old is None or new is None:
        return [*lines, "(binary or large)"]
    before, after = (one.decode("utf-8", "replace").splitlines() for one in (old, new))
    hunks = list(difflib.unified_diff(before, after, lineterm=""))[2:]
    if old != new and not hunks:
        lines.append("(only line ends differ)")
    return lines + ["\t".join(map(printable, line.split("\t"))) for line in hunks]


def about_commits(store: Store, target: Json, now: Json) -> list[str]:
    """An undo moves no branch. These lines tell the user how to."""
    lines = []
    for repository, commit in target["heads"].items():
        if not commit or now["heads"].get(repository) == commit:
            continue
        folder = os.path.normpath(os.path.join(store.top, repository))
        is_here = os.path.exists(folder) and os.path.samefile(folder, os.curdir)
        git = ["git"] if is_here else ["git", "-C", folder]
        branch = "" if repository else target["branch"]
        steps, what = [], "HEAD has moved since"
        git_folder = worktree.common_dir(folder)
        if not os.path.isdir(git_folder):
            what, git_folder = "The repository is gone", os.path.join(folder, ".git")
            # A submodule's `.git` is a file that names a folder in the top repository's.
            steps += [["rm", git_folder]] if os.path.isfile(git_folder) else []
            steps.append([*git, *init_like(commit)])
        if steps or process.git(folder, "cat-file", "-e", commit) is None:
            if not os.path.isdir(kept := links.folder_for(store, repository)):
                continue
            objects = os.path.join(git_folder, "objects")
            steps.append(["cp", "-Rf", os.path.join(kept, "."), objects])
        if branch and branch != now["branch"]:
            steps.append([*git, "symbolic-ref", "HEAD", f"refs/heads/{branch}"])
        elif not repository and not branch and now["branch"]:
            steps.append([*git, "update-ref", "--no-deref", "HEAD", commit[:12]])
        steps.append([*git, "reset", "-q", commit[:12]])
        where = f" in {printable(repository)}" if repository else ""
        lines.append(f"{what}{where}, and an undo leaves git alone. To put that back too:")
        lines.append("  " + " && ".join(printable(shlex.join(step)) for step in steps))
    return lines


def _quoted(text: str) -> str:
    line = printable(" ".join(text.split()))
    return f'"{line if len(line) <= MAX_QUOTED else line[: MAX_QUOTED - 3] + "..."}"'


def _text_in(file: str) -> bytes | None:
    data = content(file) if os.path.islink(file) else marks.content(file)
    return None if data is None or b"\0" in data else data
