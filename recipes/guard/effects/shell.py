"""The state of the shell as a line is followed, and a command that runs in it."""

from __future__ import annotations

import os
import time
from collections.abc import Callable

from recipes._runtime.terms import native
from recipes._shell import parse
from recipes._shell.arguments import UNKNOWN, program_name
from recipes._shell.limits import (
    MAX_DEPTH,
    PIECES_IN_COMMAND,
    BadSyntax,
    Budget,
    LimitError,
)
from recipes._shell.nodes import Script
from recipes.guard.effects.plan import MAX_SECONDS, CallPlan, Effect, Output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes.guard.effects.selection import FindSelection

# Like UNKNOWN, these private-use characters stand for text that only running the line would give.
NOT_EMPTY = UNKNOWN * 2
UNSET = "\ue001"  # a variable that nothing sets, which is probably empty
DOWNLOAD = "\ue002"
FOUND = "\ue003"  # on both sides of the number of one of the shell's `selections`
SECRET = UNKNOWN + "\ue004"
# The whole environment, as `env` prints it. A filter may leave only its harmless lines.
ENVIRONMENT = UNKNOWN + "\ue005"

MAX_EXPANDED = 10_000_000
MAX_PATHS = 5_000
_VARIABLES_IN_PIECE = 100
# In characters of expansion. Functions that call each other twice double the work at each step.
_COST_OF_FUNCTION = 500
_MARKS = {ord(mark): "…" for mark in (UNKNOWN, UNSET, DOWNLOAD, FOUND)} | {ord(SECRET[-1]): ""}


def readable(text: str, longest: int = 120) -> str:
    """One short line, with an ellipsis for what is not known."""
    line = " ".join(text[: 2 * longest].translate(_MARKS).split())
    return line if len(line) <= longest else line[:longest] + "…"


def printing(text: str) -> Output:
    return lambda: text


unknown = printing(UNKNOWN)


def absolute(path: str, cwd: str) -> str:
    """A path as the system would look it up. It starts with UNKNOWN if its folder is not known."""
    path = path.replace(UNSET, "").replace(DOWNLOAD, UNKNOWN).replace("\0", "")
    return path if path.startswith(UNKNOWN) else os.path.join(cwd, native(path))


class Shell:
    """What earlier commands in the line have left for later ones.

    Commands can start scripts and other commands, so a shell is given three functions: `follow`
    goes through a script, `describe` reports a program's effects, and `predict` gives its output.

    files: the text that the line wrote, by path. tested: paths whose existence it has checked.
    copied: files of which it has made a copy. folders: those that it has made.
    cwd_is_unset: the last `cd` had an unset variable in its path.
    trusts_variables: after `set -u`, a test or a `source`, no variable is taken to be empty.
    branch: the one that the line has switched to.
    staged, saved: the work that it has added to the index, and put in a commit or a stash. Each is
    `all`, `tracked` or nothing.
    has_stashed, applied_stash: it has made a stash, or applied one that may then be dropped.
    has_secret: some variable or output holds one. loaded_secrets: the environment may hold some.
    host: the other machine that the current command is given to, if any.
    separator: what follows the current command, such as `&&`.
    parsed, followed: the work done so far. Loops and `eval` make it more than the line shows.
    """

    cwd_is_unset = trusts_variables = has_stashed = applied_stash = False
    has_secret = loaded_secrets = False
    branch = staged = saved = separator = host = ""

    def __init__(
        self,
        plan: CallPlan,
        cwd: str,
        follow: Callable[[Shell, Script, Output], Output],
        describe: Callable[[Process], None],
        predict: Callable[[Process], str],
    ) -> None:
        self.plan = plan
        self.cwd = cwd
        self.follow = follow
        self.describe = describe
        self.predict = predict
        self.variables: dict[str, list[str]] = {}
        self.functions: dict[str, Script] = {}
        self.files: dict[str, Output] = {}
        self.tested: set[str] = set()
        self.folders: set[str] = set()
        self.copied: set[str] = set()
        self.selections: list[FindSelection] = []
        self.parsed = Budget()
        self.followed = Budget()
        self._paths: set[str] = set()
        self._expanded = self._depth = 0

    def parse(self, text: str) -> Script:
        """Parse text that a command hands to a shell. Text that is not valid runs nothing."""
        self.spend(len(text) * self._depth)
        try:
            return parse(text, self.parsed)
        except BadSyntax:
            return Script([])

    def evaluate(self, text: str, stdin: Output = unknown) -> Output:
        return self.follow(self, self.parse(text), stdin)

    def subshell(
        self, script: Script, stdin: Output, cwd: str = "", arguments: list[str] | None = None
    ) -> Output:
        """Follow a script whose folder and variables do not outlive it. `arguments` start at $0."""
        saved = self.cwd, self.cwd_is_unset, self.new_scope()
        self.cwd = cwd or self.cwd
        if arguments:
            self.variables.update({"0": arguments[:1], "@": arguments[1:]})
        output = self.follow(self, script, stdin)
        self.cwd, self.cwd_is_unset, self.variables = saved
        return output

    def run(self, call: Process) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise LimitError(f"it is nested more than {MAX_DEPTH} deep")
        self.followed.spend(PIECES_IN_COMMAND + 1 + len(call.args))
        self.plan.calls.append(call)
        call.branch = self.branch
        if call.name == DOWNLOAD:
            call.risk("pipe-to-shell")
        elif call.program in self.functions:
            self._run_function(call)
        else:
            self.describe(call)
        self._depth -= 1

    def _run_function(self, call: Process) -> None:
        self.spend(_COST_OF_FUNCTION)
        # Out of the table while it runs, so that a function which calls itself is followed once.
        body = self.functions.pop(call.program)
        outside, self.variables["@"] = self.variables.get("@", []), call.args
        call.printed = self.follow(self, body, call.stdin)
        self.variables["@"], self.functions[call.program] = outside, body

    def show(self, output: Output) -> None:
        """Report a secret in output that reaches the screen, and so the model."""
        if self.has_secret and SECRET in output():
            self.plan.risk("secret-print")

    def new_scope(self) -> dict[str, list[str]]:
        """Start a scope, and return the variables to go back to after it."""
        self.followed.spend(len(self.variables) // _VARIABLES_IN_PIECE)
        outside, self.variables = self.variables, dict(self.variables)
        return outside

    def spend(self, characters: int) -> None:
        """Count expanded text. A short line can grow huge, and a hook that times out passes it."""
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
        self.is_remote = bool(shell.host)

    def text(self) -> str:
        """Return the command's words, with double quotes around those that hold a space."""
        words = [self.program, *self.args]
        return " ".join(word if word.split() == [word] else f'"{word}"' for word in words)

    def output(self) -> str:
        return self.printed() if self.printed else self.shell.predict(self)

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
        """Follow a program that this one runs, and take its output."""
        if words:
            inner = Process(self.shell, words, self.stdin, self.resolve(cwd) if cwd else self.cwd)
            inner.piped_to, inner.piped_from = self, self.piped_from
            inner.started_by = self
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
