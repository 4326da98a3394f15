"""The output of the commands that the user configured."""

from __future__ import annotations

import re

from recipes._runtime import Event, Json, Options, config, process

MAX_SECONDS = 20
MAX_BYTES = 40_000


class ContextCommand:
    def __init__(self, fields: Json) -> None:
        self.line: str = fields["run"]
        self.title: str = fields.get("title") or f"Output of `{self.line}`"
        self.timeout: float = min(fields["timeout"], MAX_SECONDS)
        self.once: bool = fields["once"]


def configured(event: Event, options: Options) -> list[ContextCommand]:
    listed = [{"run": entry} if isinstance(entry, str) else entry for entry in options["commands"]]
    completed = config.completed(event.folder, "context", {"commands": listed})
    return [ContextCommand(fields) for fields in completed["commands"]]


def facts(event: Event, options: Options, starting: bool, problems: list[str]) -> dict[str, str]:
    """Each command's output by its title. One that fails is a problem, and not a fact."""
    due = [command for command in configured(event, options) if starting or not command.once]
    if not due:
        return {}
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(len(due)) as pool:
        results = pool.map(lambda it: process.run(it.line, event.project, it.timeout), due)
    found = {}
    for command, done in zip(due, results):
        line = command.line
        if done.status == 0:
            found[command.title] = _plain(done.stdout[:MAX_BYTES])
        elif done.status is None:
            problems.append(f"`{line}` was stopped after {command.timeout:g} seconds.")
        else:
            cause = _plain(done.stderr[-200:]).rpartition("\n")[2]
            problems.append(f"`{line}` failed with status {done.status}. {cause}".strip())
    return found


def _plain(output: bytes) -> str:
    return re.sub(r"\x1b\[[0-9;]*[A-Za-z]|\r", "", output.decode("utf-8", "replace")).strip()
