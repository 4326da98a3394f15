"""The questions that the command line asks of git. No other module spells out git's flags."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from hookgen import process
from hookgen.errors import HookgenError
from recipes._runtime import worktree

_SECONDS = 120
_REACH_SECONDS = 10
# A fixed author and date give teammates who commit the same files the same commit.
_COMMITTER = {
    "GIT_AUTHOR_NAME": "hookgen",
    "GIT_AUTHOR_EMAIL": "-",
    "GIT_AUTHOR_DATE": "2026-01-01T00:00:00Z",
    "GIT_COMMITTER_NAME": "hookgen",
    "GIT_COMMITTER_EMAIL": "-",
    "GIT_COMMITTER_DATE": "2026-01-01T00:00:00Z",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
}


class GitFailed(HookgenError):
    pass


def top(folder: Path) -> Path | None:
    """Return the top of the working tree around `folder`."""
    tree = worktree.top(str(folder))
    return Path(tree) if tree else None


def main_tree(tree: Path) -> Path:
    return Path(worktree.main_tree(str(tree)))


def worktrees(tree: Path) -> list[Path]:
    """Return every working tree of the repository, the main one first."""
    listing = _ask(tree, "worktree", "list", "--porcelain") or ""
    return [Path(path) for path in re.findall(r"(?m)^worktree (.*)$", listing)]


def require_usable(tree: Path) -> None:
    """Raise GitFailed if git refuses the repository, as it does one that another user owns."""
    _run(tree, "rev-parse")


def setting(folder: Path, name: str, *, local: bool = False) -> str:
    """Return a value of git's configuration, or an empty string."""
    return _ask(folder, "config", *(["--local"] if local else []), name) or ""


def tracks(path: Path) -> bool:
    """Return whether git has `path` in its index, in any case of letters."""
    tree = top(path.parent)
    if tree is None:
        return False
    return bool(
        _run(tree, "ls-files", "--", f":(literal,icase){path.relative_to(tree).as_posix()}")
    )


def ignores(tree: Path, path: Path) -> bool:
    return _ask(tree, "check-ignore", "--", str(path)) is not None


def ignoring_rules(tree: Path, *paths: str) -> dict[str, str]:
    """Return the rule, as `file:line:pattern`, for each of `paths` that git ignores."""
    options = ["--no-index", "--verbose", "--non-matching"]
    lines = (_ask(tree, "check-ignore", *options, "--", *paths) or "").split("\n")
    rules = zip(paths, (line.rpartition("\t")[0] for line in lines), strict=False)
    return {path: rule for path, rule in rules if re.match(r".+?:\d+:(?!!)", rule)}


def listed_files(folder: Path) -> list[str] | None:
    """Return the files under `folder` that git tracks or would add, or None outside git."""
    listing = _ask(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return None if listing is None else listing.split("\0")[:-1]


def changed_files(tree: Path) -> list[str]:
    """Return the files that are untracked or differ from HEAD."""
    options = ["--porcelain", "-z", "-uall", "--no-renames"]
    status = _run(tree, "--no-optional-locks", "status", *options)
    return sorted({entry[3:] for entry in status.split("\0") if entry})


def committed(path: Path, commit: str = "HEAD") -> bytes | None:
    """Return a file's content at `commit`, or None."""
    tree = top(path.parent)
    if tree is None:
        return None
    done = _start(tree, "cat-file", "blob", f"{commit}:{path.relative_to(tree).as_posix()}")
    return done.stdout if done.status == 0 else None


def before_conflict(path: Path) -> str:
    """Return the common ancestor's text of a file that is in conflict, or an empty string."""
    return os.fsdecode(committed(path, ":1") or b"")


def before_last_deletion(folder: Path) -> str:
    """Return the commit before the last one that deleted a file in `folder`, or else HEAD."""
    options = ["-1", "--format=%H", "--diff-filter=D", "--no-renames", "--no-show-signature"]
    commit = _ask(folder, "log", *options, "--", ".")
    return f"{commit}^" if commit else "HEAD"


def has_commit(repository: Path, commit: str) -> bool:
    return _ask(repository, "cat-file", "-t", "--end-of-options", commit) is not None


def is_ancestor(repository: Path, earlier: str, later: str) -> bool:
    arguments = ["merge-base", "--is-ancestor", "--end-of-options", earlier, later]
    return _ask(repository, *arguments) is not None


def tags(repository: Path) -> list[str]:
    return _run(repository, "tag").split()


def describe(repository: Path, commit: str = "HEAD") -> str:
    """Return a commit's name, as copier records it."""
    return _run(repository, "describe", "--tags", "--always", commit)


def blob_ids(repository: Path, commit: str, *paths: str) -> dict[str, str]:
    """Return the id of each file that `commit` has under `paths`."""
    listing = _ask(repository, "ls-tree", "-rz", commit, "--", *paths) or ""
    rows = (row.split("\t", 1) for row in listing.split("\0") if row)
    return {name: about.split()[2] for about, name in rows}


def remotes_with(repository: Path, commit: str) -> list[str]:
    """Return the address of each remote that had `commit` at the last fetch."""
    listing = _ask(repository, "branch", "--remotes", "--contains", commit, "--format=%(refname)")
    names = dict.fromkeys(ref.split("/")[2] for ref in (listing or "").split())
    return [url for name in names if (url := setting(repository, f"remote.{name}.url"))]


def is_reachable(url: str) -> bool:
    return _start(Path.cwd(), "ls-remote", "--", url, "HEAD", timeout=_REACH_SECONDS).status == 0


def init(folder: Path) -> None:
    _run(folder, "init")


def clone(url: str, folder: Path, *, newest_only: bool = False) -> None:
    """Clone into the empty `folder`: the newest files, or else all history and no files."""
    _run(
        folder, "clone", "--quiet", "--depth=1" if newest_only else "--no-checkout", "--", url, "."
    )


def check_out(repository: Path, ref: str) -> None:
    commit = _run(repository, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    _run(repository, "-c", "core.autocrlf=false", "checkout", "--quiet", "--detach", commit)


def commit_everything(folder: Path, message: str, settings: Mapping[str, str]) -> None:
    """Commit a folder of hookgen's own, which need not be a repository yet."""
    steps = [["init", "--initial-branch=main"], ["add", "--all", "--force"]]
    steps += [["config", name, value] for name, value in settings.items()]
    for step in (*steps, ["commit", "--allow-empty", "--message", message]):
        _run(folder, "-c", "gc.auto=0", *step, env=_COMMITTER)


def _start(
    folder: Path, *arguments: str, timeout: float = _SECONDS, env: Mapping[str, str] | None = None
) -> process.Exited:
    """Run git, which never waits for a password."""
    return process.run(
        # A clone's folder can pose as a bare repository whose fsmonitor is any program.
        ["git", "-c", "core.fsmonitor=", "-C", folder, *arguments],
        env={**os.environ, "GIT_TERMINAL_PROMPT": "0", **(env or {})},
        timeout=timeout,
    )


def _run(folder: Path, *arguments: str, env: Mapping[str, str] | None = None) -> str:
    """Return what git prints, without the last line end."""
    done = _start(folder, *arguments, env=env)
    if done.status == process.CANNOT_START:
        raise GitFailed("git is not installed, or not on PATH.")
    if done.status is None:
        raise GitFailed(f"git gave no answer in {_SECONDS} seconds.")
    if done.status != 0:
        raise GitFailed(f"git failed: {done.errors.strip()}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def _ask(folder: Path, *arguments: str) -> str | None:
    """Return what git prints, or None if it fails."""
    try:
        return _run(folder, *arguments)
    except GitFailed:
        return None
