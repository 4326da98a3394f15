"""Git commands that can lose commits, here or on a remote."""

from __future__ import annotations

from recipes._runtime import worktree
from recipes._runtime.git import history
from recipes._shell.arguments import Arguments
from recipes.guard.effects.shell import Process

_SHARED = ("main", "master", "trunk", "develop", "production", "prod", "release")
# A push to a remote of one of these names deploys.
_HOSTS = ("heroku", "dokku", "production", "prod", "live")
_PUSH_VALUED = "-o --push-option --repo --receive-pack"


def branch_of(call: Process) -> str:
    """The branch that is checked out when the call runs."""
    tree = worktree.top(call.cwd)
    return call.branch or (history.branch(tree) if tree else "")


def pushed_branches(call: Process, words: list[str]) -> list[str]:
    """The branches on the remote that `git push` with these arguments changes."""
    names = [
        spec.lstrip("+").rpartition(":")[2] for spec in Arguments(words, _PUSH_VALUED).operands[1:]
    ]
    return [
        branch_of(call) if name in ("HEAD", "@") else name.removeprefix("refs/heads/")
        for name in names or ["HEAD"]
    ]


def _is_shared(branch: str) -> bool:
    return branch in _SHARED or branch.startswith("release/")


def _push(call: Process, words: list[str]) -> None:
    given = Arguments(words, _PUSH_VALUED)
    marks = {spec[:1] for spec in given.operands[1:]}
    if given.has("-n --dry-run"):
        return
    is_blind = given.has("-f --force --mirror --prune") or "+" in marks
    replaces = given.has("--force-with-lease -d --delete") or ":" in marks
    is_shared = given.has("--all") or any(map(_is_shared, pushed_branches(call, words)))
    if is_blind or (replaces and is_shared):
        call.risk("git-force-push")
    elif "".join(given.operands[:1]) in _HOSTS:
        call.risk("deploy")


def _stash(call: Process, words: list[str]) -> None:
    given = Arguments(words, "-m --message")
    verb, *rest = given.operands or ["push"]
    shell = call.shell
    shell.has_stashed |= verb in ("push", "save") or "--" in words
    if verb == "clear" or (verb == "drop" and not shell.applied_stash):
        call.risk("git-history")
    elif verb in ("pop", "apply"):
        # Applying a stash by its name is deliberate, and leaves it there for its owner.
        if verb == "pop" or not rest:
            stake = "stash-if-clean" if shell.has_stashed and not rest else "stash"
            call.risk("foreign-stash", stake, rest[:1] or ["0"])
        shell.saved, shell.applied_stash = "", True
    elif verb == "save" or (verb == "push" and not rest):
        shell.saved = "all" if given.has("-u -a --include-untracked --all") else "tracked"
        if shell.saved == "all":
            call.risk("hooks-missing", "new-hooks")


def _branch(call: Process, words: list[str]) -> None:
    given = Arguments(words)
    if given.has("-D") or (given.has("-d --delete") and given.has("-f --force")):
        is_shared = any(map(_is_shared, given.operands))
        call.risk("git-history", "" if is_shared else "branches", given.operands)


SUBCOMMANDS = {"push": _push, "stash": _stash, "branch": _branch}
