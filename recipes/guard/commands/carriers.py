"""Programs that no table knows, and that carry a command or SQL in their arguments."""

from __future__ import annotations

from recipes._shell.arguments import Arguments
from recipes.guard.effects.shell import Process

_STARTED = ("git", "sh", "bash", "sudo", "docker", "kubectl", "terraform", "psql")
_REMOTE_PROGRAMS = ("ssh", "pdsh", "ansible")
_REMOTE_VERBS = frozenset(("ssh", "send-command", "run-command", "cmd.run"))
_SQL_STARTS = ("drop ", "truncate ", "delete ", "update ", "alter ", "begin", "match ")
_SQL_PLACES = ("query", "exec", "statement", "shell", "command", "db", "ddl", "postgres")
_PROSE_OPTIONS = ("-m", "-t", "-b", "--message", "--title", "--body", "--description", "--text")


def follow(call: Process) -> bool:
    """Report the effects of what the call carries. False if it carries nothing."""
    return _runs_remotely(call) or _starts_another(call) or _runs_sql(call)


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
    host = ",".join(
        word for word in [call.name, *args[:20]] if " " not in word and word not in words
    )
    call.start(["ssh", host, *words])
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
