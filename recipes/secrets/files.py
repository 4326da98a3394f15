"""Judges credentials that are about to be written into a file."""

from __future__ import annotations

import os
from collections.abc import Iterable

from recipes import _credentials
from recipes._runtime import Decision, Event, Options, patterns, process, worktree

MAX_FILE_CHARACTERS = 20_000_000


def judge(
    file: str, found: Iterable[_credentials.Credential], event: Event, options: Options
) -> Decision | None:
    path = os.path.realpath(file)
    tree = worktree.top(os.path.dirname(path))
    if not tree:
        return None
    project = os.path.realpath(event.project)
    name = _relative(path, project if project in worktree.parents(path) else tree)
    if patterns.matches(options["exclude"], name) or not _git_would_track(path, tree):
        return None
    # One that is in the file already has leaked, and refusing would only stop work on the file.
    known = {one.text for one in _credentials.find(_current_text(path), options)}
    new = next((one for one in found if one.text not in known), None)
    if not new:
        return None
    reason = (
        f"hookgen stopped this: it would put {new.name} into {name}, which git would track "
        f"({new.kind}). Read the value from an environment variable or a git-ignored file, and "
        "use a placeholder in examples. If it is no secret, ask the user to add the file to "
        "secrets.exclude in .claude/hookgen.json."
    )
    return Decision("deny", reason, rule=new.kind)


def _relative(path: str, folder: str) -> str:
    return os.path.relpath(path, folder).replace(os.sep, "/")


def _git_would_track(path: str, tree: str) -> bool:
    """Git does not call a tracked file ignored. Where git cannot answer, the file counts."""
    name = _relative(path, tree)
    if ".git" in name.split("/"):
        return False
    return process.git(tree, "check-ignore", "--quiet", "--", f"./{name}", timeout=5) is None


def _current_text(path: str) -> str:
    # Opening a named pipe would never return.
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return ""
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read(MAX_FILE_CHARACTERS)
