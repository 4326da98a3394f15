"""Commands that run text as shell code."""

from __future__ import annotations

from recipes._shell import wrappers
from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.effects.shell import Process, unknown

_SSH_VALUED = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"


def evaluate(call: Process) -> None:
    # Counted first, so that a huge chain of evals is refused before it is parsed again.
    call.shell.parsed.spend(len(call.args))
    call.printed = call.shell.evaluate(" ".join(call.args), call.stdin)


def source(call: Process) -> None:
    text = call.text_of(call.args[0]) if call.args else ""
    if text == UNKNOWN and not call.args[0].endswith("/activate"):
        # The file may set any variable, so none is known to be empty from here on.
        call.shell.trusts_variables = True
        call.shell.loaded_secrets |= any(word in call.args[0] for word in (".env", "secret"))
    call.shell.evaluate(text)


def trap(call: Process) -> None:
    for text in Arguments(call.args).operands[:1]:
        _in_new_shell(call, text, [])


def shell(call: Process) -> None:
    given = Arguments(call.args, wrappers.PLAIN[call.name], in_order=True)
    first, *rest = given.operands or ["-"]
    if given.has("-n"):
        return
    if given.has("-c"):
        _in_new_shell(call, first, rest)
    elif given.has("-s"):
        _in_new_shell(call, call.stdin(), [call.name, *given.operands])
    else:
        _in_new_shell(call, call.text_of(first), [first, *rest])
        from recipes.guard.commands import services

        services.check_script(call, first, rest)


def written_script(call: Process) -> None:
    """A file that the line wrote and then starts by its path."""
    first_line = call.text_of(call.program).partition("\n")[0]
    if first_line.startswith("#!"):
        call.start([*first_line[2:].split(), call.program, *call.args])
    elif call.name.endswith(".sh"):
        call.start(["sh", call.program, *call.args])


def ssh(call: Process) -> None:
    from recipes.guard.commands import operations

    host, *rest = Arguments(call.args, _SSH_VALUED, in_order=True).operands or [UNKNOWN]
    words = Arguments(rest, _SSH_VALUED, in_order=True).operands
    outside, call.shell.host = call.shell.host, host
    first = len(call.shell.plan.effects)
    _in_new_shell(call, " ".join(words) or call.stdin(), [], UNKNOWN)
    call.shell.host = outside
    for effect in call.shell.plan.effects[first:]:
        if effect.kind == "write" and not (effect.appends or effect.only_creates):
            operations.check_copy(call, "", f"{host}:{effect.path}")


def _in_new_shell(call: Process, text: str, arguments: list[str], cwd: str = "") -> None:
    """Follow text in a shell of its own, whose folder and variables do not outlive it."""
    stdin = unknown if text == call.stdin() else call.stdin
    script = call.shell.parse(text)
    call.printed = call.shell.subshell(script, stdin, cwd or call.cwd, arguments or [call.name])
