"""The output of the commands that the user configured."""

from __future__ import annotations

import re

from recipes._runtime import Event, Json, Options, config, process

MAX_SECONDS = 20
MAX_BYTES = 40_000


def configured(event: Event, options: Options) -> list[Json]:
    listed = [{"run": one} if isinstance(one, str) else one for one in options["commands"]]
    return list(config.completed(event.folder, "context", {"commands": listed})["commands"])


def facts(event: Event, options: Options, starting: bool, problems: list[str]) -> dict[str, str]:
    """Each command's output by its title. One that fails is a problem, and not a fact."""
    due = [command for command in configured(event, options) if starting or not command["once"]]
    if not due:
        return {}
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(len(due)) as pool:
        results = pool.map(lambda one: process.run(one["run"], event.project, _timeout(one)), due)
    found = {}
    for command, done in zip(due, results):
        line = command["run"]
        if done.status == 0:
            found[command.get("title") or f"Output of `{line}`"] = _plain(done.stdout[:MAX_BYTES])
        elif done.status is None:
            problems.append(f"`{line}` was stopped after {_timeout(command):g} seconds.")
        else:
            cause = _plain(done.stderr[-200:]).rpartition("\n")[2]
            problems.append(f"`{line}` failed with status {done.status}. {cause}".strip())
    return found


def _timeout(command: Json) -> float:
    return float(min(command["timeout"], MAX_SECONDS))


def _plain(output: bytes) -> str:
    return re.sub(r"\x1b\[[0-9;]*[A-Za-z]|\r", "", output.decode("utf-8", "replace")).strip()
