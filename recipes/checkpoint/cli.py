"""The arguments of `undo`, from hookgen's command line or from the generated folder."""

from __future__ import annotations

import argparse
import os
import shlex
import tempfile

from recipes._runtime import BadInput, Event, Options, verbs, worktree
from recipes._runtime.text import printable
from recipes.checkpoint.store import Store
from recipes.checkpoint.undo import Undo

_HOW_TO_START = "They begin at the first prompt after: hookgen add checkpoint"


def main(given: argparse.Namespace, event: Event, options: Options) -> int:
    if given.list and (given.paths or given.to or given.dry_run):
        raise verbs.BadUsage("--list takes no PATH, --to or --dry-run")
    if given.json and not given.list:
        raise verbs.BadUsage("--json goes with --list")
    start = os.path.realpath(os.path.join(event.cwd, os.path.expanduser(given.project or "")))
    store = _store_around(start)
    if store is None:
        if not given.list:
            raise BadInput(f"There are no checkpoints of {printable(start)}. {_HOW_TO_START}")
        print("[]" if given.json else f"There are no checkpoints of {printable(start)}.")
        return 0
    command = f"{given.program} undo"
    if given.project:
        command += f" --project {shlex.quote(store.top)}"
    # The limits that the checkpoints were taken with. Their configuration may be among the lost.
    options = {**options, **store.about.get("options", {})}
    paths = [_from_top(store.top, start, path) for path in given.paths]
    os.makedirs(store.path("scratch"), 0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=store.path("scratch")) as scratch:
        undo = Undo(store, options, scratch, command)
        if given.list:
            return undo.show_list(as_json=given.json)
        return undo.run(given.to, paths, dry_run=given.dry_run, ask=not given.yes)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="only these files or folders")
    add("--list", action="store_true", help="show the checkpoints, newest first")
    add("--json", action="store_true", help="with --list, print JSON")
    add("--to", metavar="ID", help="use this checkpoint")
    add("--dry-run", action="store_true", help="show the diff, and change nothing")
    add("--project", metavar="DIR", help="for this folder, even if it no longer exists")
    add("-y", "--yes", action="store_true", help="do not ask")


def _store_around(start: str) -> Store | None:
    """The nearest store at or above a folder, unless the folder is in a tree that it left out."""
    tree = worktree.top(start)
    for folder in worktree.parents(start):
        store = Store(folder)
        if store.ids():
            if tree in ("", *worktree.parents(folder)):
                return store
            repository = os.path.relpath(tree, folder).replace(os.sep, "/") + "/"
            return store if repository in (store.last() or {}).get("heads", ()) else None
    return None


def _from_top(top: str, base: str, path: str) -> str:
    """A link that is named stays a link, but the folders on the way to the project are resolved."""
    whole = os.path.normpath(os.path.join(base, path))
    for folder in reversed(worktree.parents(whole)):
        if os.path.realpath(folder) == top:
            return os.path.relpath(whole, folder).replace(os.sep, "/")
    raise BadInput(f"{printable(path)} is outside {printable(top)}.")
