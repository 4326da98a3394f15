"""Follows a parsed line as a shell would, keeping its variables and folder but running nothing."""

from __future__ import annotations

import gc
import os
import time

from recipes._shell import MAX_DEPTH, LimitError, ParseError, parse
from recipes._shell.limits import PIECES_IN_COMMAND, Budget
from recipes._shell.nodes import Command, Compound, Pipeline, Redirect, Script
from recipes.guard import commands
from recipes.guard.effects import DOWNLOAD, MAX_SECONDS, Call, Plan, unknown, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes.guard.commands.find import Selection
    from recipes.guard.effects import Output

MAX_EXPANDED = 10_000_000
MAX_PATHS = 5_000
_VARIABLES_IN_PIECE = 100
_WRITES = (">", ">>", ">|", "&>", "&>>", ">&", "<>")
_STREAMS = ("/dev/null", "/dev/stdout", "/dev/stderr", "-", *"0123456789")
# These take an environment file's text without showing it.
_LOADERS = ("export", "env", "eval", "declare", "local", "readonly", "source", ".")


def follow(line: str, tool: str, cwd: str, plan: Plan) -> None:
    shell = Shell(plan, cwd)
    # A long line makes millions of objects and no garbage; looking for some would triple the time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        if tool == "PowerShell":
            from recipes.guard.commands import powershell

            powershell.follow(line, shell)
        else:
            shell.script(parse(line), unknown)
    except ParseError as error:
        plan.give_up(str(error))
    except RecursionError:
        plan.give_up("it is nested too deeply")
    finally:
        if was_collecting:
            gc.enable()


class Shell:
    """What earlier commands in the line have left for later ones.

    files: the text that the line wrote, by path. tested: paths whose existence it has checked.
    lost_way: a `cd` went through an unset variable. noted: other facts, such as a `git stash`.
    copied: files of which it has made a copy.
    parsed, followed: the work done so far. Loops and `eval` make it more than the line shows.
    """

    def __init__(self, plan: Plan, cwd: str) -> None:
        self.plan = plan
        self.cwd = cwd
        self.variables: dict[str, list[str]] = {}
        self.functions: dict[str, Script] = {}
        self.files: dict[str, Output] = {}
        self.tested: set[str] = set()
        self.copied: set[str] = set()
        self.selections: list[Selection] = []
        self.noted: dict[str, str] = {}
        self.lost_way = False
        self.separator = ""
        self.parsed = Budget()
        self.followed = Budget()
        self._paths: set[str] = set()
        self._depth = 0
        self._expanded = 0

    def spend(self, characters: int) -> None:
        """A short line can expand to a huge one, and a guard that times out lets the call run."""
        self._expanded += characters
        if self._expanded > MAX_EXPANDED:
            raise LimitError(f"it expands to more than {MAX_EXPANDED:,} characters")
        if time.monotonic() > self.plan.deadline:
            raise LimitError(f"it takes more than {MAX_SECONDS} seconds to follow")

    def note_path(self, path: str) -> None:
        """Each different path will be looked up on the disk."""
        self.followed.spend(PIECES_IN_COMMAND)
        self._paths.add(path)
        if len(self._paths) > MAX_PATHS:
            raise LimitError(f"it reads or changes more than {MAX_PATHS:,} paths")

    def is_saved(self, file: str) -> bool:
        """Whether the line has put a file's edits in a commit, a stash or a copy."""
        return "saved" in self.noted or file in self.copied

    def own_variables(self) -> dict[str, list[str]]:
        """Start a scope, and return the variables to go back to after it."""
        self.followed.spend(len(self.variables) // _VARIABLES_IN_PIECE)
        outside, self.variables = self.variables, dict(self.variables)
        return outside

    def script(self, script: Script, stdin: Output) -> Output:
        outputs = [self._pipeline(pipeline, stdin) for pipeline in script.pipelines]
        return lambda: "\n".join(filter(None, (output().rstrip("\n") for output in outputs)))

    def subshell(self, script: Script, stdin: Output) -> Output:
        saved = self.cwd, self.lost_way, self.own_variables()
        output = self.script(script, stdin)
        self.cwd, self.lost_way, self.variables = saved
        return output

    def evaluate(self, text: str, stdin: Output = unknown) -> Output:
        """Follow text that a command hands to a shell. Text that is not valid runs nothing."""
        self.spend(len(text) * self._depth)
        try:
            script = parse(text, self.parsed)
        except LimitError:
            raise
        except ParseError:
            return unknown
        return self.script(script, stdin)

    def run(self, call: Call) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise LimitError(f"it is nested more than {MAX_DEPTH} deep")
        self.followed.spend(PIECES_IN_COMMAND + 1 + len(call.args))
        self.plan.calls.append(call)
        call.branch = self.noted.get("branch", "")
        if call.name == DOWNLOAD:
            call.risk("pipe-to-shell")
        elif call.program in self.functions:
            from recipes.guard.effects import flow

            flow.call_function(call)
        else:
            commands.describe(call)
        self._depth -= 1

    def _pipeline(self, pipeline: Pipeline, stdin: Output) -> Output:
        cwd, before = self.cwd, None
        for node in pipeline.commands:
            self.separator = pipeline.separator
            call = (
                self._simple(node, stdin)
                if isinstance(node, Command)
                else self._compound(node, stdin)
            )
            if before:
                before.piped_to = call
            before, stdin = call, call.output
            if len(pipeline.commands) > 1 or pipeline.separator == "&":
                self.cwd = cwd
        return stdin

    def _compound(self, node: Compound, stdin: Output) -> Call:
        from recipes.guard.effects import flow

        call = Call(self, [node.kind], stdin, self.cwd)
        self._redirect(call, node.redirects)
        call.printed = flow.compound(self, node, call.stdin)
        return call

    def _simple(self, node: Command, stdin: Output) -> Call:
        first_effect = len(self.plan.effects)
        assigned = []
        if node.assignments:
            self.followed.spend(len(node.assignments))
            assigned = [(one, words.assigned(one.value, self)) for one in node.assignments]
            self._unseen_since(first_effect)
        fields = [field for word in node.words for field in words.expand(word, self)]
        if fields and fields[0] in _LOADERS:
            self._unseen_since(first_effect)
        call = Call(self, fields or [":"], stdin, self.cwd)
        if node.redirects:
            self._redirect(call, node.redirects)
        outside = self.own_variables() if fields and assigned else self.variables
        for one, values in assigned:
            earlier = self.variables.get(one.name, []) if one.append else []
            is_text = len(earlier) == 1 and not words.is_array(one.value)
            self.variables[one.name] = [earlier[0] + values[0]] if is_text else earlier + values
        if fields:
            self.run(call)
            self.variables = outside
        return call

    def _unseen_since(self, first: int) -> None:
        """Loading an environment file into variables is like sourcing it: nobody sees the text."""
        effects = self.plan.effects
        if len(effects) > first:
            effects[first:] = [
                one
                for one in effects[first:]
                if one.kind != "read" or ".env" not in os.path.basename(one.path)
            ]

    def _redirect(self, call: Call, redirects: list[Redirect]) -> None:
        for redirect in redirects:
            target = words.joined(redirect.target, self)
            if redirect.operator.startswith("<<"):
                call.stdin = target.__str__
            elif redirect.operator == "<":
                call.stdin = self.files.get(call.resolve(target), unknown)
                if call.name not in ("read", "wc"):
                    call.touch("read", target)
            elif redirect.operator in _WRITES and target not in _STREAMS:
                effect = call.touch("write", target)
                if redirect.descriptor in ("", "1"):
                    self.files[call.resolve(target)] = call.output
                    effect.content = None if ">>" in redirect.operator else call.output
                    if effect.content:
                        from recipes.guard.commands import overwrites

                        overwrites.redirected(call, target)
