"""Follows a parsed line as a shell would, keeping its variables and folder but running nothing.

Every branch of a condition counts as taken.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable

from recipes._shell import PIECES_IN_COMMAND, BadSyntax, Budget, LimitError, check_depth, parse
from recipes._shell.arguments import UNKNOWN
from recipes._shell.nodes import Command, Compound, Pipeline, Redirect, Script
from recipes.guard.effects import plan, words
from recipes.guard.effects.plan import NOT_EMPTY, SECRET, Output, Process, printing, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes.guard.commands.find import FindSelection

MAX_EXPANDED = 10_000_000
MAX_PATHS = 5_000
# Past this many commands, each further loop is followed for its first item only.
MAX_UNROLLED = 2_000
_VARIABLES_IN_PIECE = 100
# What a function call counts as, in expanded characters. Without it, functions that each call the
# next one twice would take exponential time.
_COST_OF_FUNCTION = 500
_SCREEN = ("/dev/stdout", "/dev/stderr", *"0123456789")
_START_UP = (".bashrc", ".bash_profile", ".profile", ".zshrc", ".zprofile", ".zshenv", ".gitconfig")
# These take an environment file's text without showing it.
_LOADERS = ("export", "env", "eval", "declare", "local", "readonly", "source", ".")


class Shell:
    """What earlier commands in the line have left for later ones.

    describe: reports one program's effects. It may have the shell follow further commands.
    files: the text that the line wrote, by path. tested: paths whose existence it has checked.
    copied: files of which it has made a copy. folders: those that it has made.
    selections: what each `find` selects, by the word that stands for it.
    cwd_is_unset: the last `cd` had an unset variable in its path.
    trusts_variables: after `set -u`, a test or a `source`, no variable is taken to be empty.
    branch: the one that the line has switched to.
    staged, saved: the work that it has added to the index, and put in a commit or a stash. Each is
    `all`, `tracked` or nothing.
    has_stashed, applied_stash: it has made a stash, or applied one that may then be dropped.
    has_secret: some variable or output holds one. loaded_secrets: the environment may hold some.
    host: the other machine that the current command is given to, if any.
    separator: what follows the current command, such as `&&`.
    parsed, followed: budgets for text that is parsed again, as by `eval`, and for following it.
    """

    cwd_is_unset = trusts_variables = has_stashed = applied_stash = False
    has_secret = loaded_secrets = False
    branch = staged = saved = separator = host = ""

    def __init__(self, into: plan.CallPlan, cwd: str, describe: Callable[[Process], None]) -> None:
        self.plan = into
        self.cwd = cwd
        self.describe = describe
        self.variables: dict[str, list[str]] = {}
        self.functions: dict[str, Script] = {}
        self.files: dict[str, Output] = {}
        self.tested: set[str] = set()
        self.folders: set[str] = set()
        self.copied: set[str] = set()
        self.selections: dict[str, FindSelection] = {}
        self.parsed = Budget()
        self.followed = Budget()
        self._paths: set[str] = set()
        self._expanded = self._depth = 0

    def follow(self, line: str) -> None:
        """Add the programs and effects of a line of bash to the plan. Raises ParseError."""
        for pipeline in parse(line).pipelines:
            self.show(self._pipeline(pipeline, unknown))

    def parse(self, text: str) -> Script:
        """Parse text that a command hands to a shell. Text that is not valid runs nothing."""
        self.spend(len(text) * self._depth)
        try:
            return parse(text, self.parsed)
        except BadSyntax:
            return Script([])

    def evaluate(self, script: Script, stdin: Output = unknown) -> Output:
        return _joined([self._pipeline(pipeline, stdin) for pipeline in script.pipelines])

    def subshell(
        self, script: Script, stdin: Output = unknown, cwd: str = "", words: list[str] | None = None
    ) -> Output:
        """Follow a script whose folder and variables do not outlive it. `words` start at $0."""
        saved = self.cwd, self.cwd_is_unset, self.new_scope()
        self.cwd = cwd or self.cwd
        if words:
            self.variables.update({"0": words[:1], "@": words[1:]})
        output = self.evaluate(script, stdin)
        self.cwd, self.cwd_is_unset, self.variables = saved
        return output

    def run(self, call: Process) -> None:
        self._depth += 1
        check_depth(self._depth)
        self.followed.spend(PIECES_IN_COMMAND + 1 + len(call.args))
        self.plan.calls.append(call)
        call.branch = self.branch
        if call.program in self.functions:
            self.spend(_COST_OF_FUNCTION)
            # Out of the table while it runs, so a function that calls itself is followed once.
            body = self.functions.pop(call.program)
            outside, self.variables["@"] = self.variables.get("@", []), call.args
            call.printed = self.evaluate(body, call.stdin)
            self.variables["@"], self.functions[call.program] = outside, body
        else:
            self.describe(call)
        self._depth -= 1

    def show(self, output: Output) -> None:
        """Report a secret in output that reaches the screen, and so the model."""
        if self.has_secret and SECRET in output():
            self.plan.effects.append(plan.Risk("secret-print"))

    def new_scope(self) -> dict[str, list[str]]:
        """Start a scope, and return the variables to go back to after it."""
        self.followed.spend(len(self.variables) // _VARIABLES_IN_PIECE)
        outside, self.variables = self.variables, dict(self.variables)
        return outside

    def spend(self, characters: int) -> None:
        """Count expanded text, and stop in time: if the hook timed out, the call would run."""
        self._expanded += characters
        if self._expanded > MAX_EXPANDED:
            raise LimitError(f"it expands to more than {MAX_EXPANDED:,} characters")
        if time.monotonic() > self.plan.deadline:
            raise LimitError(f"it takes more than {plan.MAX_SECONDS} seconds to follow")

    def count_path(self, path: str) -> None:
        """Each different path will be looked up on the disk, so their number is limited."""
        self.followed.spend(PIECES_IN_COMMAND)
        self._paths.add(path)
        if len(self._paths) > MAX_PATHS:
            raise LimitError(f"it reads or changes more than {MAX_PATHS:,} paths")

    def is_saved(self, file: str) -> bool:
        """Whether the line has put a file's edits in a commit, a stash or a copy."""
        return bool(self.saved) or file in self.copied

    def _pipeline(self, pipeline: Pipeline, stdin: Output) -> Output:
        cwd, before = self.cwd, None
        for node in pipeline.commands:
            self.separator = pipeline.separator
            if isinstance(node, Command):
                call = self._simple(node, stdin, before)
            else:
                call = Process(self, [node.kind], stdin)
                _redirect(call, node.redirects)
                call.printed = self._compound(node, call.stdin)
            if before:
                before.piped_to = call
            before = call
            stdin = printing("") if call.is_redirected else call.output
            if len(pipeline.commands) > 1 or pipeline.separator == "&":
                self.cwd = cwd
        return stdin

    def _compound(self, node: Compound, stdin: Output) -> Output:
        if node.kind == "function":
            self.functions[node.name] = node.bodies[0]
            return printing("")
        if node.kind == "(":
            return self.subshell(node.bodies[0], stdin)
        if node.kind == "{":
            return self.evaluate(node.bodies[0], stdin)
        items = words.expand(node.words, self)
        if node.kind == "[[":
            self.describe(Process(self, ["test", *items]))
        if node.kind in ("for", "while", "until", "(("):
            # One pass of a loop may stand for many, in which a counter has other values.
            counters = [name for name, value in self.variables.items() if "".join(value).isdigit()]
            if node.kind == "((":
                counters += re.findall(r"[A-Za-z_]\w*", "".join(items))
            self.variables.update({name: [NOT_EMPTY] for name in counters})
        if node.name:  # Only `for` and `select` name a variable.
            return self._loop(node, items if node.words else self.variables.get("@", []), stdin)
        cwd, outputs = self.cwd, []
        for body in node.bodies:
            outputs.append(self.evaluate(body, stdin))
            if node.kind == "case":
                self.cwd = cwd
        return lambda: SECRET if self.has_secret and SECRET in _joined(outputs)() else UNKNOWN

    def _loop(self, node: Compound, items: list[str], stdin: Output) -> Output:
        outputs = []
        for item in items or [UNKNOWN]:
            self.variables[node.name] = [NOT_EMPTY if item == UNKNOWN else item]
            outputs.append(self.evaluate(node.bodies[0], stdin))
            self.spend(1)
            if len(self.plan.calls) > MAX_UNROLLED:
                break
        return _joined(outputs)

    def _simple(self, node: Command, stdin: Output, piped_from: Process | None) -> Process:
        first_effect = len(self.plan.effects)
        self.followed.spend(len(node.assignments))
        values = [words.assigned(assignment.value, self) for assignment in node.assignments]
        self._forget_loading(first_effect)
        fields = words.expand(node.words, self)
        if fields and fields[0] in _LOADERS:
            self._forget_loading(first_effect)
        call = Process(self, fields or [":"], stdin)
        call.piped_from = piped_from
        _redirect(call, node.redirects)
        outside = self.new_scope() if fields and values else self.variables
        for assignment, items in zip(node.assignments, values):
            earlier = self.variables.get(assignment.name, []) if assignment.append else []
            is_text = len(earlier) == 1 and not words.array_in(assignment.value)
            value = [earlier[0] + items[0]] if is_text else earlier + items
            self.variables[assignment.name] = value
        if fields:
            self.run(call)
            self.variables = outside
        else:
            call.printed = printing("")
        return call

    def _forget_loading(self, first: int) -> None:
        """Drop the reads of env files from effect `first` on. Their text went into variables."""
        for effect in self.plan.effects[first:]:
            if effect.kind == "read" and ".env" in os.path.basename(effect.path):
                self.plan.effects.remove(effect)
                self.loaded_secrets = True


def _joined(outputs: list[Output]) -> Output:
    return lambda: "\n".join(filter(None, (output().rstrip("\n") for output in outputs)))


def _redirect(call: Process, redirects: list[Redirect]) -> None:
    for redirect in redirects:
        target = words.joined(redirect.target, call.shell)
        if redirect.operator.startswith("<<"):
            call.stdin = printing(target)
        elif redirect.operator == "<" and target.endswith("/environ"):
            call.shell.has_secret, call.stdin = True, printing(SECRET)
        elif redirect.operator == "<":
            call.stdin = call.shell.files.get(call.resolve(target), unknown)
            if call.name not in ("read", "wc"):
                call.touch("read", target)
        elif ">" in redirect.operator:
            _redirect_output(call, redirect, target)


def _redirect_output(call: Process, redirect: Redirect, target: str) -> None:
    is_stdout = redirect.descriptor in ("", "1")
    if is_stdout:
        call.is_redirected = target not in _SCREEN
    if target in ("/dev/null", "-", *_SCREEN):
        return
    effect, file = call.touch("write", target), call.resolve(target)
    effect.appends = ">>" in redirect.operator
    if is_stdout:
        call.shell.files[file] = call.output
    if effect.appends or not is_stdout:
        return
    effect.content = call.output
    home = os.path.normpath(os.path.expanduser("~"))
    if target.endswith(_START_UP) and os.path.dirname(file) == home:
        call.touch("delete", target)  # `> ~/.bashrc` is nearly always a typo for `>>`.
    elif _loses_old_text(call, target):
        call.empties(target)


def _loses_old_text(call: Process, target: str) -> bool:
    """Find `: > a`, `git show HEAD:a > a` and `sort a > a`, which empties its own input."""
    if call.name == "git":
        return "show" in call.args or "cat-file" in call.args
    is_silent = call.name in (":", "true") or call.args == ["/dev/null"]
    return is_silent or (target in call.args and call.name not in ("echo", "printf"))
