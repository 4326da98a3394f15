"""Follows conditions, loops and functions. Every branch counts as taken."""

from __future__ import annotations

import os

from recipes._shell.arguments import UNKNOWN
from recipes._shell.nodes import Compound
from recipes.guard.effects import words
from recipes.guard.effects.shell import NOT_EMPTY, SECRET, UNSET, Process, absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes.guard.effects.plan import Output
    from recipes.guard.effects.shell import Shell

# Past this many commands, each further loop is followed for its first item only.
MAX_UNROLLED = 2_000
# In characters of expansion. Functions that call each other twice double the work at each step.
_COST_OF_CALL = 500


def compound(shell: Shell, node: Compound, stdin: Output) -> Output:
    if node.kind == "function":
        shell.functions[node.name] = node.bodies[0]
        return str
    if node.kind == "(":
        return shell.subshell(node.bodies[0], stdin)
    if node.kind == "{":
        return shell.script(node.bodies[0], stdin)
    items = [field for word in node.words for field in words.expand(word, shell)]
    if node.kind == "[[":
        note_test(shell, items)
    if node.name:
        return _loop(shell, node, items if node.words else shell.variables.get("@", []), stdin)
    cwd = shell.cwd
    outputs = []
    for body in node.bodies:
        outputs.append(shell.script(body, stdin))
        if node.kind == "case":
            shell.cwd = cwd
    return lambda: (
        SECRET if shell.has_secret and any(SECRET in one() for one in outputs) else UNKNOWN
    )


def call_function(call: Process) -> None:
    shell = call.shell
    shell.spend(_COST_OF_CALL)
    # Out of the table while it runs, so that a function which calls itself is followed once.
    body = shell.functions.pop(call.program)
    outside = shell.variables.get("@", [])
    shell.variables["@"] = call.args
    call.printed = shell.script(body, call.stdin)
    shell.variables["@"] = outside
    shell.functions[call.program] = body


def note_test(shell: Shell, operands: list[str]) -> None:
    """A line that tests for an empty variable or a missing file is taken to act on the answer."""
    if any(UNSET in operand for operand in operands):
        shell.trusts_variables = True
    if UNKNOWN in operands:
        unsure = [name for name, value in shell.variables.items() if value == [UNKNOWN]]
        shell.variables.update({name: [NOT_EMPTY] for name in unsure})
    for flag, path in zip(operands, operands[1:]):
        if flag in ("-e", "-f", "-s", "-d"):
            shell.tested.add(os.path.normpath(absolute(path, shell.cwd)))


def _loop(shell: Shell, node: Compound, items: list[str], stdin: Output) -> Output:
    outputs = []
    for item in items or [UNKNOWN]:
        shell.variables[node.name] = [NOT_EMPTY if item == UNKNOWN else item]
        outputs.append(shell.script(node.bodies[0], stdin))
        shell.spend(1)
        if len(shell.plan.calls) > MAX_UNROLLED:
            break
    return lambda: "\n".join(output() for output in outputs)
