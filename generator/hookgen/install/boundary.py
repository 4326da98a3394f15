"""Keeps a command inside its repository, whatever a clone's files and links say."""

import os
from pathlib import Path

from hookgen import git, paths
from hookgen.errors import HookgenError

_MAX_LINKS = 40


def require_inside(root: Path, path: Path) -> None:
    """Refuse a path that leads out of `root` or into `.git`, unless by a link of the user's own."""
    real = Path(os.path.realpath(path))
    if _is_inside(Path(os.path.realpath(root)), real):
        return
    route = path
    for _ in range(_MAX_LINKS):
        steps = [step for step in (*reversed(route.parents), route) if root in step.parents]
        link = next(filter(Path.is_symlink, steps), None)
        if link is None:
            break
        if not _is_the_users(link):
            raise _refusal(link, real)
        route = Path(os.path.normpath(link.parent / link.readlink() / route.relative_to(link)))
        if not _is_inside(root, route):
            return
    raise HookgenError(f"{path} is outside the files of {root}. Nothing was written.")


def require_unlinked(folder: Path, path: Path) -> None:
    """Refuse a clone's link at `path`, or on the way to it from the generated `folder`.

    hookgen replaces and deletes these files as its own, so such a link could cost the user any
    uncommitted file in the repository.
    """
    depth = len(path.parts) - len(folder.parts) if path.is_relative_to(folder) else 0
    for step in (path, *path.parents[:depth]):
        if step.is_symlink() and not _is_the_users(step):
            raise _refusal(step, Path(os.path.realpath(step)))


def _refusal(link: Path, target: Path) -> HookgenError:
    advice = "untrack it with git rm --cached" if git.top(link.parent) else "run git init"
    return HookgenError(
        f"{paths.shown(link)} is a symbolic link that may have come with the repository, "
        f"and leads to {target}. Nothing was written. Delete the link or, if you made it "
        f"yourself, {advice}."
    )


def _is_inside(root: Path, path: Path) -> bool:
    return path.is_relative_to(root) and ".git" not in map(str.lower, path.relative_to(root).parts)


def _is_the_users(link: Path) -> bool:
    """Return True if `link` is untracked. Outside git, it may have come from an archive."""
    return git.top(link.parent) is not None and not git.tracks(link)
