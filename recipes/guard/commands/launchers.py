"""Programs that start another program. `recipes._shell.wrappers` knows how each is spelt."""

from __future__ import annotations

from recipes._shell import wrappers
from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.effects.shell import Process, unknown

_MAX_ITEMS = 200
_PACKAGE_VERBS = (
    "run add rm remove install i link unlink test why info view list ls up update upgrade create "
    "store cache config pm patch workspace workspaces"
)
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


def package_manager(call: Process) -> None:
    """Yarn, pnpm and bun also run a program that is named with no verb before it."""
    from recipes.guard.commands import services

    given = Arguments(call.args, wrappers.RUNNER_VALUED, in_order=True)
    services.check(call)
    if call.name == "bun" and given.has("-e --eval"):
        call.start(["node", *call.args])
    elif "".join(given.operands[:1]) not in _PACKAGE_VERBS.split():
        call.start(given.operands)


def java(call: Process) -> None:
    """Judge a jar such as jenkins-cli.jar by its subcommands, like any other program."""
    if "-jar" in call.args[:-1]:
        jar, *args = call.args[call.args.index("-jar") + 1 :]
        if "cli" in jar.rpartition("/")[2]:
            call.start([jar.rpartition("/")[2], *args])


def xargs(call: Process) -> None:
    given = Arguments(call.args, wrappers.PLAIN[call.name], in_order=True)
    source = "".join(given.values("-a --arg-file")[:1]) or "-"
    if source != "-":
        call.touch("read", source)
    words, text = given.operands or ["echo"], call.text_of(source).replace("\0", "\n")
    if ":::" in words:
        at = words.index(":::")
        words, text = words[:at] or ["{}"], "\n".join(words[at + 1 :])
    if call.name == "parallel" and len(words) == 1:
        words = ["sh", "-c", words[0] if "{}" in words[0] else words[0] + " {}"]
    mark = "".join(given.values("-I -J --replace")[:1])
    if not mark and (given.has("-i --replace") or "{}" in " ".join(words)):
        mark = "{}"
    call.stdin = unknown
    if not mark:
        call.start(words + text.split())
        return
    for item in text.strip().split("\n")[:_MAX_ITEMS]:
        call.shell.spend(len(item) * sum(word.count(mark) for word in words))
        call.start([word.replace(mark, item or UNKNOWN) for word in words])
