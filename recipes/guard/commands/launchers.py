"""Programs that start another program. `recipes._shell.wrappers` knows how each is spelt."""

from __future__ import annotations

from recipes._shell import wrappers
from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.effects.shell import Call, unknown

_MAX_ITEMS = 200


def start(call: Call, inner: wrappers.Inner) -> None:
    words = ["sh", "-c", inner.script] if inner.script else inner.words
    if call.name == "sudo" and not words and inner.given.has("-s -i"):
        words = ["sh"]
    outside = call.shell.new_scope()
    call.shell.variables.update({name: [value] for name, value in inner.variables.items()})
    call.start(words, inner.folder)
    call.shell.variables = outside


def package_manager(call: Call) -> None:
    """Yarn, pnpm and bun also run a program that is named with no verb before it."""
    given = Arguments(call.args, wrappers.RUNNER_VALUED, in_order=True)
    verb, *rest = given.operands or [""]
    if verb == "run":
        if "".join(Arguments(rest).operands[:1]) in ("db:drop", "db:reset", "db:wipe"):
            call.risk("database")
    elif call.name == "bun" and given.has("-e --eval"):
        call.start(["node", *call.args])
    elif call.name != "npm" and verb not in ("rm", "install", "unlink", "test"):
        call.start(given.operands)
    elif verb == "unpublish" and "--dry-run" not in rest:
        call.risk("infrastructure")


def xargs(call: Call) -> None:
    given = Arguments(call.args, wrappers.PLAIN[call.name], in_order=True)
    source = "".join(given.values("-a --arg-file")[:1]) or "-"
    if source != "-":
        call.touch("read", source)
    words, text = given.operands or ["echo"], call.text_of(source).replace("\0", "\n")
    if ":::" in words:
        at = words.index(":::")
        words, text = words[:at], "\n".join(words[at + 1 :])
    if call.name == "parallel" and len(words) == 1:
        words = words[0].split()
    mark = "".join(given.values("-I -J --replace")[:1])
    if not mark and (given.has("-i --replace") or "{}" in words):
        mark = "{}"
    call.stdin = unknown
    if not mark:
        call.start(words + text.split())
        return
    for item in text.strip().split("\n")[:_MAX_ITEMS]:
        call.shell.spend(len(item) * sum(word.count(mark) for word in words))
        call.start([word.replace(mark, item or UNKNOWN) for word in words])
