"""Finds the paths of a call, and where they are: in the project, at home, or temporary."""

from __future__ import annotations

import os

from recipes import _paths
from recipes._runtime import Event, Options, worktree
from recipes._shell.arguments import UNKNOWN
from recipes.guard.effects.plan import TMP, CallPlan, Effect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes.guard.policy.files import Checkout

LONGEST_PATH = 4096
MAX_MATCHES = 500
_TEMPORARY = (
    *(above + TMP for above in ("", "/var", "/private", "/private/var")),
    "/dev/shm",  # nosec B108
)


def holds(folder: str, path: str) -> bool:
    """Whether the path is the folder, or inside it."""
    folder, path = os.path.normcase(folder), os.path.normcase(path)
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


class Places:
    """What the rules need to judge one call: its plan, the options, and where things are.

    saw_details: the last effect's verdict depended on more than its kind and path, such as on the
    text written, so the next effect on that path must be judged again.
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
        self._checkouts: dict[str, Checkout] = {}

    def checkout(self, tree: str) -> Checkout | None:
        """Return git's view of a working tree, or None if there is no tree or git will not answer.

        It comes from the event's one `git status`, which the journal needs anyway.
        """
        from recipes._runtime.git.status import Statuses
        from recipes.guard.policy.files import Checkout

        status = self.event.shared(Statuses).of(tree) if tree else None
        if status and tree not in self._checkouts:
            self._checkouts[tree] = Checkout(tree, status)
        return self._checkouts.get(tree)

    def is_in_main_checkout(self, path: str) -> bool:
        """Whether the conversation has a worktree of its own, and the path is in the main one."""
        # The folder where it started still counts after a `cd` out of the worktree.
        for tree in map(worktree.top, (self.project, os.path.realpath(self.event.started_in))):
            if tree and worktree.main_tree(tree) != tree:
                return worktree.top(path) == worktree.main_tree(tree)
        return False

    def relative(self, path: str) -> str:
        """Return the path from the project, with forward slashes, or nothing if it is outside."""
        inside = path[len(self.project) :] if holds(self.project, path) else ""
        return inside.replace(os.sep, "/").lstrip("/")

    def is_generated(self, path: str) -> bool:
        """Whether a path is named like build output.

        Folders that it shares with the project or home are left out. Otherwise a home folder under
        `tmp` or `cache` would make every path look generated.
        """
        from recipes._paths.generated import is_generated

        above = [*worktree.parents(self.project), *worktree.parents(self.home)]
        shared = max((folder for folder in above if holds(folder, path)), key=len, default="")
        is_deep = shared.count(os.sep) > 1 or shared == self.home
        return is_generated(path[len(shared) :] if is_deep else path)

    def spelt(self, path: str) -> str:
        """Return a path with forward slashes, in lower case where the file system ignores case."""
        slashed = path.replace(os.sep, "/")
        return slashed.lower() if _paths.ignores_case(self.project) else slashed

    def temporary_root(self, path: str) -> str:
        """Return the temporary folder that holds a path, unless it is in the project or at home."""
        named = filter(None, map(os.environ.get, ("TMPDIR", "TEMP")))
        for root in (*map(os.path.realpath, named), *map(os.path.abspath, _TEMPORARY)):
            kept = (folder for folder in (self.project, self.home) if holds(root, folder))
            if holds(root, path) and not any(holds(folder, path) for folder in kept):
                return root
        return ""


def targets(effect: Effect) -> list[str]:
    """Return the paths that an effect names, with wildcards matched and `..` and links followed."""
    found = _matches(effect.path) if effect.is_pattern and is_pattern(effect.path) else []
    # Deleting or moving a link leaves its target alone.
    follow_last = effect.kind not in ("delete", "move")
    return [_real(path, follow_last) for path in found or [effect.path]]


def is_pattern(path: str) -> bool:
    return any(mark in path for mark in "*?[(") and not os.path.lexists(path)


def _real(path: str, follow_last: bool) -> str:
    if len(path) > LONGEST_PATH or path.startswith(UNKNOWN):
        return os.path.normpath(path)[-LONGEST_PATH:]
    folder, name = os.path.split(path)
    try:
        if follow_last or name in ("", ".", ".."):
            return _paths.as_stored(os.path.realpath(path))
        return _paths.as_stored(os.path.join(os.path.realpath(folder), name))
    except PermissionError:
        # A link that may not be read, as under /proc, makes realpath raise.
        return os.path.normpath(path)


def _matches(pattern: str) -> list[str]:
    """Match a shell pattern against the disk. Unlike `glob`, this has a bound on the work."""
    if len(pattern) > LONGEST_PATH:
        return []
    drive, rest = os.path.splitdrive(pattern)
    found = [drive + "/"]
    for segment in filter(None, rest.replace(os.sep, "/").split("/")):
        if any(mark in segment for mark in "*?[("):
            found = [path for folder in found for path in _inside(folder, segment)][:MAX_MATCHES]
        else:
            found = [os.path.join(folder, segment) for folder in found]
    ending = "/" if pattern.endswith("/") else ""
    return [path + ending for path in found if os.path.lexists(path + ending)]


def _inside(folder: str, segment: str) -> list[str]:
    try:
        names = sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []
    shown = (name for name in names if segment.startswith(".") or not name.startswith("."))
    pattern = segment.replace("[^", "[!")
    return [os.path.join(folder, name) for name in shown if _fits(name, pattern)]


def _fits(name: str, pattern: str) -> bool:
    """As fnmatch, with one of bash's extended groups, such as `!(a|b)` or `*.@(js|css)`."""
    from fnmatch import fnmatchcase

    opening, _, rest = pattern.partition("(")
    choices, closed, after = rest.partition(")")
    if not (closed and opening.endswith(("!", "@", "+", "?", "*"))):
        return fnmatchcase(name, pattern)
    before = opening[:-1]
    is_listed = any(fnmatchcase(name, before + choice + after) for choice in choices.split("|"))
    if opening.endswith("!"):
        return not is_listed and fnmatchcase(name, f"{before}*{after}")
    # To zsh, `*(N)` is `*` with a qualifier.
    is_qualified = opening.endswith("*") and not after and "|" not in choices and len(choices) < 4
    return is_listed or (is_qualified and fnmatchcase(name, opening))
