"""Docker and kubectl: what they remove, and the commands that they run in a container."""

from __future__ import annotations

from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.commands import services, verbs
from recipes.guard.effects import secrecy
from recipes.guard.effects.shell import SECRET, Process

_VALUED = (
    "-e -u -w -c -n -p -f -l -o -H --env --env-file --user --workdir --container --namespace "
    "--context --kubeconfig --file --project-name --profile --selector --host --grace-period"
)
_CLIENTS = ("psql", "mysql", "mongosh", "redis-cli", "dropdb")
_CHANGES = ("apply", "replace", "set", "patch", "scale")
# A controller brings these back.
_REPLACEABLE = ("pod", "pods", "po", "job", "jobs")


def container(call: Process) -> None:
    verb, *rest = Arguments(call.args, _VALUED, in_order=True).operands or [""]
    is_compose = verb == "compose" or call.name.endswith("compose")
    if verb in ("compose", "container"):
        verb, *rest = Arguments(rest, _VALUED, in_order=True).operands or [""]
    is_cluster = call.name in ("kubectl", "oc")
    changes = is_cluster and (verb in _CHANGES or rest[:1] in (["restart"], ["undo"]))
    if verb == "exec" or (verb == "run" and is_compose):
        inner = Arguments(rest, _VALUED, in_order=True).operands[1:]
        call.start(Arguments(inner, _VALUED, in_order=True).operands, UNKNOWN)
    elif verb == "run":
        # The container is thrown away, but the database that a client in it talks to is not.
        start = next((at for at, word in enumerate(rest) if word in _CLIENTS), len(rest))
        call.start(rest[start:], UNKNOWN)
    elif verb == "delete" and is_cluster:
        given = Arguments(rest, _VALUED)
        kind = "".join(given.operands[:1]).partition("/")[0]
        is_routine = kind in _REPLACEABLE and not given.has("--all -A --all-namespaces")
        if not is_routine and not services.is_rehearsal(call):
            call.risk("infrastructure")
    elif verb == "rm" and not is_compose and _takes_every_container(call, rest):
        call.risk("infrastructure")
    elif verb == "get" and _shows_secrets(Arguments(rest, _VALUED + " --output --template")):
        secrecy.prints(call)
    elif verb == "inspect" and any(".Config.Env" in word for word in rest):
        secrecy.prints(call, secrecy.ENVIRONMENT + SECRET)
    elif changes and verbs.stage(call.args) == "production" and not services.is_rehearsal(call):
        call.risk("deploy")
    else:
        services.check(call)


def _takes_every_container(call: Process, words: list[str]) -> bool:
    """`docker rm -f` or `-v`, on a listing of the containers that no filter narrows."""
    listings = [one for one in call.shell.plan.calls[-6:] if {"ps", "ls"} & {*one.args[:2]}]
    is_whole = any(not Arguments(one.args).has("-f --filter") for one in listings)
    return is_whole and UNKNOWN in words and Arguments(words).has("-f -v --force --volumes")


def _shows_secrets(given: Arguments) -> bool:
    kinds = {one.partition("/")[0] for one in "".join(given.operands[:1]).lower().split(",")}
    form = "".join(given.values("-o --output --template"))
    shows_data = form in ("yaml", "json") or ".data" in form
    return shows_data and not kinds.isdisjoint(("secret", "secrets"))
