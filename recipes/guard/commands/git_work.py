"""Git commands that can throw away work which is not committed."""

from __future__ import annotations

import os

from recipes._runtime import worktree
from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.effects.shell import FOUND, Process, Shell, unknown

_REDOES_CONFLICT = "--ours --theirs -m --merge --conflict"


def _discards(call: Process, paths: list[str], *, staged_too: bool = True) -> None:
    """Report that edits under `paths` would be lost, or with no paths those in the whole tree."""
    if not all(call.shell.is_saved(call.resolve(path)) for path in paths or ["."]):
        wanted = ["." if UNKNOWN in path or FOUND in path else path for path in paths]
        call.risk("git-discard", "changes" if staged_too else "edits", wanted)


def _reset(call: Process, words: list[str]) -> None:
    given = Arguments(words)
    if given.has("--hard"):
        _discards(call, [])
    if given.has("--merge"):
        call.risk("git-discard", "resolutions")
    if given.has("--hard") and given.operands:
        call.risk("hooks-missing", "hooks", given.operands[:1])
        call.risk("git-history", "commits", given.operands[:1])


def _checkout(call: Process, words: list[str]) -> None:
    given = Arguments(words, "-b -B --orphan")
    if given.has(_REDOES_CONFLICT):
        call.risk("git-discard", "resolutions", given.operands)
        return
    if "--" in words:
        paths = words[words.index("--") + 1 :]
    else:
        paths = [word for word in given.operands if _is_path(call, word)]
    if paths:
        _discards(call, paths, staged_too=len(paths) < len(given.operands))
        _rewrites(call, paths if len(paths) < len(given.operands) else [])
    else:
        _switch(call, words)


def _abandon(call: Process, words: list[str]) -> None:
    """`git merge --abort`, and the same for a rebase, a cherry-pick, a revert or `am`."""
    if "--abort" in words or "--skip" in words:
        call.risk("git-discard", "resolutions")
    if "--abort" in words and "rebase" in call.args:
        call.risk("git-history", "rebased")


def _is_path(call: Process, word: str) -> bool:
    """`git checkout docs` may mean a branch, but is asked about only if docs/ has changes."""
    return word.startswith((":", FOUND)) or "*" in word or os.path.lexists(call.resolve(word))


def _switch(call: Process, words: list[str]) -> None:
    given = Arguments(words, "-b -B -c -C --create --orphan")
    if given.has("-f --force --discard-changes"):
        _discards(call, [])
    for branch in (given.values("-b -B -c -C --create --orphan") or given.operands)[:1]:
        call.shell.branch = branch
    for commit in given.operands[:1]:
        call.risk("hooks-missing", "hooks", ["@{-1}" if commit == "-" else commit])
    # Unlike `checkout --orphan`, this removes every tracked file.
    if given.has("--orphan") and "switch" in call.args:
        call.risk("hooks-missing", "hooks")


def _restore(call: Process, words: list[str]) -> None:
    given = Arguments(words, "-s --source")
    staged = given.has("-S --staged")
    if given.has(_REDOES_CONFLICT):
        call.risk("git-discard", "resolutions", given.operands)
    elif given.operands and (given.has("-W --worktree") or not staged):
        _discards(call, given.operands, staged_too=staged or given.has("-s --source"))
        _rewrites(call, given.operands if given.has("-s --source") else [])


def _rewrites(call: Process, paths: list[str]) -> None:
    """Report files taken from another commit as writes, so that protected paths are checked."""
    for path in paths:
        call.touch("write", path)


def _clean(call: Process, words: list[str]) -> None:
    given = Arguments(words, "-e --exclude")
    if given.has("-n --dry-run") or (call.shell.saved == "all" and not given.has("-x -X")):
        return
    flags = [flag for flag in ("-x", "-X", "-d") if given.has(flag)]
    # Only a second -f takes nested repositories and worktrees.
    forces = [word.count("f") for word in words if word[:1] == "-" and word[1:2] != "-"]
    if sum(forces) + words.count("--force") > 1:
        flags.append("-ff")
    flags += [f"--exclude={pattern}" for pattern in given.values("-e --exclude")]
    call.risk("git-clean", "untracked", [*flags, "--", *given.operands])


def _remove(call: Process, words: list[str]) -> None:
    given = Arguments(words)
    if given.has("--cached -n --dry-run") or not given.operands:
        return
    if given.has("-f --force"):
        _discards(call, given.operands)
    for path in given.operands:
        # Git keeps the text, so this is no more than a move.
        call.touch("move", path, recursive=given.has("-r"))


def _worktree(call: Process, words: list[str]) -> None:
    given = Arguments(words, "-b -B")
    verb, path, *_ = [*given.operands, "", ""]
    folder = call.resolve(path)
    if verb == "add":
        call.shell.plan.made.add(folder)
    elif verb == "remove" and given.has("-f --force"):
        call.risk("git-discard", "worktrees", [UNKNOWN if path == UNKNOWN else folder])


def discard_worktree(tool: str, shell: Shell) -> None:
    """Report a tool that removes the worktree around the working folder, and its branch."""
    call, tree = Process(shell, [tool], unknown, shell.cwd), worktree.top(shell.cwd)
    call.name = tool
    if tree and worktree.is_linked(tree):
        call.risk("git-discard", "worktrees", [tree])
        call.risk("git-history", "branches", ["HEAD"])


def _overwrite(call: Process, words: list[str]) -> None:
    given = Arguments(words)
    forces = given.has("-f --force") or (given.has("--reset") and given.has("-u"))
    if forces and not given.has("--prefix"):
        _discards(call, [])


SUBCOMMANDS = {
    **dict.fromkeys(("merge", "rebase", "cherry-pick", "revert", "am"), _abandon),
    "reset": _reset,
    "checkout": _checkout,
    "switch": _switch,
    "restore": _restore,
    "clean": _clean,
    "rm": _remove,
    "worktree": _worktree,
    "read-tree": _overwrite,
    "checkout-index": _overwrite,
}
