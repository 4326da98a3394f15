"""Follows a parsed line as a shell would, keeping its variables and folder but running nothing."""

from __future__ import annotations

import gc
import os

from recipes._shell import MAX_DEPTH, LimitError, ParseError, parse
from recipes._shell.limits import PIECES_IN_COMMAND
from recipes._shell.nodes import Command, Compound, Pipeline, Redirect, Script
from recipes.guard import commands
from recipes.guard.effects import words
from recipes.guard.effects.shell import DOWNLOAD, SECRET, Process, Shell, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes.guard.effects.plan import CallPlan, Output

_WRITES = (">", ">>", ">|", "&>", "&>>", ">&", "<>")
_SCREEN = ("/dev/stdout", "/dev/stderr", *"0123456789")
_STREAMS = ("/dev/null", "-", *_SCREEN)
# These take an environment file's text without showing it.
_LOADERS = ("export", "env", "eval", "declare", "local", "readonly", "source", ".")


def follow(line: str, language: str, cwd: str, plan: CallPlan) -> None:
    """Add the calls and effects of a line of bash or powershell to the plan."""
    shell = Follower(plan, cwd)
    # A long line makes millions of objects and no garbage; looking for some would triple the time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        if language == "powershell":
            from recipes.guard.commands import powershell

            powershell.follow(line, shell)
        else:
            for pipeline in parse(line).pipelines:
                shell.show(shell.pipeline(pipeline, unknown))
    except ParseError as error:
        plan.give_up(str(error))
    except RecursionError:
        plan.give_up("it is nested too deeply")
    finally:
        if was_collecting:
            gc.enable()


class Follower(Shell):
    _depth = 0

    def script(self, script: Script, stdin: Output) -> Output:
        outputs = [self.pipeline(pipeline, stdin) for pipeline in script.pipelines]
        return lambda: "\n".join(filter(None, (output().rstrip("\n") for output in outputs)))

    def evaluate(self, text: str, stdin: Output = unknown) -> Output:
        self.spend(len(text) * self._depth)
        try:
            script = parse(text, self.parsed)
        except LimitError:
            raise
        except ParseError:
            return unknown
        return self.script(script, stdin)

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
            from recipes.guard.effects import flow

            flow.call_function(call)
        else:
            commands.describe(call)
        self._depth -= 1

    def output_of(self, call: Process) -> str:
        from recipes.guard.effects import outputs

        return outputs.of(call)

    def pipeline(self, pipeline: Pipeline, stdin: Output) -> Output:
        cwd, before = self.cwd, None
        for node in pipeline.commands:
            self.separator = pipeline.separator
            call = (
                self._simple(node, stdin, before)
                if isinstance(node, Command)
                else self._compound(node, stdin)
            )
            if before:
                before.piped_to = call
            before, stdin = call, str if call.is_redirected else call.output
            if len(pipeline.commands) > 1 or pipeline.separator == "&":
                self.cwd = cwd
        return stdin

    def _compound(self, node: Compound, stdin: Output) -> Process:
        from recipes.guard.effects import flow

        call = Process(self, [node.kind], stdin, self.cwd)
        self._redirect(call, node.redirects)
        call.printed = flow.compound(self, node, call.stdin)
        return call

    def _simple(self, node: Command, stdin: Output, piped_from: Process | None) -> Process:
        first_effect = len(self.plan.effects)
        assigned = []
        if node.assignments:
            self.followed.spend(len(node.assignments))
            assigned = [(one, words.assigned(one.value, self)) for one in node.assignments]
            self._unseen_since(first_effect)
        fields = [field for word in node.words for field in words.expand(word, self)]
        if fields and fields[0] in _LOADERS:
            self._unseen_since(first_effect)
        call = Process(self, fields or [":"], stdin, self.cwd)
        call.piped_from = piped_from
        if node.redirects:
            self._redirect(call, node.redirects)
        outside = self.new_scope() if fields and assigned else self.variables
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
            self.loaded_secrets |= any(".env" in one.path for one in effects[first:])
            effects[first:] = [
                one
                for one in effects[first:]
                if one.kind != "read" or ".env" not in os.path.basename(one.path)
            ]

    def _redirect(self, call: Process, redirects: list[Redirect]) -> None:
        for redirect in redirects:
            target = words.joined(redirect.target, self)
            if redirect.operator.startswith("<<"):
                call.stdin = target.__str__
            elif redirect.operator == "<":
                call.stdin = self.files.get(call.resolve(target), unknown)
                if target.endswith("/environ"):
                    self.has_secret, call.stdin = True, SECRET.__str__
                elif call.name not in ("read", "wc"):
                    call.touch("read", target)
            elif redirect.operator in _WRITES and target not in _STREAMS:
                effect = call.touch("write", target)
                effect.appends = ">>" in redirect.operator
                if redirect.descriptor in ("", "1"):
                    self.files[call.resolve(target)] = call.output
                    effect.content = None if effect.appends else call.output
                    if effect.content:
                        from recipes.guard.commands import overwrites

                        overwrites.redirected(call, target)
            if redirect.operator in _WRITES and redirect.descriptor in ("", "1"):
                call.is_redirected = target not in _SCREEN
