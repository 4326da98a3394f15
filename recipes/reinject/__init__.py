"""After a compaction, gives the agent back its reminders, its rules and the state of the work."""

from __future__ import annotations

import os
import shlex

from recipes._runtime import BadInput, Decision, Event, Options, config, process, text, worktree
from recipes._runtime.git import history
from recipes.reinject import budget, loaded, reminders

MAX_FILES = 50
_INTRODUCTION = "The conversation was compacted. These facts about the project still hold."


def run(event: Event, options: Options) -> Decision | None:
    if event.name == "InstructionsLoaded":
        loaded.remember(event)
        return None
    sections, problems = [], []
    for path, (title, from_repository) in _files(event, options).items():
        if from_repository and event.config["untrusted"]:
            continue
        try:
            body = reminders.text(path, event.project, from_repository=from_repository)
            sections.append((title, body))
        except BadInput as error:
            problems.append(f"hookgen: {error}, so the agent did not get it back.")
    sections.append(("The project's checks", _checks(event.config.get("gate", {}))))
    sections += _git_state(event.project, options["commits"])
    # Other recipes' context for this event shares the same limit.
    room = text.MAX_CHARACTERS - text.length(event.so_far.context + _INTRODUCTION) - 100
    body = budget.fit(sections, room)
    return Decision(
        context=f"{_INTRODUCTION}\n\n{body}" if body else "", message="\n".join(problems)
    )


def _files(event: Event, options: Options) -> dict[str, tuple[str, bool]]:
    """Each file's title, and whether the repository chose it, most important first."""
    name, personal = options["file"], config.user_folder()
    is_the_users = "reinject.file" in event.config["personal"]
    files = {os.path.join(event.project, name): (f"Reminders from {name}", not is_the_users)}
    files[os.path.join(personal, "reminders.md")] = ("The user's reminders", False)
    for path in loaded.latest(event):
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
            shown = command if isinstance(command, str) else " ".join(map(_quoted, command))
            lines.append(f"- {name}: `{shown.replace('{files}', '.')}`{place}")
    return "\n".join(lines)


def _quoted(word: str) -> str:
    return word if word == "{files}" else shlex.quote(word)


def _git_state(project: str, commits: int) -> list[tuple[str, str]]:
    tree = worktree.top(project)
    if not tree:
        return []
    plain = ["-c", "core.quotePath=false", "-c", "color.status=false"]
    status = process.git(project, *plain, "status", "--short", "--no-branch") or ""
    changed = status.splitlines()
    if len(changed) > MAX_FILES:
        changed[MAX_FILES:] = [f"... and {len(changed) - MAX_FILES} more"]
    log = process.git(project, "log", f"-{commits}", "--no-show-signature", "--format=%h %s") or ""
    return [
        ("Branch", history.branch(tree) or "none (detached HEAD)"),
        ("Uncommitted files", "\n".join(changed)),
        ("Last commits", log.strip()),
    ]
