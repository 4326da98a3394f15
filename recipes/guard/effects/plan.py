"""What a tool call would do, before anyone has judged it."""

from __future__ import annotations

import time
from collections.abc import Callable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._runtime.terms import File
    from recipes.guard.effects.selection import FindSelection
    from recipes.guard.effects.shell import Process

# What a command prints. It is worked out only if something uses it.
Output = Callable[[], str]

MAX_SECONDS = 5
TMP = "/tmp"  # nosec B108


class Effect:
    """One thing that a call would do.

    kind: read, write, delete, move or permissions, of a path. Or risk, of what `rule` describes.
    is_pattern: `*`, `?` and `[` in the path are wildcards.
    is_filter: the last part of the path picks files from a search, at any depth.
    recursive: it reaches all that is in a folder, or with `selection` all that `find` selects.
    through_unset: the path is what remains when a variable is empty.
    content: the file's whole new text. edit: what a file tool does to it.
    only_creates: a write that copies a template, and is harmless where no file is yet.
    appends: a write that only adds to the file's end.
    source: the file or folder that is copied or moved over the path.
    destination: the name that a move gives to the path.
    mode: the new permissions, or nothing for a new owner.
    stake: what must be there to lose, in the folder `path`, for a risk to be real. It is one of
    the names in `policy.stakes`, which also says what `names` means for each.
    """

    selection: FindSelection | None = None
    through_unset = is_filter = False
    content: Output | None = None
    edit: File | None = None
    only_creates = appends = False
    source = destination = mode = ""
    rule = ""
    stake = ""
    names: list[str] = []
    call: Process | None = None

    def __init__(
        self, kind: str, path: str = "", *, recursive: bool = False, is_pattern: bool = True
    ) -> None:
        self.kind = kind
        self.path = path
        self.recursive = recursive
        self.is_pattern = is_pattern


class CallPlan:
    """The commands of one tool call and their effects.

    made: the files and folders that the line makes. problem: why it could not be followed.
    """

    def __init__(self) -> None:
        self.calls: list[Process] = []
        self.effects: list[Effect] = []
        self.made: set[str] = set()
        self.problem = ""
        self.deadline = time.monotonic() + MAX_SECONDS

    def risk(self, rule: str, folder: str = "") -> Effect:
        effect = Effect("risk", folder)
        effect.rule = rule
        self.effects.append(effect)
        return effect
