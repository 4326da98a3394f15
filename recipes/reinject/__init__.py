"""After a compaction, gives the agent back the user's request, its reminders and its rules."""

from __future__ import annotations

import os
import shlex

from recipes._runtime import BadInput, Decision, Event, Options, agents, config, text, worktree
from recipes.reinject import memory

_INTRODUCTION = "The conversation was compacted. These facts still hold."


def run(event: Event, options: Options) -> Decision | None:
    if event.name != "SessionStart":
        memory.record(event)
        return None
    from recipes._runtime.git import history
    from recipes.reinject import budget, reminders

    sections = [("The user's latest request, word for word", memory.request(event))]
    problems = []
    for path, (title, from_repository) in _files(event, options).items():
        if from_repository and event.config.untrusted:
            continue
        try:
            body = reminders.text(path, event.project, from_repository=from_repository)
            sections.append((title, body))
        except BadInput as error:
            problems.append(f"hookgen: {error}, so the agent did not get it back.")
    sections.append(("The project's checks", _checks(event.config.get("gate", {}))))
    sections.append(("Last commits", history.last_commits(event.project, options["commits"])))

    def length(context: str) -> int:
        return agents.context_length(event.agent, context)

    # Other recipes' context for this event shares the same limit.
    room = text.MAX_CHARACTERS - length(event.so_far.context + _INTRODUCTION) - 100
    body = budget.fit(sections, room, length)
    return Decision(
        context=f"{_INTRODUCTION}\n\n{body}" if body else "", message="\n".join(problems)
    )


def _files(event: Event, options: Options) -> dict[str, tuple[str, bool]]:
    """Each file's title, and whether the repository chose it, most important first."""
    name, personal = options["file"], config.user_folder()
    is_the_users = "reinject.file" in event.config.personal
    files = {os.path.join(event.project, name): (f"Reminders from {name}", not is_the_users)}
    files[os.path.join(personal, "reminders.md")] = ("The user's reminders", False)
    for path in memory.instruction_files(event):
        shown = path.removeprefix(event.project + os.sep)
        from_repository = os.path.join(personal, "rules") not in worktree.parents(path)
        files.setdefault(path, (f"Instructions from {shown}", from_repository))
    return files


def _checks(gate: Options) -> str:
    lines = []
    for name, check in gate.get("checks", {}).items():
        command = check.get("whole") or check.get("run")
        place = f" (in {check['cwd']})" if check["cwd"] != "." else ""
        if command and name not in gate["off"]:
            shown = command if isinstance(command, str) else shlex.join(command)
            shown = shown.replace("'{files}'", ".").replace("{files}", ".")
            lines.append(f"- {name}: `{shown}`{place}")
    return "\n".join(lines)
