"""Where the paths of a call are: in the project, at home, or in a temporary folder."""

from __future__ import annotations

import os

from recipes import _paths
from recipes._runtime import Event, Options, worktree
from recipes._shell.arguments import UNKNOWN
from recipes.guard.effects.plan import TMP, CallPlan, Effect

_LONGEST_PATH = 4096
_TEMPORARY = (
    *(above + TMP for above in ("", "/var", "/private", "/private/var")),
    "/dev/shm",  # nosec B108
)


def holds(folder: str, path: str) -> bool:
    """Whether the path is the folder, or inside it."""
    folder, path = os.path.normcase(folder), os.path.normcase(path)
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


class Places:
    """Where things are for this call, and the team's options.

    saw_details: the last verdict depended on more than the effect's kind and path, such as on the
    text written, so it cannot be reused for another effect on that path.
    moved_onto: the files that the effects so far have moved onto each name.
    """

    saw_details = False

    def __init__(self, plan: CallPlan, event: Event, options: Options) -> None:
        self.plan = plan
        self.event = event
        self.options = options
        self.project = _paths.as_stored(os.path.realpath(event.project))
        self.home = os.path.realpath(os.path.expanduser("~"))
        self.moved_onto: dict[str, set[str]] = {}
        # The conversation's linked worktree, if it has one, even after a `cd` out of it.
        trees = (worktree.top(os.path.realpath(path)) for path in (self.project, event.started_in))
        self.linked_tree = next((tree for tree in trees if tree and worktree.is_linked(tree)), "")

    def is_in_main_checkout(self, path: str) -> bool:
        """Whether the conversation has a worktree of its own, and the path is in the main one."""
        main = worktree.main_tree(self.linked_tree) if self.linked_tree else ""
        return main != self.linked_tree and worktree.top(path) == main

    def relative(self, path: str) -> str:
        """The path from the project, with forward slashes, or nothing if it is outside."""
        inside = path[len(self.project) :] if holds(self.project, path) else ""
        return inside.replace(os.sep, "/").lstrip("/")

    def distinct_part(self, path: str) -> str:
        """Return the path without the folders that it shares with the project or the home folder.

        A home folder under `tmp` or `cache` must not make the path look like build output.
        """
        above = [*worktree.parents(self.project), *worktree.parents(self.home)]
        shared = max((folder for folder in above if holds(folder, path)), key=len, default="")
        return path[len(shared) :] if shared.count(os.sep) > 1 or shared == self.home else path

    def spelt(self, path: str) -> str:
        """A path with forward slashes, and in lower case where the file system ignores case."""
        slashed = path.replace(os.sep, "/")
        return slashed.lower() if _paths.ignores_case(self.project) else slashed

    def temporary_root(self, path: str) -> str:
        """The temporary folder that holds a path. A project or a home in one does not count."""
        named = filter(None, map(os.environ.get, ("TMPDIR", "TEMP")))
        for root in (*map(os.path.realpath, named), *map(os.path.abspath, _TEMPORARY)):
            kept = (folder for folder in (self.project, self.home) if holds(root, folder))
            if holds(root, path) and not any(holds(folder, path) for folder in kept):
                return root
        return ""


def targets(effect: Effect) -> list[str]:
    """The paths that an effect names, with wildcards matched and `..` and links followed."""
    found = [effect.path]
    if effect.is_pattern and any(mark in effect.path for mark in "*?[("):
        from recipes.guard.policy import wildcards

        found = wildcards.matches(effect.path) or found
    return [_real(path, effect.kind not in ("delete", "move")) for path in found]


def _real(path: str, follow_last: bool) -> str:
    if len(path) > _LONGEST_PATH or path.startswith(UNKNOWN):
        return os.path.normpath(path)[-_LONGEST_PATH:]
    folder, name = os.path.split(path)
    try:
        if follow_last or name in ("", ".", ".."):
            return _paths.as_stored(os.path.realpath(path))
        return _paths.as_stored(os.path.join(os.path.realpath(folder), name))
    except PermissionError:
        # A link that may not be read, as under /proc, makes realpath raise.
        return os.path.normpath(path)
