"""The arguments of `undo`, from hookgen's command line or from the generated folder."""

from __future__ import annotations

import argparse
import os
import shlex
import shutil
import sys
import tempfile

from recipes._journal.recorder import Recorder
from recipes._journal.records import open_calls
from recipes._journal.store import Store, find_store
from recipes._runtime import BadInput, Event, Options, verbs, worktree
from recipes._runtime.arguments import confirmed
from recipes._runtime.text import printable
from recipes.checkpoint import goals, notice, report, undo
from recipes.checkpoint.plan import Plan


def main(given: argparse.Namespace, event: Event, options: Options) -> int:
    _check_usage(given)
    start = os.path.realpath(os.path.join(event.cwd, os.path.expanduser(given.project or "")))
    store = _store_around(start)
    if store is None:
        if not (given.list or given.forget):
            when = "They begin at your first prompt to the agent with the checkpoint recipe on."
            raise BadInput(f"There are no checkpoints of {printable(start)}. {when}")
        print("[]" if given.json else f"There are no checkpoints of {printable(start)}.")
        return 0
    if given.forget:
        return _forget(store, ask=not given.yes)
    command = notice.with_state_folder(f"{given.program} undo")
    if given.project:
        command += f" --project {shlex.quote(store.top)}"
    paths = [_from_top(store.top, start, path) for path in given.paths]
    if given.vanished:
        paths = store.about.vanished.get(given.to, [])
        if not paths:
            raise BadInput(f"No notice of vanished work names checkpoint {printable(given.to)}.")
    # Prefer the limits that the store remembers, since the configuration may have been deleted.
    limits = {**options, **store.about.options}
    limits["exclude"] = [*limits["exclude"], *options["exclude"]]
    recorder = Recorder(event, store.top, limits, keeps_all=True)
    if given.list:
        rows = goals.Goals(recorder).count_differences()
        print(report.as_json(rows) if given.json else report.table(rows, command))
        return 0
    goals.finish_open_calls(recorder)
    choices = goals.Goals(recorder)
    try:
        goal = choices.last_turn(event.session) if given.to is None else choices.at(given.to)
    except BadInput as error:
        raise BadInput(f"{error} Nothing was changed. {report.see_list(command)}") from None
    if goal is None:
        print(f"No recorded turn has changed a file. {report.see_list(command)}")
        return 0
    if paths:
        goal.narrow_to(paths)
    os.makedirs(store.path("scratch"), 0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=store.path("scratch")) as scratch:
        plan = Plan(recorder, goal, scratch)
        return undo.run(recorder, plan, command, dry_run=given.dry_run, ask=not given.yes)


def _check_usage(given: argparse.Namespace) -> None:
    chooses = given.paths or given.to or given.dry_run
    if given.list and chooses:
        raise verbs.BadUsage("--list takes no PATH, --to or --dry-run")
    if given.forget and (chooses or given.list):
        raise verbs.BadUsage("--forget takes no PATH, --to, --list or --dry-run")
    if given.json and not given.list:
        raise verbs.BadUsage("--json goes with --list")
    if given.vanished and (given.paths or not given.to):
        raise verbs.BadUsage("--vanished goes with --to, and takes no PATH")


def _forget(store: Store, *, ask: bool) -> int:
    print(f"This deletes every checkpoint of {printable(store.top)}, in {printable(store.folder)}.")
    if ask and not confirmed():
        print("Nothing was deleted. To go ahead without asking, add --yes.", file=sys.stderr)
        return 1
    for call in open_calls():
        if call.top == store.top:
            call.close()
    if os.name == "nt":
        # Windows does not delete a read-only file, as git's objects are.
        for folder, _, names in os.walk(store.path("git")):
            for name in names:
                os.chmod(os.path.join(folder, name), 0o600)
    shutil.rmtree(store.folder)
    print("Deleted.")
    return 0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="only these files or folders")
    add("--list", action="store_true", help="show the checkpoints, newest first")
    add("--json", action="store_true", help="with --list, print JSON")
    add("--to", metavar="ID", help="put the whole tree back to this checkpoint")
    add("--vanished", action="store_true", help="with --to, only the files that a notice named")
    add("--forget", action="store_true", help="delete all checkpoints of this worktree")
    add("--dry-run", action="store_true", help="show the diff, and change nothing")
    add("--project", metavar="DIR", help="for this folder, even if it no longer exists")
    add("-y", "--yes", action="store_true", help="do not ask")


def _store_around(start: str) -> Store | None:
    """Return the nearest store at or above `start`, unless it does not cover that repository."""
    tree = worktree.top(start)
    for folder in worktree.parents(start):
        store = find_store(folder)
        if not store.numbers():
            continue
        if not tree or tree in worktree.parents(folder):
            return store
        # `start` is in a nested repository or a linked worktree, which a checkpoint may leave out.
        last = store.last_checkpoint()
        repository = os.path.relpath(tree, folder).replace(os.sep, "/") + "/"
        return store if last and repository in last.heads else None
    return None


def _from_top(top: str, base: str, path: str) -> str:
    """Return `path` relative to `top`. Links are followed only on the way to `top`, not below."""
    whole = os.path.normpath(os.path.join(base, path))
    for folder in reversed(worktree.parents(whole)):
        if os.path.realpath(folder) == top:
            return os.path.relpath(whole, folder).replace(os.sep, "/")
    raise BadInput(f"{printable(path)} is outside {printable(top)}.")
