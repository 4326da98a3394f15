"""Follows a parsed line as a shell would, keeping its variables and folder but running nothing.

Every branch of a condition counts as taken.
"""

from __future__ import annotations

import os
import re

from recipes._shell import parse
from recipes._shell.arguments import UNKNOWN
from recipes._shell.nodes import Command, Compound, Pipeline, Redirect, Script
from recipes.guard import commands
from recipes.guard.effects import words
from recipes.guard.effects.plan import CallPlan, Output
from recipes.guard.effects.shell import NOT_EMPTY, SECRET, Process, Shell, printing, unknown

# Past this many commands, each further loop is followed for its first item only.
MAX_UNROLLED = 2_000
_WRITES = (">", ">>", ">|", "&>", "&>>", ">&", "<>")
_SCREEN = ("/dev/stdout", "/dev/stderr", *"0123456789")
_STREAMS = ("/dev/null", "-", *_SCREEN)
# These take an environment file's text without showing it.
_LOADERS = ("export", "env", "eval", "declare", "local", "readonly", "source", ".")


def new_shell(plan: CallPlan, cwd: str) -> Shell:
    return Shell(plan, cwd, _script, commands.describe, _predict)


def follow(line: str, shell: Shell) -> None:
    """Add the programs and effects of a line of bash to the shell's plan. Raises ParseError."""
    for pipeline in parse(line).pipelines:
        shell.show(_pipeline(shell, pipeline, unknown))


def _predict(call: Process) -> str:
    from recipes.guard.effects import outputs

    return outputs.of(call)


def _script(shell: Shell, script: Script, stdin: Output) -> Output:
    return _joined([_pipeline(shell, pipeline, stdin) for pipeline in script.pipelines])


def _joined(outputs: list[Output]) -> Output:
    return lambda: "\n".join(filter(None, (output().rstrip("\n") for output in outputs)))


def _pipeline(shell: Shell, pipeline: Pipeline, stdin: Output) -> Output:
    cwd, before = shell.cwd, None
    for node in pipeline.commands:
        shell.separator = pipeline.separator
        if isinstance(node, Command):
            call = _simple(shell, node, stdin, before)
        else:
            call = Process(shell, [node.kind], stdin, shell.cwd)
            _redirect(call, node.redirects)
            call.printed = _compound(shell, node, call.stdin)
        if before:
            before.piped_to = call
        before = call
        stdin = printing("") if call.is_redirected else call.output
        if len(pipeline.commands) > 1 or pipeline.separator == "&":
            shell.cwd = cwd
    return stdin


def _compound(shell: Shell, node: Compound, stdin: Output) -> Output:
    if node.kind == "function":
        shell.functions[node.name] = node.bodies[0]
        return printing("")
    if node.kind == "(":
        return shell.subshell(node.bodies[0], stdin)
    if node.kind == "{":
        return _script(shell, node.bodies[0], stdin)
    items = [field for word in node.words for field in words.expand(word, shell)]
    if node.kind == "[[":
        shell.describe(Process(shell, ["test", *items], stdin, shell.cwd))
    if node.kind in ("for", "while", "until", "(("):
        # One pass of a loop may stand for many, in which a counter has other values.
        counters = [name for name, value in shell.variables.items() if "".join(value).isdigit()]
        counters += re.findall(r"[A-Za-z_]\w*", "".join(items)) if node.kind == "((" else []
        shell.variables.update({name: [NOT_EMPTY] for name in counters})
    if node.name:
        return _loop(shell, node, items if node.words else shell.variables.get("@", []), stdin)
    cwd, outputs = shell.cwd, []
    for body in node.bodies:
        outputs.append(_script(shell, body, stdin))
        if node.kind == "case":
            shell.cwd = cwd
    return lambda: SECRET if shell.has_secret and SECRET in _joined(outputs)() else UNKNOWN


def _loop(shell: Shell, node: Compound, items: list[str], stdin: Output) -> Output:
    outputs = []
    for item in items or [UNKNOWN]:
        shell.variables[node.name] = [NOT_EMPTY if item == UNKNOWN else item]
        outputs.append(_script(shell, node.bodies[0], stdin))
        shell.spend(1)
        if len(shell.plan.calls) > MAX_UNROLLED:
            break
    return _joined(outputs)


def _simple(shell: Shell, node: Command, stdin: Output, piped_from: Process | None) -> Process:
    first_effect = len(shell.plan.effects)
    shell.followed.spend(len(node.assignments))
    values = [words.assigned(assignment.value, shell) for assignment in node.assignments]
    _forget_loading(shell, first_effect)
    fields = [field for word in node.words for field in words.expand(word, shell)]
    if fields and fields[0] in _LOADERS:
        _forget_loading(shell, first_effect)
    call = Process(shell, fields or [":"], stdin, shell.cwd)
    call.piped_from = piped_from
    _redirect(call, node.redirects)
    outside = shell.new_scope() if fields and values else shell.variables
    for assignment, items in zip(node.assignments, values):
        earlier = shell.variables.get(assignment.name, []) if assignment.append else []
        is_text = len(earlier) == 1 and not words.is_array(assignment.value)
        shell.variables[assignment.name] = [earlier[0] + items[0]] if is_text else earlier + items
    if fields:
        shell.run(call)
        shell.variables = outside
    return call


def _forget_loading(shell: Shell, first: int) -> None:
    """Drop the reads of environment files from effect `first` on. Their text went to variables."""
    for effect in shell.plan.effects[first:]:
        if effect.kind == "read" and ".env" in os.path.basename(effect.path):
            shell.plan.effects.remove(effect)
            shell.loaded_secrets = True


def _redirect(call: Process, redirects: list[Redirect]) -> None:
    for redirect in redirects:
        target = words.joined(redirect.target, call.shell)
        is_stdout = redirect.descriptor in ("", "1")
        if redirect.operator.startswith("<<"):
            call.stdin = printing(target)
        elif redirect.operator == "<":
            call.stdin = call.shell.files.get(call.resolve(target), unknown)
            if target.endswith("/environ"):
                call.shell.has_secret, call.stdin = True, printing(SECRET)
            elif call.name not in ("read", "wc"):
                call.touch("read", target)
        elif redirect.operator in _WRITES and target not in _STREAMS:
            effect = call.touch("write", target)
            effect.appends = ">>" in redirect.operator
            if is_stdout:
                call.shell.files[call.resolve(target)] = call.output
            if is_stdout and not effect.appends:
                from recipes.guard.commands import files

                effect.content = call.output
                files.redirected(call, target)
        if redirect.operator in _WRITES and is_stdout:
            call.is_redirected = target not in _SCREEN
