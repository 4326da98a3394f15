"""Any program without a function of its own: what it does to a service, a registry or a secret."""

from __future__ import annotations

import os

from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.commands import known, programs, verbs
from recipes.guard.effects import secrecy
from recipes.guard.effects.shell import Call

_REHEARSALS = (
    "--dry", "-dry-run", "--help", "-help", "--preview-only", "--pretend", "--what-if", "--noop",
    "--no-act", "--simulate", "--validate-only", "--no-execute", "-DdryRun", "--syntax-check",
)  # fmt: skip
_DELETING_OPTIONS = ("--delete", "--purge", "--destroy", "--drop", "--wipe")
_SHOWING_OPTIONS = (
    "--reveal", "--show-token", "--show-secret", "--show-password", "--show-sensitive",
    "--with-decryption", "--show-values", "--expose-token",
)  # fmt: skip
_PUNCTUATION = str.maketrans("=", ":", "\"' ")
_TASKS_THAT_SHIP = ("migrate", "release", "promote", "ship", "rollback")
_STARTED = ("git", "sh", "bash", "sudo", "docker", "kubectl", "terraform", "psql")
_SQL_STARTS = ("drop ", "truncate ", "delete ", "update ", "alter ", "begin")
_SQL_PLACES = ("query", "exec", "statement", "shell", "command", "db")
_PROSE_OPTIONS = ("-m", "-t", "-b", "--message", "--title", "--body", "--description", "--text")
_LOOPBACK = ("localhost", "0.0.0.0", "[::1]", "host.docker.internal")  # nosec B104
# A server on this machine is for development, but its disks and databases are the user's.
_PASS_WHEN_LOCAL = ("infrastructure", "publish", "deploy", "service-delete")


def check(call: Call) -> None:
    name, args = call.name, call.args
    if _is_in(name, programs.TAKE_DATA) or is_rehearsal(call) or _fits(programs.HARMLESS, call):
        return
    if _fits(programs.UPLOADS, call):
        for word in args:
            call.touch("read", word)
    listed = (rule for rule, table in known.PHRASES.items() if _fits(table, call))
    rule = next(listed, "") or _by_shape(call)
    if rule == "secret-print":
        secrecy.prints(call)
    elif rule and not (rule in _PASS_WHEN_LOCAL and _stays_here(call)):
        call.risk(rule)


def check_script(call: Call, script: str, args: list[str]) -> None:
    """A script that cannot be read is judged by its name and arguments, if they name production."""
    values = [value for one in list(call.shell.variables.values())[:50] for value in one[:1]]
    if verbs.stage([script, *args, *values]) == "production":
        stem = script.rpartition("/")[2].partition(".")[0]
        rule = _by_task(verbs.subcommands([stem, *args]), "production")
        if rule and not is_rehearsal(call):
            call.risk(rule)


def orders(call: Call) -> None:
    """A program that takes its subcommands as text, as `nsupdate` and `lftp` do."""
    if not {"delete", "del", "--delete", "rm", "mrm"}.isdisjoint(
        " ".join([*call.args, call.stdin()]).split()
    ):
        call.risk("service-delete")


def is_rehearsal(call: Call) -> bool:
    asks_for_help = "help" in call.args or (call.args[-1:] == ["-h"] and call.name != "shutdown")
    return asks_for_help or any(
        word.startswith(_REHEARSALS) and not word.endswith(("=none", "=false"))
        for word in call.args
    )


def is_loopback(address: str) -> bool:
    """Whether an address, or an option that ends in one, is of this machine."""
    authority = address.partition("://")[2] if "://" in address else address.rpartition("=")[2]
    host = authority.partition("/")[0].rpartition("@")[2].lower()
    name = host.partition("]")[0] + "]" if "]" in host else host.partition(":")[0]
    return name in _LOOPBACK or name.startswith("127.") or name.endswith((".localhost", ".test"))


def _stays_here(call: Call) -> bool:
    is_named = any(word == "--local" or is_loopback(word) for word in call.args)
    return not call.is_remote and (is_named or call.name.endswith("local"))


def _is_in(name: str, names: str) -> bool:
    return f" {name} " in f" {names} "


def _fits(table: dict[str, str], call: Call) -> bool:
    listed = [phrases for names, phrases in table.items() if _is_in(call.name, names)]
    if not listed:
        return False
    from recipes.guard.commands import phrases

    # `yes | terraform apply` is as good as the option that skips the question.
    source = call.piped_from
    agrees = source and (source.name == "yes" or source.args in (["y"], ["yes"]))
    args = [*call.args, "--yes"] if agrees else call.args
    return any(phrases.fits(one.split(), args) for one in ",".join(listed).split(","))


def _by_shape(call: Call) -> str:
    name, args = call.name, call.args
    if _is_in(name, programs.LISTED_ONLY):
        return ""
    runs_tasks = _is_in(name, programs.RUN_TASKS)
    path = verbs.subcommands(args, are_tasks=runs_tasks)
    where = verbs.stage(args)
    if runs_tasks or _is_in(name, programs.LOCAL):
        is_dry = runs_tasks and "-n" in args
        return "" if is_dry else _by_task(path, where) or _names_secret(path, args)
    if _runs_remotely(call) or _starts_another(call) or _runs_sql(call):
        return ""
    has_address = any("://" in word for word in args)
    if _is_the_projects(call):
        check_script(call, call.program, args)
        # The program that is being developed is tried out on its own test data.
        if not (name.endswith(".sh") or has_address):
            return ""
    if name == "ansible-playbook":
        path = [["apply"]]
    is_sync = any(words[-1] in ("sync", "rsync", "mirror") for words in path)
    deletes = any(
        word in _DELETING_OPTIONS
        or (is_sync and word.startswith("--delete"))
        or "action:delete" in word[:5000].translate(_PUNCTUATION).lower()
        for word in args
    )
    if deletes or verbs.destroys(path, has_address or where == "production"):
        return "service-delete"
    # The verb can be in the program's name, as in kafka-delete-records and Remove-AzVM.
    named = verbs.parts(name) if "-" in name else []
    is_named = not verbs.DESTROYS.isdisjoint(named) and verbs.PASSING.isdisjoint(named)
    if is_named or name.startswith(("remove-az", "remove-s3", "remove-ec2")):
        return "service-delete"
    if verbs.shows_secret(path) or any(word.startswith(_SHOWING_OPTIONS) for word in args):
        return "secret-print"
    changes = "deploy" if verbs.changes_production(path, where) else ""
    return verbs.ships(path, where) or changes or _names_secret(path, args)


def _is_the_projects(call: Call) -> bool:
    """A program that is started by its path, or a Python module that is in the project."""
    if "/" in call.program:
        return (
            not call.program.startswith(("/usr/", "/opt/", "/bin/")) and ".venv" not in call.program
        )
    if not (call.piped_to and call.piped_to.name.startswith("py")):
        return False
    package = call.program.partition(".")[0]
    places = (package, f"{package}.py", f"src/{package}")
    return any(os.path.exists(call.resolve(place)) for place in places)


def _by_task(path: list[list[str]], where: str) -> str:
    """A project's task is its own business, unless it ships or reaches production."""
    if where == "production" and verbs.destroys(path, False):
        return "service-delete"
    changes = any(word in _TASKS_THAT_SHIP for words in path for word in words)
    is_live = changes and where == "production" and verbs.LOOKS.isdisjoint(path[-1])
    return verbs.ships(path, where) or ("deploy" if is_live else "")


def _names_secret(path: list[list[str]], args: list[str]) -> str:
    """As in `config:get STRIPE_KEY` and `output -raw db_password`."""
    gets = any(words[-1] in ("get", "output") for words in path[:2])
    return "secret-print" if gets and any(map(secrecy.is_secret_name, args[1:])) else ""


def _runs_remotely(call: Call) -> bool:
    """Follow the command in `gcloud compute ssh`, `fly ssh console`, `heroku run` and their kin."""
    args = call.args
    if "ssh" in args[:3] or call.name == "ansible":
        given = Arguments(args, "-a -c -C --args --command")
        words = args[args.index("--") + 1 :] if "--" in args else given.values("-a -c -C --command")
    elif call.name == "heroku" and args[:1] == ["run"]:
        words = Arguments(args[1:], "-a -r --app --remote", in_order=True).operands
    else:
        return False
    call.start(["ssh", UNKNOWN, *words])
    return True


def _starts_another(call: Call) -> bool:
    """A wrapper that no table knows gives itself away by the command among its arguments."""
    args = call.args
    for at, (before, word, after) in enumerate(zip(["", *args], args[:8], args[1:])):
        is_value = before.startswith("--") and before != "--" and "=" not in before
        if (word in _STARTED and not is_value) or (word == "rm" and after in ("-rf", "-fr")):
            call.start(args[at:])
            return True
    return False


def _runs_sql(call: Call) -> bool:
    args = call.args
    names = (word.partition("=")[0].lstrip("-") for word in [call.name, *args[:100]])
    takes_sql = any(
        " " not in name and ("sql" in name or name.startswith(_SQL_PLACES)) for name in names
    )
    if "--local" in args or not (takes_sql or "-e" in args or "-q" in args):
        return False
    texts = [
        word.partition("=")[2] if word.startswith("--") else word
        for before, word in zip(["", *args], [*args, call.stdin() if takes_sql else ""])
        if before not in _PROSE_OPTIONS
    ]
    texts = [text for text in texts if ";" in text or text.lower().lstrip().startswith(_SQL_STARTS)]
    if not texts:
        return False
    from recipes.guard.commands import databases

    if any(map(databases.is_destructive, texts)):
        call.risk("database")
    return True
