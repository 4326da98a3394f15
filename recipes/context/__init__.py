"""Tells Claude the state of the work when a conversation starts, and later what has changed."""

from __future__ import annotations

import re

from recipes._runtime import (
    BadInput,
    Decision,
    Event,
    Options,
    overview,
    process,
    sections,
    state,
    worktree,
)
from recipes._runtime.git import history

# All recipes share the client's limit on context. After a compaction, `reinject` gets most of it.
ROOM = 8000
ROOM_BESIDE_REINJECT = 2500
MAX_SECONDS = 20
MAX_BYTES = 40_000
# A ticket such as SHOP-12, or a bare number. Neither matches a version or a date.
_KEY = r"(?<![A-Za-z0-9])([A-Za-z][A-Za-z0-9]{1,9})-(\d{1,7})(?![A-Za-z\d]|\.[\dx]|-\d\d-\d)"
_NUMBER = r"(?:^|/|#)(\d{1,7})(?![A-Za-z\d]|[.-][\dx]\b|-\d)"
_ISSUE_WORDS = "issue issues gh ticket bug bugfix fix hotfix feat feature task story"
_VERSIONED_WORDS = (
    "release version patch utf sha iso rfc cve http python node java react vue angular php "
    "go ubuntu step part phase sprint week day"
)


class ContextCommand:
    """An entry of the option `commands`, which is a line for the shell or an object."""

    def __init__(self, entry: str | Options) -> None:
        fields: Options = {"run": entry} if isinstance(entry, str) else entry
        self.line: str = fields["run"]
        self.title: str = fields.get("title") or f"Output of `{self.line}`"
        self.timeout: float = min(fields.get("timeout", 5), MAX_SECONDS)
        self.once: bool = fields.get("once", False)


def run(event: Event, options: Options) -> Decision | None:
    # Claude never sees what is added to a blocked prompt, so it must not count as told.
    if event.so_far.verdict == "block":
        return None
    memory = state.path(event.session, "context.json")
    told = (state.read(memory) or {}) if event.name == "UserPromptSubmit" else {}
    problems: list[str] = []
    facts = _about_git(event.cwd, options, problems)
    commands = [ContextCommand(entry) for entry in options["commands"]]
    if due := [command for command in commands if not (told and command.once)]:
        facts.update(_outputs(due, event.project, problems))
    hashes = {title: state.key(body) for title, body in facts.items()}
    changed = {}
    for title, body in facts.items():
        if hashes[title] != told.get(title, state.key("")):
            changed[title] = body or "none"
    if hashes.items() - told.items():
        state.write(memory, {**told, **hashes})
    room = ROOM_BESIDE_REINJECT if event.subject == "compact" and event.is_on("reinject") else ROOM
    lines = [f"hookgen: context: {problem}" for problem in problems]
    lines = [line for line in lines if state.first_time(event.session, line)]
    if options["greet"] and event.subject in ("startup", "resume"):
        lines.append(overview.text(event))
    opening = "What has changed in the project" if told else "The project's current state"
    context = f"{opening}:\n\n{sections.fit(changed, room, event.agent)}" if changed else ""
    return Decision(context=context, message="\n".join(lines))


def _outputs(commands: list[ContextCommand], project: str, problems: list[str]) -> dict[str, str]:
    """Return each command's output by its title, and add each failure to `problems`."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(len(commands)) as pool:
        runs = [pool.submit(process.run, due.line, project, due.timeout) for due in commands]
    outputs = {}
    for command, future in zip(commands, runs):
        done = future.result()
        if done.status == 0:
            outputs[command.title] = _plain(done.stdout[:MAX_BYTES])
        elif done.status is None:
            problems.append(f"`{command.line}` was stopped after {command.timeout:g} seconds.")
        else:
            cause = _plain(done.stderr[-200:]).rpartition("\n")[2]
            problems.append(f"`{command.line}` failed with status {done.status}. {cause}".strip())
    return outputs


def _plain(output: bytes) -> str:
    return re.sub(r"\x1b\[[0-9;]*[A-Za-z]|\r", "", output.decode("utf-8", "replace")).strip()


def _about_git(cwd: str, options: Options, problems: list[str]) -> dict[str, str]:
    tree = worktree.top(cwd)
    if not tree:
        return {}
    branch = history.branch(tree)
    found = {"Branch": branch or "none (detached HEAD)"}
    try:
        found["Ticket in the branch's name"] = ticket(branch, options.get("ticket", ""))
    except BadInput as error:
        problems.append(str(error))
    found["Last commits"] = history.last_commits(tree, options["commits"])
    return found


def ticket(branch: str, pattern: str = "") -> str:
    """Return the ticket that a branch is named after, or an empty string."""
    if not pattern:
        return _usual_ticket(branch)
    try:
        match = re.search(pattern, branch)
    except re.error as error:
        raise BadInput(f"context.ticket is not a regular expression ({error}).") from None
    if not match:
        return ""
    return match[1 if match.re.groups else 0] or ""


def _usual_ticket(branch: str) -> str:
    # Try the keys in capitals first.
    for match in sorted(re.finditer(_KEY, branch), key=lambda match: not match[1].isupper()):
        word, number = match.groups()
        if word.lower() in _ISSUE_WORDS.split():
            return f"#{number}"
        # A key in lower case looks like any word, so it counts only where a name starts with it.
        leads = match.start() == 0 or branch[match.start() - 1] == "/"
        if (word.isupper() or leads) and word.lower() not in _VERSIONED_WORDS.split():
            return match[0].upper()
    numbered = re.search(_NUMBER, branch)
    return f"#{numbered[1]}" if numbered and not branch.startswith("release") else ""
