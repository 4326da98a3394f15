"""Stops a `git commit` that would add a secret file or a credential to the history."""

from __future__ import annotations

import os

from recipes import _paths
from recipes._credentials import sources, values
from recipes._credentials.masker import Masker
from recipes._runtime import Decision, Event, Options, text, worktree
from recipes._runtime.git import staging
from recipes._shell import git_command
from recipes._shell.arguments import UNKNOWN
from recipes._shell.git_command import GitCommand

MAX_FILE_BYTES = 2_000_000


def judge(event: Event, options: Options) -> Decision | None:
    # What the line has done to the index so far: True for a path that it adds, False if it removes.
    pending: dict[str, bool] = {}
    for git in git_command.acting_in(event.command, event.cwd, event.shell):
        folder = os.path.realpath(event.cwd if UNKNOWN in git.folder else git.folder)
        if not worktree.top(folder):
            continue
        pending.update(_effect_on_index(git, folder))
        if git.verb == "commit" and (stop := _judge_commit(folder, git, pending, event, options)):
            return stop
    return None


def _effect_on_index(git: GitCommand, folder: str) -> dict[str, bool]:
    paths = git.operands
    # A variable or `xargs` could name any file, so take the whole tree.
    if not paths or any(UNKNOWN in path for path in paths):
        paths = [":/"]
    if git.verb in ("add", "stage", "update-index") and not git.has("-n"):
        is_forced = bool(git.operands) and (git.has("-f --force") or git.verb == "update-index")
        found = staging.modified(folder, paths)
        if not git.has("-u --update"):
            found += staging.untracked(folder, paths, with_ignored=is_forced and paths != [":/"])
        return dict.fromkeys(found, True)
    if git.verb == "commit" and (git.operands or git.has("-a --all")):
        return dict.fromkeys(staging.modified(folder, paths), True)
    if git.verb in ("rm", "reset") or (git.verb == "restore" and git.has("-S --staged")):
        paths = [path for path in paths if path != "HEAD"] or [":/"]
        found = staging.staged(folder, paths) + staging.untracked(folder, paths)
        return {} if git.has("--soft") else dict.fromkeys(found, False)
    return {}


def _judge_commit(
    folder: str, git: GitCommand, pending: dict[str, bool], event: Event, options: Options
) -> Decision | None:
    top = worktree.top(folder)
    # `git commit FILE` leaves the rest of the index out.
    is_partial = git.operands and not git.has("-i --include") and UNKNOWN not in git.first
    staged = staging.staged(folder, git.operands if is_partial else [":/"])
    contents = staging.contents(top, [path for path in staged if path not in pending])
    masker = Masker(event, options)
    for path in (*contents, *(path for path, is_added in pending.items() if is_added)):
        name = os.path.relpath(path, top).replace(os.sep, "/")
        if sources.is_excluded(path, event, options) or not path.startswith(top):
            continue
        if path in contents:
            content = text.decode(contents[path][:MAX_FILE_BYTES])
        else:
            content = "" if os.path.islink(path) else sources.read(path, MAX_FILE_BYTES)
        is_fixture = not _paths.FIXTURES.isdisjoint(name.split("/"))
        if not is_fixture and _is_secret_file(path, content) and not staging.in_head(top, name):
            return _stop("deny", "commit-secret-file", f"the secret file {name}")
        for found in masker.find("" if "\0" in content else content):
            is_real = found.is_known or not is_fixture
            if is_real and not staging.head_holds(top, content[found.start : found.end]):
                verdict = "deny" if found.is_known else "ask"
                return _stop(verdict, "commit-credential", f"a secret ({found.name}) in {name}")
    return None


def _is_secret_file(path: str, content: str) -> bool:
    """An env file with only harmless settings, such as a public address, is an ordinary file."""
    if not _paths.is_secret(path) or os.path.islink(path):
        return False
    return ".env" not in os.path.basename(path) or any(values.in_text(content, ".env"))


def _stop(verdict: str, rule: str, what: str) -> Decision:
    reason = (
        f"hookgen: this commit would add {text.printable(what)} to git's history. Keep secrets in "
        "a git-ignored file, and unstage this one. If it is no secret, it belongs under "
        "mask.exclude in .claude/hookgen.json."
    )
    return Decision(verdict, reason, rule=rule)
