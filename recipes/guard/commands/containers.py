"""Docker and kubectl: what they remove, and the commands that they run in a container."""

from __future__ import annotations

from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.commands import phrases
from recipes.guard.effects.shell import Call

_VALUED = (
    "-e -u -w -c -n -p -f -l -o -H --env --env-file --user --workdir --container --namespace "
    "--context --kubeconfig --file --project-name --profile --selector --host --grace-period"
)
_CLIENTS = ("psql", "mysql", "mongosh", "redis-cli", "dropdb")
# A controller brings these back.
_REPLACEABLE = ("pod", "pods", "po", "job", "jobs")


def container(call: Call) -> None:
    verb, *rest = Arguments(call.args, _VALUED, in_order=True).operands or [""]
    is_compose = verb == "compose" or call.name.endswith("compose")
    if verb in ("compose", "container"):
        verb, *rest = Arguments(rest, _VALUED, in_order=True).operands or [""]
    if verb == "exec" or (verb == "run" and is_compose):
        inner = Arguments(rest, _VALUED, in_order=True).operands[1:]
        call.start(Arguments(inner, _VALUED, in_order=True).operands, UNKNOWN)
    elif verb == "run":
        # The container is thrown away, but the database that a client in it talks to is not.
        start = next((at for at, word in enumerate(rest) if word in _CLIENTS), len(rest))
        call.start(rest[start:], UNKNOWN)
    elif verb == "delete" and call.name in ("kubectl", "oc"):
        given = Arguments(rest, _VALUED)
        kind = "".join(given.operands[:1]).partition("/")[0]
        is_routine = kind in _REPLACEABLE and not given.has("--all -A --all-namespaces")
        if not is_routine and not phrases.is_rehearsal(call):
            call.risk("infrastructure")
    else:
        phrases.check(call)
