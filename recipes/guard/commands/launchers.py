"""Programs that start another program or a script. `_shell.wrappers` reads their arguments."""

from __future__ import annotations

from recipes._shell import wrappers
from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.effects.plan import Process, unknown

_MAX_ITEMS = 200
_SSH_VALUED = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"
# These put secrets into the environment of what they start.
_LOADERS = ("dotenv", "dotenvx", "doppler", "op", "infisical", "aws-vault", "chamber", "railway")


def start(call: Process, inner: wrappers.Inner) -> None:
    words = ["sh", "-c", inner.script] if inner.script else inner.words
    if call.name == "sudo" and not words and inner.given.has("-s -i"):
        words = ["sh"]
    if call.name == "env" and not words:
        words = ["printenv"]
    if call.name == "rtk" and words[:1] == ["read"]:
        words = ["cat", *words[1:]]
    if call.name == "dotenv" and words[:1] == ["list"]:
        words = ["cat", ".env"]
    call.shell.loaded_secrets |= call.name in _LOADERS
    outside = call.shell.new_scope()
    call.shell.variables.update({name: [value] for name, value in inner.variables.items()})
    call.start(words, inner.folder)
    call.shell.variables = outside


def xargs(call: Process) -> None:
    given = Arguments(call.args, wrappers.PLAIN[call.name], in_order=True)
    source = given.value("-a --arg-file") or "-"
    if source != "-":
        call.touch("read", source)
    words, text = given.operands or ["echo"], call.text_of(source).replace("\0", "\n")
    if ":::" in words:
        at = words.index(":::")
        words, text = words[:at] or ["{}"], "\n".join(words[at + 1 :])
    if call.name == "parallel" and len(words) == 1:
        words = ["sh", "-c", words[0] if "{}" in words[0] else words[0] + " {}"]
    mark = given.value("-I -J --replace")
    if not mark and (given.has("-i --replace") or "{}" in " ".join(words)):
        mark = "{}"
    call.stdin = unknown
    if not mark:
        call.start(words + text.split())
        return
    for item in text.strip().split("\n")[:_MAX_ITEMS]:
        call.shell.spend(len(item) * sum(word.count(mark) for word in words))
        call.start([word.replace(mark, item or UNKNOWN) for word in words])


def evaluate(call: Process) -> None:
    # Counted first, so that a huge chain of evals is refused before it is parsed again.
    call.shell.parsed.spend(len(call.args))
    call.printed = call.shell.evaluate(call.shell.parse(" ".join(call.args)), call.stdin)


def source(call: Process) -> None:
    text = call.text_of(call.args[0]) if call.args else ""
    if text == UNKNOWN and not call.args[0].endswith("/activate"):
        # The file may set any variable, so none is known to be empty from here on.
        call.shell.trusts_variables = True
        call.shell.loaded_secrets |= any(word in call.args[0] for word in (".env", "secret"))
    call.shell.evaluate(call.shell.parse(text))


def trap(call: Process) -> None:
    _in_new_shell(call, Arguments(call.args).first, [])


def schedule(call: Process) -> None:
    """`at` and `batch` give their input to a shell later."""
    _in_new_shell(call, call.stdin(), [])
    call.printed = unknown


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
    """Follow a file that the line wrote and then starts by its path."""
    first_line = call.text_of(call.program).partition("\n")[0]
    if first_line.startswith("#!"):
        call.start([*first_line[2:].split(), call.program, *call.args])
    elif call.name.endswith(".sh"):
        call.start(["sh", call.program, *call.args])


def ssh(call: Process) -> None:
    from recipes.guard.commands import verbs

    host, *rest = Arguments(call.args, _SSH_VALUED, in_order=True).operands or [UNKNOWN]
    words = Arguments(rest, _SSH_VALUED, in_order=True).operands
    outside, call.shell.host = call.shell.host, host
    first = len(call.shell.plan.effects)
    _in_new_shell(call, " ".join(words) or call.stdin(), [], UNKNOWN)
    call.shell.host = outside
    for effect in call.shell.plan.effects[first:]:
        if effect.kind == "write" and not (effect.appends or effect.only_creates):
            verbs.check_copy(call, "", f"{host}:{effect.path}")


def _in_new_shell(call: Process, text: str, arguments: list[str], cwd: str = "") -> None:
    """Follow text in a shell of its own, whose folder and variables do not outlive it."""
    stdin = unknown if text == call.stdin() else call.stdin
    script = call.shell.parse(text)
    call.printed = call.shell.subshell(script, stdin, cwd or call.cwd, arguments or [call.name])
