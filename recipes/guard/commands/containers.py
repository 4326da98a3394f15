"""Docker and kubectl: what they remove, and the commands that they run in a container."""

from __future__ import annotations

from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.commands import operations, services, verbs
from recipes.guard.effects.shell import ENVIRONMENT, SECRET, Process, printing

_VALUED = (
    "-e -u -w -c -n -p -f -l -o -H --env --env-file --user --workdir --container --namespace "
    "--context --kubeconfig --file --project-name --profile --selector --host --grace-period"
)
_CLIENTS = ("psql", "mysql", "mongosh", "redis-cli", "dropdb")
# Without one of these, a listing names every container, as `*` names every file.
_NARROWING = "-f -l -n --filter --latest --last"


def container(call: Process) -> None:
    verb, *rest = Arguments(call.args, _VALUED, in_order=True).operands or [""]
    is_compose = verb == "compose" or call.name.endswith("compose")
    if verb in ("compose", "container", "pod"):
        verb, *rest = Arguments(rest, _VALUED, in_order=True).operands or [""]
    given = Arguments(rest)
    takes_all = not is_compose and ("*" in given.operands or given.has("-a --all"))
    if verb == "exec" or (verb == "run" and is_compose):
        inner = Arguments(rest, _VALUED, in_order=True).operands[1:]
        call.start(Arguments(inner, _VALUED, in_order=True).operands, UNKNOWN)
    elif verb == "run":
        # The container is thrown away, but the database that a client in it talks to is not.
        start = next((at for at, word in enumerate(rest) if word in _CLIENTS), len(rest))
        call.start(rest[start:], UNKNOWN)
    elif verb in ("ps", "ls", "list") and not (is_compose or given.has(_NARROWING)):
        call.printed = printing("*")
    elif verb == "rm" and takes_all and given.has("-f -v --force --volumes"):
        call.risk("infrastructure")
    elif verb in ("stop", "kill", "pause", "restart") and takes_all:
        call.risk("outage")
    elif verb == "cp" and verbs.stage(call.args) == "production":
        operations.check_upload(call)
    elif verb == "get" and _shows_secrets(Arguments(rest, _VALUED + " --output --template")):
        call.prints_secret()
    elif verb == "inspect" and any(".Config.Env" in word for word in rest):
        call.prints_secret(ENVIRONMENT + SECRET)
    else:
        services.check(call)


def _shows_secrets(given: Arguments) -> bool:
    kinds = {kind.partition("/")[0] for kind in "".join(given.operands[:1]).lower().split(",")}
    form = "".join(given.values("-o --output --template"))
    shows_data = form in ("yaml", "json") or ".data" in form
    return shows_data and not kinds.isdisjoint(("secret", "secrets"))
