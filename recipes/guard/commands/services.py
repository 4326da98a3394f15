"""Any program without a function of its own: what it does to a service, a registry or a secret."""

from __future__ import annotations

import os

from recipes._credentials.names import is_secret
from recipes.guard.commands import carriers, known, operations, phrases, programs, verbs
from recipes.guard.effects.shell import Process

_REHEARSALS = (
    "--dry", "-dry-run", "--help", "-help", "--preview-only", "--pretend", "--what-if", "--noop",
    "--no-act", "--simulate", "--validate-only", "--no-execute", "-DdryRun", "--syntax-check",
)  # fmt: skip
_DELETING_OPTIONS = ("--delete", "--purge", "--destroy", "--drop", "--wipe", "--replace-all")
_SHOWING_OPTIONS = (
    "--reveal", "--show-token", "--show-secret", "--show-password", "--show-sensitive",
    "--with-decryption", "--show-values", "--expose-token",
)  # fmt: skip
# With one of these, a change to infrastructure or to a schema is made with no review.
_FORCING_OPTIONS = ("--auto-approve", "-auto-approve", "--allow-unsafe", "--accept-data-loss")
_PACKAGES = (".whl", ".gem", ".nupkg", ".crate", ".vsix", ".deb", ".rpm", ".snap", ".charm", ".ipa")
_WRITES_DISK = ("format", "erase", "make", "create", "copy", "flash", "write", "reencrypt")
_PUNCTUATION = str.maketrans("=", ":", "\"' ")
_TASKS_THAT_SHIP = ("migrate", "release", "promote", "ship", "rollback")
# A server on this machine is for development, but its disks and databases are the user's.
_PASS_WHEN_LOCAL = (
    "infrastructure", "publish", "deploy", "service-delete", "outage", "expire-or-rotate",
)  # fmt: skip
_RUN_SERVICES = ("systemctl", "pm2", "artisan")
_ADMINISTRATORS = ("root", "admin", "ubuntu", "ec2-user")


def check(call: Process) -> None:
    if call.name in ("gh", "glab", "az") and call.args[:1] in (["api"], ["rest"]):
        from recipes.guard.commands import web

        web.api(call)
        return
    if is_rehearsal(call):
        return
    if _fits(programs.UPLOADS, call):
        for word in call.args:
            call.touch("read", word)
    if _fits(programs.PRINT_ENVIRONMENT, call):
        call.start(["printenv", *filter(str.isupper, call.args)])
    if _fits(programs.HARMLESS, call):
        return
    listed = (rule for rule, table in known.PHRASES.items() if _fits(table, call))
    rule = next(listed, "") or _by_shape(call)
    if rule == "secret-print":
        call.prints_secret()
    elif rule and not (rule in _PASS_WHEN_LOCAL and _stays_here(call)):
        call.risk(rule)


def check_script(call: Process, script: str, args: list[str]) -> None:
    """Judge a script by its name and arguments, if they name production. Its text is not read."""
    if _stage(call, [script, *args]) == "production":
        stem = script.rpartition("/")[2].partition(".")[0]
        rule = _by_task(verbs.subcommands([stem, *args]), "production")
        if rule and not is_rehearsal(call):
            call.risk(rule)


def check_input(call: Process) -> None:
    """Judge a program that takes its subcommands as text, as `nsupdate` and `lftp` do."""
    words = " ".join([*call.args, call.stdin()]).split()
    if not {"delete", "del", "--delete", "rm", "mrm"}.isdisjoint(words):
        call.risk("service-delete")


def is_rehearsal(call: Process) -> bool:
    asks_for_help = "help" in call.args or (call.args[-1:] == ["-h"] and call.name != "shutdown")
    return asks_for_help or any(
        word.startswith(_REHEARSALS) and not word.endswith(("=none", "=false"))
        for word in call.args
    )


def _stage(call: Process, args: list[str]) -> str:
    """Return the stage that the arguments or the host name. A variable can name production too."""
    values = [items[0] for items in list(call.shell.variables.values())[:50] if items]
    named = verbs.stage([call.shell.host, *args])
    return named or ("production" if verbs.stage(values) == "production" else "")


def _stays_here(call: Process) -> bool:
    # 0.0.0.0/0 is every address, as in a firewall's rule.
    words = (word for word in call.args if not word.endswith(".0/0"))
    is_named = any(word == "--local" or verbs.is_loopback(word) for word in words)
    return not call.is_remote and (is_named or call.name.endswith("local"))


def _is_in(name: str, names: str) -> bool:
    if "*" not in names:
        return f" {name} " in f" {names} "
    starts = tuple(listed[:-1] for listed in names.split() if listed.endswith("*"))
    return name in names.split() or name.startswith(starts)


def _fits(table: dict[str, str], call: Process) -> bool:
    listed = [entry for names, entry in table.items() if _is_in(call.name, names)]
    args = [*call.args, *_facts(call)] if listed else []
    return any(
        phrases.fits(phrase.split(), args) for entry in listed for phrase in entry.split(",")
    )


def _facts(call: Process) -> list[str]:
    """Return what is known of a command beyond its arguments, as options for phrases to name."""
    source = call.piped_from
    user = os.environ.get("USER") or os.path.basename(os.path.expanduser("~"))
    accounts = {user, call.shell.host.rpartition("@")[0] or user, *_ADMINISTRATORS}
    facts = {
        # `yes | terraform apply` is as good as the option that skips the question.
        "--yes": source and (source.name == "yes" or source.args in (["y"], ["yes"])),
        "-@live": _stage(call, call.args) == "production",
        # A firewall that the line has first opened for SSH may then refuse all else.
        "-@allowed": any(
            {"allow", "ACCEPT"} & {*other.args} for other in call.shell.plan.calls[-20:]
        ),
        "-@remote": call.is_remote,
        "-@own-account": not accounts.isdisjoint(call.args),
    }
    return [name for name, holds in facts.items() if holds]


def _by_shape(call: Process) -> str:
    name, args, where = call.name, call.args, _stage(call, call.args)
    runs_tasks = _is_in(name, programs.RUN_TASKS)
    path = verbs.subcommands(args, are_tasks=runs_tasks)
    if name == "git" or (runs_tasks and "-n" in args):
        return ""
    is_local = _is_in(name, programs.LOCAL)
    if (name in _RUN_SERVICES or not is_local) and operations.is_outage(call, path, where):
        return "outage"
    if _is_in(name, programs.LISTED_ONLY):
        return ""
    if runs_tasks or is_local:
        return _by_task(path, where) or _names_secret(path, args)
    if carriers.follow(call):
        return ""
    has_address = any("://" in word for word in args)
    if _belongs_to_project(call):
        check_script(call, call.program, args)
        # The program that is being developed is tried out on its own test data.
        if not (name.endswith(".sh") or has_address):
            return ""
    if name == "ansible-playbook":
        path = [["apply"]]
    words = set(verbs.parts(name)).union(*path)
    devices = [word for word in args if word.startswith("/dev/")]
    if devices and ("--overwrite" in args or not words.isdisjoint(_WRITES_DISK)):
        call.touch("write", devices[-1])
    if _deletes(call, path) or verbs.destroys(path, has_address or where == "production"):
        return "service-delete"
    if verbs.shows_secret(path) or any(word.startswith(_SHOWING_OPTIONS) for word in args):
        return "secret-print"
    uploads = {"upload", "push"} & words or any(word.startswith("--upload") for word in args)
    if uploads and any(word.endswith(_PACKAGES) for word in args):
        return "publish"
    is_forced = any(word in _FORCING_OPTIONS for word in args)
    if verbs.changes(path) and (is_forced or verbs.stage(args) == "production"):
        return verbs.ships(path, where) or "deploy"
    return (
        _by_task(path, where) or _names_secret(path, args) or operations.rule_for(call, path, where)
    )


def _deletes(call: Process, path: list[list[str]]) -> bool:
    """The verb can be an option, a JSON field, or part of a name such as kafka-delete-records."""
    named = verbs.parts(call.name) if "-" in call.name else []
    is_named = not verbs.DESTROYS.isdisjoint(named) and verbs.LOCAL_NOUNS.isdisjoint(named)
    if is_named or call.name.startswith(("remove-az", "remove-s3", "remove-ec2")):
        return True
    is_sync = any(words[-1] in ("sync", "rsync", "mirror") for words in path)
    return any(
        word in _DELETING_OPTIONS
        or word.removesuffix("-all") in _DELETING_OPTIONS
        or (is_sync and word.startswith("--delete"))
        or "action:delete" in word[:5000].translate(_PUNCTUATION).lower()
        for word in call.args
    )


def _belongs_to_project(call: Process) -> bool:
    """Whether the program is started by its path, or is a Python module in the project."""
    if "/" in call.program:
        is_installed = any(folder in call.program for folder in (".venv/", "node_modules/"))
        return not (is_installed or call.program.startswith(("/usr/", "/opt/", "/bin/", "@")))
    if not (call.piped_to and call.piped_to.name.startswith("py")):
        return False
    package = call.program.partition(".")[0]
    places = (package, f"{package}.py", f"src/{package}")
    return any(os.path.exists(call.resolve(place)) for place in places)


def _by_task(path: list[list[str]], where: str) -> str:
    """A project's task passes, unless it publishes, deploys or changes production."""
    if where == "production" and verbs.destroys(path, False):
        return "service-delete"
    acting = (words for words in path if verbs.LOOKS.isdisjoint(words))
    changes = any(word in _TASKS_THAT_SHIP for words in acting for word in words)
    is_live = changes and where == "production" and verbs.LOOKS.isdisjoint(path[-1])
    return verbs.ships(path, where) or ("deploy" if is_live else "")


def _names_secret(path: list[list[str]], args: list[str]) -> str:
    """Find a request for a secret by its name: `config:get STRIPE_KEY`, `output db_password`."""
    gets = any(words[-1] in ("get", "output") for words in path[:2])
    names = (word for before, word in zip(args, args[1:]) if "--" not in (before[:2], word[:2]))
    return "secret-print" if gets and any(map(is_secret, names)) else ""
