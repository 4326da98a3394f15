"""Commands that list processes, or end every process of a runtime that the agent may run on."""

from __future__ import annotations

import re

from recipes._shell.arguments import UNKNOWN, Arguments, program_name
from recipes.guard.effects.plan import ENVIRONMENT, SECRET, Process

_RUNTIMES = (
    "node nodejs bun deno python pythonw java ruby php dotnet electron claude codex gemini copilot "
    "sh bash zsh pwsh powershell sshd"
)
_PS_VALUED = "-o -O -p -q -u -U -g -G -t -C --format --sort --pid --ppid --user"
_VALUED = "-u -U -g -G -P -s -t -F --signal --parent --pidfile --user"
_FINDERS = ("pgrep", "pidof", "ps", "get-process", "gps")
_LOOKED_BACK = 8


def listing(call: Process) -> None:
    """`ps e`, and `ps -E` on macOS, show each process's environment."""
    given = Arguments(call.args, _PS_VALUED)
    if given.has("-E") or (given.first.isalpha() and "e" in given.first):
        call.shell.has_secret = True
        call.printed = lambda: ENVIRONMENT + SECRET if _is_split(call) else SECRET


def _is_split(call: Process) -> bool:
    """A process's variables share one line, so grep can pick among them only after `tr`."""
    return bool(call.piped_to and call.piped_to.name == "tr")


def by_name(call: Process) -> None:
    if call.cwd.startswith(UNKNOWN) and not call.is_remote:
        return  # In a container, it reaches only that container's processes.
    ends = {"-0", "-CONT"}.isdisjoint(call.args)
    if call.name == "killall5" or (ends and _selects_runtime(call)):
        call.risk("kill-runtime")


def kill(call: Process) -> None:
    if call.args[:1] in (["-0"], ["-l"]):
        return
    is_found = not call.args or any(UNKNOWN in word for word in call.args)
    if "-1" in call.args[1:] or (is_found and _found_runtime(call)):
        call.risk("kill-runtime")


def windows(call: Process) -> None:
    """Judge `taskkill /IM node.exe`, `Stop-Process -Name node` or a pipe from `Get-Process`."""
    options = [word.lower().lstrip("/-") for word in call.args]
    names = [name for flag, name in zip(options, call.args[1:]) if flag in ("im", "name")]
    is_piped = {"im", "name", "pid", "id"}.isdisjoint(options)
    is_broad = any(map(_is_runtime, names)) or (is_piped and _found_runtime(call))
    if is_broad and "whatif" not in options:
        call.risk("kill-runtime")


def _found_runtime(call: Process) -> bool:
    """Whether the commands just before this one list every process of a runtime."""
    filters: list[str] = []
    for step in reversed(call.shell.plan.calls[-_LOOKED_BACK:]):
        given = Arguments(step.args)
        if step.name in ("grep", "egrep", "rg") and not given.has("-v"):
            filters += given.operands[:1]
        elif step.name == "awk":
            filters += [word.split("/")[1] for word in given.operands[:1] if word.startswith("/")]
        elif step.name in ("head", "where-object", "where", "lsof", "cat", "jobs"):
            return False
        elif step.name in _FINDERS:
            filters += Arguments(step.args, "-C").values("-C") if step.name == "ps" else []
            is_broad = bool(filters) if step.name == "ps" else _selects_runtime(step)
            return is_broad and all(map(_is_runtime, filters))
    return False


def _selects_runtime(step: Process) -> bool:
    # A signal's name or PowerShell's -Name is not a cluster of options.
    given = Arguments([word for word in step.args if not re.match(r"-[A-Z].", word)], _VALUED)
    if given.has("-P -F -n -o -g -t --parent --pidfile --newest --oldest"):
        return False
    return any(map(_is_runtime, given.operands)) if given.operands else given.has("-u -U --user")


def _is_runtime(pattern: str) -> bool:
    plain = re.sub(r"[][^$()*\\]", "", pattern)
    names = (program_name(word.strip()).rstrip("0123456789.") for word in plain.split("|"))
    return not pattern.isdigit() and any(name in ("", *_RUNTIMES.split()) for name in names)
