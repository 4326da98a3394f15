"""The few things that the command line asks of git."""

import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

from hookgen.errors import HookgenError
from recipes._runtime import worktree


class GitFailed(HookgenError):
    pass


def run(
    folder: Path, *arguments: str, timeout: float = 120, env: Mapping[str, str] | None = None
) -> str:
    """What git prints, without the last line end. It never waits for a password."""
    try:
        done = subprocess.run(
            # A clone's folder can pose as a bare repository whose fsmonitor is any program.
            ["git", "-c", "core.fsmonitor=", "-C", str(folder), *arguments],
            env={**os.environ, "GIT_TERMINAL_PROMPT": "0", **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
            check=False,
        )
    except FileNotFoundError:
        raise GitFailed("git is not installed, or not on PATH.") from None
    except subprocess.TimeoutExpired:
        raise GitFailed(f"git gave no answer in {timeout:g} seconds.") from None
    if done.returncode != 0:
        raise GitFailed(f"git failed: {os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def ask(folder: Path, *arguments: str, timeout: float = 120) -> str | None:
    """As `run`, for a question whose answer may be no."""
    try:
        return run(folder, *arguments, timeout=timeout)
    except GitFailed:
        return None


def top(folder: Path) -> Path | None:
    """The top of the working tree around a folder."""
    tree = worktree.top(str(folder))
    return Path(tree) if tree else None


def main_tree(tree: Path) -> Path:
    return Path(worktree.main_tree(str(tree)))


def tracks(path: Path) -> bool:
    """Whether git has the path in its index, in any case of letters."""
    tree = top(path.parent)
    if tree is None:
        return False
    return bool(run(tree, "ls-files", "--", f":(literal,icase){path.relative_to(tree).as_posix()}"))


def ignoring_rules(tree: Path, *paths: str) -> dict[str, str]:
    """For each of these paths that git ignores, the rule, as `file:line:pattern`."""
    options = ["--no-index", "--verbose", "--non-matching"]
    lines = (ask(tree, "check-ignore", *options, "--", *paths) or "").split("\n")
    rules = zip(paths, (line.rpartition("\t")[0] for line in lines), strict=False)
    return {path: rule for path, rule in rules if re.match(r".+?:\d+:(?!!)", rule)}
