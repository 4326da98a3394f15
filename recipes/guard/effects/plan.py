"""What a tool call would do: the programs that it starts, and their effects."""

from __future__ import annotations

import os
import time
from collections.abc import Callable

from recipes._runtime.terms import File, native
from recipes._shell.arguments import UNKNOWN, program_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes.guard.commands.find import FindSelection
    from recipes.guard.effects.shell import Shell

# What a command prints. It is worked out only if something uses it.
Output = Callable[[], str]

MAX_SECONDS = 5
TMP = "/tmp"  # nosec B108
# Like UNKNOWN, these private-use characters stand for text that only running the line would give.
NOT_EMPTY = UNKNOWN * 2
UNSET = "\ue001"  # a variable that nothing sets, which is probably empty
DOWNLOAD = "\ue002"
FOUND = "\ue003"  # around a number, for the files that a `find` selects
SECRET = UNKNOWN + "\ue004"
# The whole environment, as `env` prints it. A filter may leave only its harmless lines.
ENVIRONMENT = UNKNOWN + "\ue005"
_MARKS = {ord(mark): "…" for mark in (UNKNOWN, UNSET, DOWNLOAD, FOUND)} | {ord(SECRET[-1]): ""}


def readable(text: str, longest: int = 120) -> str:
    """Return one short line, with an ellipsis for what is not known."""
    line = " ".join(text[: 2 * longest].translate(_MARKS).split())
    return line if len(line) <= longest else line[:longest] + "…"


def printing(text: str) -> Output:
    return lambda: text


unknown = printing(UNKNOWN)


class Effect:
    """One thing that a call would do to a path.

    kind: read, write, delete, move or permissions. For a `Risk` it is risk.
    is_pattern: `*`, `?` and `[` in the path are wildcards.
    is_filter: the last part of the path picks files from a search, at any depth.
    selection: what a `find` selects under the path.
    recursive: it reaches all that is in a folder, or in each folder that `selection` picks.
    through_unset: the path is what remains when a variable is empty.
    content: the file's whole new text. edit: what a file tool does to it.
    only_creates: a write that copies a template, and is harmless where no file is yet.
    appends: a write that only adds to the file's end.
    source: the file or folder that is copied or moved over the path.
    destination: the name that a move gives to the path.
    mode: the new permissions, or nothing for a new owner.
    call: the program that has the effect. A file tool has none.
    """

    selection: FindSelection | None = None
    through_unset = is_filter = only_creates = appends = False
    content: Output | None = None
    edit: File | None = None
    source = destination = mode = ""
    call: Process | None = None

    def __init__(
        self, kind: str, path: str, *, recursive: bool = False, is_pattern: bool = True
    ) -> None:
        self.kind = kind
        self.path = path
        self.recursive = recursive
        self.is_pattern = is_pattern

    @property
    def reaches_inside(self) -> bool:
        """Whether it reaches files inside the path, if that is a folder."""
        return self.recursive or bool(self.selection)

    @property
    def selected_names(self) -> list[str]:
        """The `-name` patterns of the `find` that selects the files, if any."""
        return self.selection.names if self.selection else []


class Risk(Effect):
    """Harm that `rule` describes, by a command in the folder `path`.

    stake: what must exist for there to be any harm, such as uncommitted `edits`. If it is empty,
    the risk always counts. `policy.stakes` lists the stakes, and what `names` means for each.
    """

    def __init__(
        self, rule: str, folder: str = "", stake: str = "", names: list[str] | None = None
    ) -> None:
        super().__init__("risk", folder)
        self.rule = rule
        self.stake = stake
        self.names = names or []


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


class Process:
    """One program that the line would start. `commands` reports its effects through this.

    name: the program without its folder, in lower case. program: as it was typed.
    piped_to: what gets its output: the next command of a pipe, or the wrapper that started it.
    is_remote: it runs on another machine. is_redirected: its output goes to a file.
    branch: the branch that the line has switched to by then, if any.
    """

    piped_from: Process | None = None
    piped_to: Process | None = None
    started_by: Process | None = None
    is_redirected = False
    branch = ""

    def __init__(self, shell: Shell, words: list[str], stdin: Output = unknown) -> None:
        self.program, *self.args = words
        self.name = program_name(self.program)
        self.cwd = shell.cwd
        self.shell = shell
        self.stdin = stdin
        self.printed = unknown
        self.is_remote = bool(shell.host)

    def text(self) -> str:
        """Return the command's words, with double quotes around those that hold a space."""
        words = [self.program, *self.args]
        return " ".join(word if word.split() == [word] else f'"{word}"' for word in words)

    def output(self) -> str:
        return self.printed()

    def resolve(self, path: str) -> str:
        return os.path.normpath(self._absolute(path))

    def _absolute(self, path: str) -> str:
        """Return the path from the root or from UNKNOWN. `..` stays, since it may follow a link."""
        path = path.replace(UNSET, "").replace(DOWNLOAD, UNKNOWN).replace("\0", "")
        return path if path.startswith(UNKNOWN) else os.path.join(self.cwd, native(path))

    def touch(self, kind: str, path: str, *, recursive: bool = False) -> Effect:
        effect = Effect(kind, self._absolute(path), recursive=recursive)
        self.shell.count_path(effect.path)
        effect.call = self
        is_in_unset_folder = self.shell.cwd_is_unset and not os.path.isabs(path)
        effect.through_unset = UNSET in path or is_in_unset_folder
        if FOUND in path:
            effect.selection = self.shell.selections.get(path)
            effect.path = effect.selection.root if effect.selection else UNKNOWN
        if path.strip(UNSET):
            self.shell.plan.effects.append(effect)
        return effect

    def touch_all(self, kind: str, paths: list[str], *, recursive: bool = False) -> None:
        for path in paths:
            self.touch(kind, path, recursive=recursive)

    def risk(self, rule: str, stake: str = "", names: list[str] | None = None) -> Risk:
        risk = Risk(rule, self.cwd, stake, names)
        risk.call = self
        self.shell.plan.effects.append(risk)
        return risk

    def empties(self, path: str) -> None:
        """Report that the program leaves a file empty, or as it was in some commit."""
        file = self.resolve(path)
        if os.path.isfile(file) and not self.is_remote and not self.shell.is_saved(file):
            self.risk("git-discard", "text", [file]).path = os.path.dirname(file)
            self.risk("delete-data", "data", [file])

    def start(self, words: list[str], cwd: str = "") -> None:
        """Follow a program that this one runs, and take its output."""
        if words:
            inner = Process(self.shell, words, self.stdin)
            inner.cwd = self.resolve(cwd) if cwd else self.cwd
            inner.started_by, inner.piped_to, inner.piped_from = self, self, self.piped_from
            self.shell.run(inner)
            self.printed = inner.output

    def prints_secret(self, text: str = SECRET) -> None:
        self.printed = printing(text)
        self.shell.has_secret = True

    def text_of(self, path: str) -> str:
        """Return what the line itself put into a file. No file is opened."""
        if path in ("-", "/dev/stdin"):
            return self.stdin()
        return self.shell.files.get(self.resolve(path), unknown)()
