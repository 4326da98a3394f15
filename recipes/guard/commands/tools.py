"""Programs with a few subcommands that programs.txt cannot describe. `services` gets the rest."""

from __future__ import annotations

from recipes._shell import wrappers
from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.commands import services, verbs
from recipes.guard.effects.plan import ENVIRONMENT, SECRET, Process, printing

_CONTAINER_VALUED = (
    "-e -u -w -c -n -p -f -l -o -H --env --env-file --user --workdir --container --namespace "
    "--context --kubeconfig --file --project-name --profile --selector --host --grace-period"
)
_CLIENTS = ("psql", "mysql", "mongosh", "redis-cli", "dropdb")
# Without one of these, a listing names every container, as `*` names every file.
_NARROWING = "-f -l -n --filter --latest --last"
_PACKAGE_VERBS = (
    "run add rm remove install i link unlink test why info view list ls up update upgrade create "
    "store cache config pm patch workspace workspaces"
)
_CONSOLES = ("shell", "shell_plus", "runner", "r", "console", "c", "tinker")


def container(call: Process) -> None:
    verb, *rest = _after_options(call.args) or [""]
    is_compose = verb == "compose" or call.name.endswith("compose")
    if verb in ("compose", "container", "pod"):
        verb, *rest = _after_options(rest) or [""]
    given = Arguments(rest)
    takes_all = not is_compose and ("*" in given.operands or given.has("-a --all"))
    if verb == "exec" or (verb == "run" and is_compose):
        call.start(_after_options(_after_options(rest)[1:]), UNKNOWN)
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
        verbs.check_upload(call)
    elif verb == "get" and _shows_secrets(rest):
        call.prints_secret()
    elif verb == "inspect" and any(".Config.Env" in word for word in rest):
        call.prints_secret(ENVIRONMENT + SECRET)
    else:
        services.check(call)


def _after_options(words: list[str]) -> list[str]:
    return Arguments(words, _CONTAINER_VALUED, in_order=True).operands


def _shows_secrets(words: list[str]) -> bool:
    given = Arguments(words, _CONTAINER_VALUED + " --output --template")
    kinds = {kind.partition("/")[0] for kind in given.first.lower().split(",")}
    form = "".join(given.values("-o --output --template"))
    shows_data = form in ("yaml", "json") or ".data" in form
    return shows_data and not kinds.isdisjoint(("secret", "secrets"))


def package_manager(call: Process) -> None:
    """Yarn, pnpm and bun also run a program that is named with no verb before it."""
    given = Arguments(call.args, wrappers.RUNNER_VALUED, in_order=True)
    services.check(call)
    if call.name == "bun" and given.has("-e --eval"):
        call.start(["node", *call.args])
    elif given.first not in _PACKAGE_VERBS.split():
        call.start(given.operands)


def java(call: Process) -> None:
    """Judge a jar such as jenkins-cli.jar by its subcommands, like any other program."""
    if "-jar" in call.args[:-1]:
        jar, *args = call.args[call.args.index("-jar") + 1 :]
        if "cli" in jar.rpartition("/")[2]:
            call.start([jar.rpartition("/")[2], *args])


def rclone(call: Process) -> None:
    given = Arguments(call.args, "--exclude --include --config --transfers")
    target = given.operands[-1] if len(given.operands) > 1 else ""
    if given.first != "sync" or ":" in target:
        services.check(call)
    elif not given.has("-n --dry-run"):
        call.touch("delete", target, recursive=True)


def with_input(call: Process) -> None:
    """Judge a program that takes its subcommands as text, as `nsupdate` and `lftp` do."""
    words = " ".join([*call.args, call.stdin()]).split()
    if not {"delete", "del", "--delete", "rm", "mrm"}.isdisjoint(words):
        call.risk("service-delete")


def console(call: Process) -> None:
    """A web framework's command line has a shell, which runs code with the application's models."""
    given = Arguments(call.args, "-c -e --command --execute --environment")
    rails_stage = call.shell.variables.get("RAILS_ENV", [])
    if given.first not in _CONSOLES:
        services.check(call)
    elif verbs.stage(given.values("-e --environment --settings") + rails_stage) != "other":
        from recipes.guard.commands import snippets

        lines = [*given.values("-c --command --execute"), *given.operands[1:], call.stdin()]
        language = {"rails": "ruby", "artisan": "php"}.get(call.name, "python")
        snippets.follow(call, "\n".join(lines), language, has_models=True)
