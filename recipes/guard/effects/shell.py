"""The state of the shell as a line is followed, and a command that runs in it."""

from __future__ import annotations

import os
import time

from recipes._runtime.facts import native
from recipes._shell.arguments import UNKNOWN, program_name
from recipes._shell.limits import PIECES_IN_COMMAND, Budget, LimitError
from recipes.guard.effects.plan import MAX_SECONDS, CallPlan, Effect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._shell.nodes import Script
    from recipes.guard.effects.plan import Output
    from recipes.guard.effects.selection import FindSelection

# Like UNKNOWN, these private-use characters stand for text that only running the line would give.
NOT_EMPTY = UNKNOWN * 2
UNSET = "\ue001"  # a variable that nothing sets, which is probably empty
DOWNLOAD = "\ue002"
FOUND = "\ue003"  # on both sides of the number of one of the shell's `selections`
SECRET = UNKNOWN + "\ue004"

MAX_EXPANDED = 10_000_000
MAX_PATHS = 5_000
_VARIABLES_IN_PIECE = 100
_MARKS = {ord(mark): "…" for mark in (UNKNOWN, UNSET, DOWNLOAD, FOUND)} | {ord(SECRET[-1]): ""}


def readable(text: str, longest: int = 120) -> str:
    """One short line, with an ellipsis for what is not known."""
    line = " ".join(text[: 2 * longest].translate(_MARKS).split())
    return line if len(line) <= longest else line[:longest] + "…"


def unknown() -> str:
    return UNKNOWN


def absolute(path: str, cwd: str) -> str:
    """A path as the system would look it up. It starts with UNKNOWN if its folder is not known."""
    path = path.replace(UNSET, "").replace(DOWNLOAD, UNKNOWN).replace("\0", "")
    return path if path.startswith(UNKNOWN) else os.path.join(cwd, native(path))


class Shell:
    """What earlier commands in the line have left for later ones. `follow` supplies the methods
    that run code.

    files: the text that the line wrote, by path. tested: paths whose existence it has checked.
    copied: files of which it has made a copy.
    cwd_is_unset: the last `cd` had an unset variable in its path.
    trusts_variables: after `set -u`, a test or a `source`, no variable is taken to be empty.
    branch: the one that the line has switched to.
    staged, saved: the work that it has added to the index, and put in a commit or a stash. Each is
    `all`, `tracked` or nothing.
    applied_stash: it has applied a stash, which may then be dropped.
    has_secret: some variable or output holds one. loaded_secrets: the environment may hold some.
    is_remote: the current command is given to another machine.
    separator: what follows the current command, such as `&&`.
    parsed, followed: the work done so far. Loops and `eval` make it more than the line shows.
    """

    cwd_is_unset = trusts_variables = applied_stash = False
    has_secret = loaded_secrets = is_remote = False
    branch = staged = saved = separator = ""

    def __init__(self, plan: CallPlan, cwd: str) -> None:
        self.plan = plan
        self.cwd = cwd
        self.variables: dict[str, list[str]] = {}
        self.functions: dict[str, Script] = {}
        self.files: dict[str, Output] = {}
        self.tested: set[str] = set()
        self.copied: set[str] = set()
        self.selections: list[FindSelection] = []
        self.parsed = Budget()
        self.followed = Budget()
        self._paths: set[str] = set()
        self._expanded = 0

    def script(self, script: Script, stdin: Output) -> Output:
        raise NotImplementedError

    def evaluate(self, text: str, stdin: Output = unknown) -> Output:
        """Follow text that a command hands to a shell. Text that is not valid runs nothing."""
        raise NotImplementedError

    def run(self, call: Process) -> None:
        raise NotImplementedError

    def output_of(self, call: Process) -> str:
        raise NotImplementedError

    def subshell(self, script: Script, stdin: Output) -> Output:
        saved = self.cwd, self.cwd_is_unset, self.new_scope()
        output = self.script(script, stdin)
        self.cwd, self.cwd_is_unset, self.variables = saved
        return output

    def show(self, output: Output) -> None:
        """This output reaches the screen, and so the model."""
        if self.has_secret and SECRET in output():
            self.plan.risk("secret-print")

    def new_scope(self) -> dict[str, list[str]]:
        """Start a scope, and return the variables to go back to after it."""
        self.followed.spend(len(self.variables) // _VARIABLES_IN_PIECE)
        outside, self.variables = self.variables, dict(self.variables)
        return outside

    def spend(self, characters: int) -> None:
        """A short line can expand to a huge one, and a guard that times out lets the call run."""
        self._expanded += characters
        if self._expanded > MAX_EXPANDED:
            raise LimitError(f"it expands to more than {MAX_EXPANDED:,} characters")
        if time.monotonic() > self.plan.deadline:
            raise LimitError(f"it takes more than {MAX_SECONDS} seconds to follow")

    def count_path(self, path: str) -> None:
        """Each different path will be looked up on the disk, so their number is limited."""
        self.followed.spend(PIECES_IN_COMMAND)
        self._paths.add(path)
        if len(self._paths) > MAX_PATHS:
            raise LimitError(f"it reads or changes more than {MAX_PATHS:,} paths")

    def is_saved(self, file: str) -> bool:
        """Whether the line has put a file's edits in a commit, a stash or a copy."""
        return bool(self.saved) or file in self.copied


class Process:
    """One program that the line would start. `commands` reports its effects through this.

    name: the program without its folder, in lower case. program: as it was typed.
    piped_to: what gets its output: the next command of a pipe, or the wrapper that started it.
    is_remote: it runs on another machine. is_redirected: its output goes to a file.
    branch: the branch that the line has switched to by then, if any.
    """

    printed: Output | None = None
    piped_from: Process | None = None
    piped_to: Process | None = None
    started_by: Process | None = None
    is_redirected = False
    branch = ""

    def __init__(self, shell: Shell, words: list[str], stdin: Output, cwd: str) -> None:
        self.program, *self.args = words
        self.name = program_name(self.program)
        self.cwd = cwd
        self.shell = shell
        self.stdin = stdin
        self.is_remote = shell.is_remote

    def text(self) -> str:
        """Return the command's words, with double quotes around those that hold a space."""
        words = [self.program, *self.args]
        return " ".join(word if word.split() == [word] else f'"{word}"' for word in words)

    def output(self) -> str:
        return self.printed() if self.printed else self.shell.output_of(self)

    def resolve(self, path: str) -> str:
        return os.path.normpath(absolute(path, self.cwd))

    def touch(self, kind: str, path: str, *, recursive: bool = False) -> Effect:
        effect = Effect(kind, absolute(path, self.cwd), recursive=recursive)
        self.shell.count_path(effect.path)
        effect.call = self
        effect.through_unset = UNSET in path or (
            self.shell.cwd_is_unset and not os.path.isabs(path)
        )
        if FOUND in path:
            number, selections = path.strip(FOUND)[:9], self.shell.selections
            is_whole = number.isdecimal() and int(number) < len(selections)
            effect.selection = selections[int(number)] if is_whole else None
            effect.path = effect.selection.root if effect.selection else UNKNOWN
        if path.strip(UNSET):
            self.shell.plan.effects.append(effect)
        return effect

    def risk(self, rule: str, stake: str = "", names: list[str] | None = None) -> Effect:
        effect = self.shell.plan.risk(rule, self.cwd)
        effect.stake, effect.names, effect.call = stake, names or [], self
        return effect

    def start(self, words: list[str], cwd: str = "") -> None:
        """This program runs another, whose output becomes its own."""
        if words:
            inner = Process(self.shell, words, self.stdin, self.resolve(cwd) if cwd else self.cwd)
            inner.piped_to, inner.piped_from = self, self.piped_from
            inner.started_by = self
            self.shell.run(inner)
            self.printed = inner.output

    def text_of(self, path: str) -> str:
        """What the line itself put into a file. No file is opened."""
        if path in ("-", "/dev/stdin"):
            return self.stdin()
        return self.shell.files.get(self.resolve(path), unknown)()
