"""Stops a `git commit` that would add a secret file or a credential to the history."""

from __future__ import annotations

import os

from recipes import _paths
from recipes._credentials import sources, values
from recipes._credentials.masker import Masker
from recipes._runtime import Decision, Event, Options, text, worktree
from recipes._runtime.git import staging
from recipes._shell import ParseError, arguments, calls, powershell
from recipes._shell.arguments import UNKNOWN, Arguments

MAX_FILE_BYTES = 2_000_000
_COMMIT_VALUED = (
    "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer --reuse-message"
)


def judge(event: Event, options: Options) -> Decision | None:
    line = powershell.as_bash(event.command) if event.shell == "powershell" else event.command
    try:
        started = [call for call in calls.of(line, event.cwd) if call.name == "git"]
    except ParseError:
        return None
    # What the line has done to the index so far: True for a path that it adds, False if it removes.
    pending: dict[str, bool] = {}
    for call in started:
        given = arguments.subcommand("git", call.args)
        folder = os.path.normpath(os.path.join(call.cwd, *given.values("-C")))
        folder = os.path.realpath(event.cwd if UNKNOWN in folder else folder)
        if not given.operands or not worktree.top(folder):
            continue
        verb, *words = given.operands
        own = Arguments(words, _COMMIT_VALUED if verb == "commit" else "")
        if own.has("--dry-run --help -h"):
            continue
        pending.update(_effect_on_index(verb, own, folder))
        if verb == "commit" and (stop := _judge_commit(folder, own, pending, event, options)):
            return stop
    return None


def _effect_on_index(verb: str, given: Arguments, folder: str) -> dict[str, bool]:
    paths = given.operands
    # Names from a variable or from `xargs` could be any.
    if not paths or any(UNKNOWN in path for path in paths):
        paths = [":/"]
    if verb in ("add", "stage", "update-index") and not given.has("-n"):
        is_forced = bool(given.operands) and (given.has("-f --force") or verb == "update-index")
        found = staging.modified(folder, paths)
        if not given.has("-u --update"):
            found += staging.untracked(folder, paths, with_ignored=is_forced and paths != [":/"])
        return dict.fromkeys(found, True)
    if verb == "commit" and (given.operands or given.has("-a --all")):
        return dict.fromkeys(staging.modified(folder, paths), True)
    if verb in ("rm", "reset") or (verb == "restore" and given.has("-S --staged")):
        paths = [path for path in paths if path != "HEAD"] or [":/"]
        found = staging.staged(folder, paths) + staging.untracked(folder, paths)
        return {} if given.has("--soft") else dict.fromkeys(found, False)
    return {}


def _judge_commit(
    folder: str, given: Arguments, pending: dict[str, bool], event: Event, options: Options
) -> Decision | None:
    top = worktree.top(folder)
    # `git commit FILE` leaves the rest of the index out.
    is_partial = (
        given.operands and not given.has("-i --include") and UNKNOWN not in given.operands[0]
    )
    staged = staging.staged(folder, given.operands if is_partial else [":/"])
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
            is_ours = found.is_known or not is_fixture
            if is_ours and not staging.head_holds(top, content[found.start : found.end]):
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
