"""Takes the result of a check that Claude ran in its own shell.

Under the agent's sandbox it also asks for such runs, since a hook would start them outside it.
"""

from __future__ import annotations

import os
import re
import shlex

from recipes import _tools
from recipes._checks import steps
from recipes._checks.check import CannotRun, Check, awake
from recipes._checks.work import Work
from recipes._runtime import Decision, Event, Options, state
from recipes.gate import chosen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes.gate.stop import Retries

_CHANGES_FOLDER = r"""cd ('[^']*'|"[^"$`]*"|[^\s'"$`;&|]+) && (.+)"""


def note(event: Event, options: Options) -> None:
    """Record a command that is a check word for word, with nothing that hides its exit status."""
    line = event.command.strip().removesuffix(" 2>&1")
    # Agents differ in whether `cwd` is the shell's folder before the command, or after it.
    folders = [event.cwd]
    if moves := re.fullmatch(_CHANGES_FOLDER, line, re.DOTALL):
        target, line = os.path.normpath(shlex.split(moves[1])[0]), moves[2]
        if target.startswith(".."):
            return
        folders = [os.path.join(event.cwd, target)]
        if event.cwd.endswith(os.sep + target):
            folders.append(event.cwd)
    folders = [os.path.realpath(folder) for folder in folders]
    for check in awake(chosen.checks(event, options)):
        if os.path.realpath(check.folder) not in folders or check.shown.split()[0] not in line:
            continue
        work = Work(event, "gate")
        is_whole = line in _spellings(check, None)
        if not is_whole and line not in _spellings(check, check.scope(work.paths)):
            continue
        history = work.history(check)
        if event.failed:
            history.failed_on = work.pass_key(check)
            work.note_failure(check)
        else:
            history.add_pass(work.digest(check) if is_whole else work.pass_key(check))
        history.save()


def ask_for(work: Work, due: list[Check], retries: Retries, advisory: bool) -> Decision:
    """Send Claude back to run the checks that have no result for this content."""
    results, has_new_failure = {}, False
    for check in due:
        if check.backs_up or check.withheld:
            continue
        history = work.history(check)
        if work.has_passed(check):
            results[check] = "cached"
            work.settle(check, history)
        elif history.failed_on != work.pass_key(check):
            results[check] = "not-run"
        else:
            results[check] = "failed"
            has_new_failure |= check.must_pass or not history.doubted
            history.doubted = [history.failed_on]
        history.save()
    to_run = [check for check in results if results[check] == "not-run"]
    failed = [check for check in results if results[check] == "failed"]
    records = [{"name": check.name, "result": results[check], "ms": 0} for check in results]
    decision = Decision(details={"checks": records})
    if (to_run or has_new_failure) and not advisory and retries.take():
        state.write(state.path(work.event.session, "gate-asked-to-run"), True)
        return Decision("block", _request(work, to_run, failed), rule="sandbox").merged(decision)
    if to_run or failed:
        lines = [
            "hookgen: the sandbox is on, so the gate starts no check and measures no baseline."
        ]
        lines += [f"- {check.title} was not run" for check in to_run]
        lines += [f"- {check.title} fails, and may have failed before" for check in failed]
        lines.append("To let it, set gate.outside_sandbox in .claude/hookgen.local.json.")
        decision.message, decision.rule = "\n".join(lines), "let-go"
    return decision


def _request(work: Work, to_run: list[Check], failed: list[Check]) -> str:
    parts = []
    for check in failed:
        parts.append(
            f"The check {check.title} failed when you ran it. Fix the cause. If the "
            "failure is older than your change, leave it and tell the user."
        )
    if to_run:
        parts.append(
            "The sandbox is on, so hookgen does not run the project's checks itself. Run each line "
            "as its own Bash command, exactly as written and with no pipe. Fix what you broke."
        )
    for check in to_run:
        command = _spellings(check, check.scope(work.paths))[0]
        parts.append(f"cd {shlex.quote(check.folder)} && {command}")
    return "\n\n".join(parts)


def _spellings(check: Check, files: list[str] | None) -> list[str]:
    """Return the lines that run the check on `files`. The first finds the project's own tools."""
    try:
        line = steps.typed(check.whole_command if files is None else check.run, files or [])
    except CannotRun:
        return [check.shown]
    # Variables that only keep a tool offline do not change its result, so they may be left out.
    needed = {name: value for name, value in check.env.items() if name not in _tools.OFFLINE}
    words = [f"{name}={shlex.quote(value)}" for name, value in needed.items()]
    exports = f"export {' '.join(words)} && " if words else ""
    program, _, arguments = line.partition(" ")
    found = check.find(program)
    spelled = [line]
    if found.startswith(check.top + os.sep) and "/" not in program:
        spelled.insert(0, f"{shlex.quote(check.from_folder(found))} {arguments}".strip())
    exported = [f"({exports}{text})" if words else text for text in spelled]
    return [*exported, " ".join([*words, line])]
