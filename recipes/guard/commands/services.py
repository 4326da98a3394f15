"""Any program without a function of its own: what it does to a service, a registry or a secret."""

from __future__ import annotations

import os

from recipes._credentials.names import is_secret
from recipes._runtime import data
from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.commands import phrases, verbs
from recipes.guard.effects.plan import UNSET, Process

_DRY_RUNS = (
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
_CHANGES = "apply up upgrade install promote release rollback sync push migrate ship restore"
_TASKS_THAT_SHIP = ("migrate", "release", "promote", "ship", "rollback")
# A server on this machine is for development, but its disks and databases are the user's.
_PASS_WHEN_LOCAL = (
    "infrastructure", "publish", "deploy", "service-delete", "outage", "expire-or-rotate",
)  # fmt: skip
_ADMINISTRATORS = ("root", "admin", "ubuntu", "ec2-user")
_STARTED = ("git", "sh", "bash", "sudo", "docker", "kubectl", "terraform", "psql")
_REMOTE_PROGRAMS = ("ssh", "pdsh", "ansible")
_REMOTE_VERBS = frozenset(("ssh", "send-command", "run-command", "cmd.run"))
_SQL_STARTS = ("drop ", "truncate ", "delete ", "update ", "alter ", "begin", "match ")
_SQL_PLACES = ("query", "exec", "statement", "shell", "command", "db", "ddl", "postgres")
_PROSE_OPTIONS = ("-m", "-t", "-b", "--message", "--title", "--body", "--description", "--text")


class ProgramEntry:
    """One entry of programs.txt, under its `heading`."""

    def __init__(self, heading: str, line: str) -> None:
        self.heading = heading
        programs, _, self._phrases = line.partition(": ")
        self._programs = programs.split()

    def is_for(self, name: str) -> bool:
        starts = tuple(program[:-1] for program in self._programs if program.endswith("*"))
        return name in self._programs or name.startswith(starts)

    def fits(self, args: list[str]) -> bool:
        return any(phrases.fits(phrase.split(), args) for phrase in self._phrases.split(","))


def _read_table() -> list[ProgramEntry]:
    text = data.read("guard/commands/programs.txt").decode().replace("\r", "")
    entries, heading = [], ""
    for line in text.replace("\n  ", " ").replace("$*", f"{UNKNOWN}*|{UNSET}*").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif entry := line.partition("#")[0]:
            entries.append(ProgramEntry(heading, entry))
    return entries


_TABLE = _read_table()


def check(call: Process) -> None:
    if call.name in ("gh", "glab", "az") and call.args[:1] in (["api"], ["rest"]):
        from recipes.guard.commands import web

        web.api(call)
        return
    if _is_dry_run(call):
        return
    headings = _headings(call)
    if "uploads" in headings:
        call.touch_all("read", call.args)
    if "prints environment" in headings:
        call.start(["printenv", *filter(str.isupper, call.args)])
    if "harmless" in headings:
        return
    rules = [heading.removeprefix("rule ") for heading in headings if heading.startswith("rule ")]
    rule = rules[0] if rules else _by_verbs(call, headings)
    if rule == "secret-print":
        call.prints_secret()
    elif rule and not (rule in _PASS_WHEN_LOCAL and _stays_here(call)):
        call.risk(rule)


def check_script(call: Process, script: str, args: list[str]) -> None:
    """Judge a script by its name and arguments, if they name production. Its text is not read."""
    if _stage(call, [script, *args]) == "production":
        stem = script.rpartition("/")[2].partition(".")[0]
        rule = _by_task(verbs.subcommands([stem, *args]), "production")
        if rule and not _is_dry_run(call):
            call.risk(rule)


def _is_dry_run(call: Process) -> bool:
    asks_for_help = "help" in call.args or (call.args[-1:] == ["-h"] and call.name != "shutdown")
    return asks_for_help or any(
        word.startswith(_DRY_RUNS) and not word.endswith(("=none", "=false")) for word in call.args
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


def _headings(call: Process) -> list[str]:
    """Return the headings in programs.txt under which an entry fits the call."""
    entries = [entry for entry in _TABLE if entry.is_for(call.name)]
    args = [*call.args, *_facts(call)] if entries else []
    return [entry.heading for entry in entries if entry.fits(args)]


def _facts(call: Process) -> list[str]:
    """Return what is known of a command beyond its arguments, as options for phrases to name."""
    source = call.piped_from
    user = os.environ.get("USER") or os.path.basename(os.path.expanduser("~"))
    accounts = {user, call.shell.host.rpartition("@")[0] or user, *_ADMINISTRATORS}
    facts = {
        # `yes | terraform apply` skips the question, as --yes would.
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


def _by_verbs(call: Process, headings: list[str]) -> str:
    name, args, where = call.name, call.args, _stage(call, call.args)
    runs_tasks, is_local = "runs tasks" in headings, "local" in headings
    steps = verbs.subcommands(args, are_tasks=runs_tasks)
    if name == "git" or (runs_tasks and "-n" in args):
        return ""
    if ("runs services" in headings or not is_local) and verbs.is_outage(call, steps, where):
        return "outage"
    if "listed only" in headings:
        return ""
    if runs_tasks or is_local:
        return _by_task(steps, where) or _names_secret(steps, args)
    if _runs_remotely(call) or _starts_another(call) or _runs_sql(call):
        return ""
    has_address = any("://" in word for word in args)
    if _belongs_to_project(call):
        check_script(call, call.program, args)
        # A developer runs the project's own program on test data, so its verbs do not count.
        if not (name.endswith(".sh") or has_address):
            return ""
    if name == "ansible-playbook":
        steps = [["apply"]]
    words = set(verbs.parts(name)).union(*steps)
    devices = [word for word in args if word.startswith("/dev/")]
    if devices and ("--overwrite" in args or not words.isdisjoint(_WRITES_DISK)):
        call.touch("write", devices[-1])
    if _deletes(call, steps) or verbs.destroys(steps, has_address or where == "production"):
        return "service-delete"
    if verbs.shows_secret(steps) or any(word.startswith(_SHOWING_OPTIONS) for word in args):
        return "secret-print"
    uploads = {"upload", "push"} & words or any(word.startswith("--upload") for word in args)
    if uploads and any(word.endswith(_PACKAGES) for word in args):
        return "publish"
    is_forced = any(word in _FORCING_OPTIONS for word in args)
    changes = any(step[-1] in _CHANGES.split() for step in steps[:2])
    if changes and (is_forced or verbs.stage(args) == "production"):
        return verbs.ships(steps, where) or "deploy"
    rule = _by_task(steps, where) or _names_secret(steps, args)
    return rule or verbs.indirect_loss(call, steps, where)


def _deletes(call: Process, steps: verbs.Steps) -> bool:
    """The verb can be an option, a JSON field, or part of a name such as kafka-delete-records."""
    named = verbs.parts(call.name) if "-" in call.name else []
    is_named = not verbs.DESTROYS.isdisjoint(named) and verbs.LOCAL_NOUNS.isdisjoint(named)
    if is_named or call.name.startswith(("remove-az", "remove-s3", "remove-ec2")):
        return True
    is_sync = any(words[-1] in ("sync", "rsync", "mirror") for words in steps)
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


def _by_task(steps: verbs.Steps, where: str) -> str:
    """A project's task passes, unless it publishes, deploys or changes production."""
    if where == "production" and verbs.destroys(steps):
        return "service-delete"
    acting = (words for words in steps if verbs.SAFE.isdisjoint(words))
    changes = any(word in _TASKS_THAT_SHIP for words in acting for word in words)
    is_live = changes and where == "production" and verbs.SAFE.isdisjoint(steps[-1])
    return verbs.ships(steps, where) or ("deploy" if is_live else "")


def _names_secret(steps: verbs.Steps, args: list[str]) -> str:
    """Find a request for a secret by its name: `config:get STRIPE_KEY`, `output db_password`."""
    gets = any(words[-1] in ("get", "output") for words in steps[:2])
    names = (word for before, word in zip(args, args[1:]) if "--" not in (before[:2], word[:2]))
    return "secret-print" if gets and any(map(is_secret, names)) else ""


def _runs_remotely(call: Process) -> bool:
    """Follow the command in `gcloud compute ssh`, `fly ssh console`, `heroku run` and their kin."""
    args = call.args
    if call.name == "heroku" and args[:1] == ["run"]:
        words = Arguments(args[1:], "-a -r --app --remote", in_order=True).operands
    elif not (call.name.endswith(_REMOTE_PROGRAMS) or _REMOTE_VERBS.intersection(args[:3])):
        return False
    elif "--" in args:
        words = args[args.index("--") + 1 :]
    else:
        # The command is an option's value, or has several words, as in `commands=["rm -r a"]`.
        texts = (word.removeprefix("commands=").strip('["]') for word in args if " " in word)
        values = Arguments(args, "-c -C --command").values("-c -C --command")
        words = values or ["\n".join(texts)]
    # The host is somewhere among the other arguments, and only its stage matters.
    others = [word for word in [call.name, *args[:20]] if " " not in word and word not in words]
    call.start(["ssh", ",".join(others), *words])
    return True


def _starts_another(call: Process) -> bool:
    """Treat a program as a wrapper if a well-known command is among its arguments."""
    args = call.args
    for at, (before, word, after) in enumerate(zip(["", *args], args[:8], args[1:])):
        is_value = before.startswith("--") and before != "--" and "=" not in before
        if (word in _STARTED and not is_value) or (word == "rm" and after in ("-rf", "-fr")):
            call.start(args[at:])
            return True
    return False


def _runs_sql(call: Process) -> bool:
    args = call.args
    names = (word.partition("=")[0].lstrip("-") for word in [call.name, *args[:100]])
    takes_sql = any(
        " " not in name and ("sql" in name or name.startswith(_SQL_PLACES) or "-shell" in name)
        for name in names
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
