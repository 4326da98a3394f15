"""Takes the result of a check that Claude ran in its own shell."""

from __future__ import annotations

import os
import re
import shlex

from recipes import _tools
from recipes._checks import steps
from recipes._checks.check import CannotRun, Check, awake
from recipes._checks.work import Work
from recipes._runtime import Event, Options
from recipes.gate import chosen, weakened

_CHANGES_FOLDER = r"""cd ('[^']*'|"[^"$`]*"|[^\s'"$`;&|]+) && (.+)"""


def note(event: Event, options: Options) -> None:
    """Record a command that is a check word for word, with nothing that hides its exit status."""
    line = event.command.strip().removesuffix(" 2>&1")
    # Agents differ in whether `cwd` is the shell's folder before the command, or after it.
    folders = [event.cwd]
    if moves := re.fullmatch(_CHANGES_FOLDER, line, re.DOTALL):
        target, line = os.path.normpath(shlex.split(moves[1])[0]), moves[2]
        has_arrived = event.cwd.endswith(os.sep + target)
        folders = [os.path.join(event.cwd, target), *folders[: int(has_arrived)]]
        if target.startswith(".."):
            return
    folders = [os.path.realpath(folder) for folder in folders]
    for check in awake(chosen.checks(event, options)):
        if os.path.realpath(check.folder) not in folders or check.shown.split()[0] not in line:
            continue
        work = Work(event, "gate")
        is_whole = line in spellings(check, None)
        if not is_whole and line not in spellings(check, check.scope(work.paths)):
            continue
        history = work.history(check)
        if event.failed:
            history.failed_on = work.pass_key(check)
            weakened.note_failure(event, [check])
        else:
            history.add_pass(work.digest(check) if is_whole else work.pass_key(check))
        history.save()


def spellings(check: Check, files: list[str] | None) -> list[str]:
    """Return the lines that run the check on `files`. The first finds the project's own tools."""
    try:
        line = steps.typed(check.whole_command if files is None else check.run, files or [])
    except CannotRun:
        return [check.shown]
    # Those that only keep a tool offline do not change its result.
    needed = {name: value for name, value in check.env.items() if name not in _tools.OFFLINE}
    words = [f"{name}={shlex.quote(value)}" for name, value in needed.items()]
    exports = f"export {' '.join(words)} && " if words else ""
    program, _, arguments = line.partition(" ")
    found = check.find(program)
    spelled = [line]
    if found.startswith(check.top + os.sep) and "/" not in program:
        spelled.insert(0, f"{shlex.quote(check.from_folder(found))} {arguments}".strip())
    return [f"({exports}{line})" if words else line for line in spelled] + [
        " ".join([*words, line])
    ]
