"""After a compaction, gives the agent back the user's request, its reminders and its rules."""

from __future__ import annotations

import json
import os
import re

from recipes._runtime import (
    BadInput,
    Decision,
    Event,
    Options,
    agents,
    config,
    log,
    state,
    text,
    worktree,
)

MAX_FILES = 12
MAX_FILE_BYTES = 1_000_000
# The rest of the client's limit is for the reminders.
MAX_REQUEST_CHARACTERS = 6000
# All that is left of the reminders that `init` writes, until someone fills them in.
_STARTER = ["# Reminders"]
_INTRODUCTION = "The conversation was compacted. These facts still hold."


def run(event: Event, options: Options) -> Decision | None:
    if event.name == "SessionStart":
        return _give_back(event, options)
    if event.subagent:
        return None
    if event.loaded_file:
        # The client loads a nested CLAUDE.md or a path-scoped rule when the agent works on a file
        # under it. Their hooks run in parallel, so each appends a line.
        log.append(state.path(event.session, "instructions.jsonl"), {"path": event.loaded_file})
    elif _is_request(event):
        _keep_request(event)
    return None


def _is_request(event: Event) -> bool:
    if not event.prompt or event.is_wake_up or event.so_far.verdict == "block":
        return False
    # The other agents have no event after a compaction. These commands never reach the model.
    is_command = event.prompt.startswith(("/compact", "/hookgen"))
    return event.agent in ("claude", "codex") and not is_command


def _keep_request(event: Event) -> None:
    from recipes._credentials.masker import masked_prompt

    file = state.path(event.session, "request.json")
    turn, earlier = state.read(file) or ("", "")
    prompt = event.shared(masked_prompt)
    # A prompt that is typed while the agent works keeps the turn's id, and adds to the request.
    request = f"{earlier}\n\n{prompt}" if turn and turn == event.turn else prompt
    state.write(file, [event.turn, text.cut(request, MAX_REQUEST_CHARACTERS)])


def _give_back(event: Event, options: Options) -> Decision:
    from recipes._runtime import sections
    from recipes._runtime.git import history

    _, request = state.read(state.path(event.session, "request.json")) or ("", "")
    parts = {"The user's latest request, word for word": "" if event.subagent else request}
    problems = []
    for path, (title, from_repository) in _files(event, options).items():
        if from_repository and event.config.untrusted:
            continue
        try:
            if from_repository and os.path.exists(path) and not _may_be_read(path, event.project):
                raise BadInput(f"{path} leads out of the repository's files")
            parts[title] = _without_claude_md(_paragraphs(path), event.project)
        except BadInput as error:
            problems.append(f"hookgen: {error}, so the agent did not get it back.")
    parts["The project's checks"] = _checks(event.config.get("gate", {}))
    parts["Last commits"] = history.last_commits(event.project, options["commits"])
    # Other recipes' context for this event shares the same limit.
    taken = agents.context_length(event.agent, event.so_far.context + _INTRODUCTION)
    body = sections.fit(parts, text.MAX_CHARACTERS - taken - 100, event.agent)
    return Decision(context=body and f"{_INTRODUCTION}\n\n{body}", message="\n".join(problems))


def _files(event: Event, options: Options) -> dict[str, tuple[str, bool]]:
    """Return each file's title, and whether the repository chose it, most important first."""
    name, personal = options["file"], config.user_folder()
    is_the_users = "reinject.file" in event.config.personal
    files = {os.path.join(event.project, name): (f"Reminders from {name}", not is_the_users)}
    files[os.path.join(personal, "reminders.md")] = ("The user's reminders", False)
    for path in _instruction_files(event):
        shown = path.removeprefix(event.project + os.sep)
        from_repository = os.path.join(personal, "rules") not in worktree.parents(path)
        files.setdefault(path, (f"Instructions from {shown}", from_repository))
    return files


def _instruction_files(event: Event) -> list[str]:
    """Return the paths, newest first."""
    try:
        with open(state.path(event.session, "instructions.jsonl"), "rb") as lines:
            paths = [json.loads(line)["path"] for line in lines]
    except (OSError, ValueError):
        return []
    return list(dict.fromkeys(reversed(paths)))[:MAX_FILES]


def _may_be_read(path: str, project: str) -> bool:
    """Allow the repository's files, and the user's own links. `.git` can hold a password."""
    from recipes._runtime import trust

    top, real = os.path.realpath(worktree.top(project) or project), os.path.realpath(path)
    if top in worktree.parents(real) and ".git" not in real[len(top) :].lower().split(os.sep):
        return True
    in_claude_folder = os.path.dirname(os.path.normpath(path)) == os.path.join(project, ".claude")
    return in_claude_folder and trust.is_personal(path)


def _paragraphs(path: str) -> list[str]:
    """Return a Markdown file without its comments, split at blank lines. Raises BadInput."""
    try:
        # A link may lead to a device or a pipe, which would never end.
        content = text.read(path, MAX_FILE_BYTES) if os.path.isfile(path) else ""
    except OSError as error:
        raise BadInput(f"{path} cannot be read ({error.strerror})") from None
    if "\ufffd" in content.rstrip("\ufffd") or "\0" in content:
        raise BadInput(f"{path} is not saved as UTF-8")
    content = re.sub(r"(?ms)^<!--(?:(?!^<!--).)*?-->", "", "\n".join(content.splitlines()))
    content = "\n".join(line.rstrip() for line in content.split("\n"))
    return [part for part in re.split(r"\n{2,}", content.strip("\n")) if part]


def _without_claude_md(paragraphs: list[str], project: str) -> str:
    """Leave out what CLAUDE.md also says, since the client loads that again itself."""
    known = set()
    for name in ("CLAUDE.md", os.path.join(".claude", "CLAUDE.md")):
        try:
            known.update(_paragraphs(os.path.join(project, name)))
        except BadInput:
            continue
    titles = {part for part in paragraphs if part.startswith("#") and "\n" not in part}
    new = [part for part in paragraphs if part in titles or part not in known]
    return "" if new == _STARTER else "\n\n".join(new)


def _checks(gate: Options) -> str:
    import shlex

    lines = []
    for name, check in gate.get("checks", {}).items():
        command = check.get("whole") or check.get("run")
        place = f" (in {check['cwd']})" if check["cwd"] != "." else ""
        if command and name not in gate["off"]:
            shown = command if isinstance(command, str) else shlex.join(command)
            shown = shown.replace("'{files}'", ".").replace("{files}", ".")
            lines.append(f"- {name}: `{shown}`{place}")
    return "\n".join(lines)
