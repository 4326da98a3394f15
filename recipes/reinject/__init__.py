"""After a compaction, gives Claude back the reminders and the state of the work."""

from __future__ import annotations

import os
import re
import shlex

from recipes._runtime import BadInput, Decision, Event, Options, config, process, wire, worktree
from recipes.reinject import budget

MAX_FILE_CHARACTERS = 1_000_000
MAX_FILES = 50
_INTRODUCTION = "The conversation was compacted. These facts about the project still hold."


def run(event: Event, options: Options) -> Decision | None:
    name = options.get("file", ".claude/reminders.md")
    problems: list[str] = []
    files = {os.path.join(event.project, name): f"Reminders from {name}"}
    files.setdefault(os.path.join(config.user_folder(), "reminders.md"), "The user's reminders")
    sections = [(title, _reminders(path, event, problems)) for path, title in files.items()]
    sections.append(("The project's checks", _checks(event)))
    sections += _git_state(event.project, options.get("commits", 5))
    # Other recipes' context for this event shares the same limit.
    room = wire.MAX_CHARACTERS - wire.length(event.so_far.context + _INTRODUCTION) - 100
    text = budget.fit(sections, room)
    return Decision(
        context=f"{_INTRODUCTION}\n\n{text}" if text else "", message="\n".join(problems)
    )


def _reminders(path: str, event: Event, problems: list[str]) -> str:
    try:
        text = _read(path)
    except BadInput as error:
        problems.append(f"hookgen: {error}, so Claude did not get those reminders.")
        return ""
    known = set()
    for name in ("CLAUDE.md", os.path.join(".claude", "CLAUDE.md")):
        try:
            known.update(_paragraphs(_read(os.path.join(event.project, name))))
        except BadInput:
            continue
    new = [part for part in _paragraphs(text) if part not in known or _is_title(part)]
    return "" if all(_is_title(part) and "Reminders" in part for part in new) else "\n\n".join(new)


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return file.read(MAX_FILE_CHARACTERS)
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not saved as UTF-8") from None
    except OSError as error:
        raise BadInput(f"{path} cannot be read ({error.strerror})") from None


def _paragraphs(text: str) -> list[str]:
    """The text without its comments, split at blank lines."""
    before, *commented = re.split(r"(?m)^<!--", text)
    rest = [part.partition("-->")[2] if "-->" in part else f"<!--{part}" for part in commented]
    lines = "\n".join(line.rstrip() for line in "".join([before, *rest]).split("\n"))
    return [part for part in re.split(r"\n{2,}", lines.strip("\n")) if part]


def _is_title(paragraph: str) -> bool:
    return paragraph.startswith("#") and "\n" not in paragraph


def _checks(event: Event) -> str:
    lines = []
    for name, check in event.config.get("gate", {}).get("checks", {}).items():
        command = check.get("run")
        place = f" (in {check['cwd']})" if check.get("cwd", ".") != "." else ""
        if command:
            shown = command if isinstance(command, str) else shlex.join(command)
            lines.append(f"- {name}: `{shown}`{place}")
    return "\n".join(lines)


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
        ("Branch", worktree.branch(tree) or "none (detached HEAD)"),
        ("Uncommitted files", "\n".join(changed)),
        ("Last commits", log.strip()),
    ]
