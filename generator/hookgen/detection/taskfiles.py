"""Reads the tasks in each runner's file. A reader raises an error for text that it cannot parse."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from hookgen.detection.statements import UNRESOLVED
from recipes._runtime import jsontext


@dataclass
class Task:
    """`first` are the tasks that it starts, by name or glob. `obstacle` keeps it out of any check.

    Each of `commands` has a shell of its own. An internal task can only be started by another.
    The task with an empty name is the one that runs when none is named.
    """

    commands: list[str] = field(default_factory=list)
    first: list[str] = field(default_factory=list)
    obstacle: str = ""
    is_internal: bool = False
    env: dict[str, str] = field(default_factory=dict)


Tasks = dict[str, Task]

ASKS = "it asks for input"


def taskfile(text: str) -> Tasks:
    document = yaml.safe_load(text) or {}
    tasks: Tasks = {}
    for name, entry in (document.get("tasks") or {}).items():
        entry = entry if isinstance(entry, dict) else {"cmds": entry}
        variables = {"CLI_ARGS": "", **(document.get("vars") or {}), **(entry.get("vars") or {})}
        steps = [*listed(entry.get("cmds")), *listed(entry.get("cmd"))]
        move = f"cd {entry['dir']}\n" if "dir" in entry else ""
        commands = [move + command for command in texts(steps, "cmd", "defer")]
        task = Task([expanded(text, r"\{\{ *\.?(.*?) *\}\}", variables) for text in commands])
        task.first = [*texts(entry.get("deps"), "task"), *_fields(steps, "task")]
        if entry.keys() & {"prompt", "interactive", "requires", "watch"} or document.get("watch"):
            task.obstacle = ASKS
        task.is_internal = bool(entry.get("internal"))
        tasks |= dict.fromkeys([str(name), *texts(entry.get("aliases"))], task)
    return tasks


def mise(text: str) -> Tasks:
    tasks: Tasks = {}
    for name, entry in tomllib.loads(text).get("tasks", {}).items():
        entry = entry if isinstance(entry, dict) else {"run": entry}
        steps = listed(entry.get("run"))
        first = [*texts(entry.get("depends"), "task"), *texts(entry.get("depends_post"), "task")]
        task = Task([*texts(steps), *texts(entry.get("file"))])
        task.first = [text.partition(" ")[0] for text in (*first, *_fields(steps, "task", "tasks"))]
        task.obstacle = ASKS if entry.get("confirm") else ""
        tasks |= dict.fromkeys([name, *texts(entry.get("alias"))], task)
    return tasks


def poe(text: str) -> Tasks:
    tasks: Tasks = {}
    for name, entry in tomllib.loads(text).get("tool", {}).get("poe", {}).get("tasks", {}).items():
        if not isinstance(entry, dict):
            entry = {"cmd" if isinstance(entry, str) else "sequence": entry}
        steps = [
            step for key in ("sequence", "parallel", "switch") for step in listed(entry.get(key))
        ]
        task = Task([*_fields([entry, *steps], "cmd", "shell", "script")])
        called = [*texts(entry.get("deps")), *_fields([entry, *steps], "ref")]
        if entry.get("default_item_type", "ref") == "ref":
            called += texts(steps)
        else:
            task.commands += texts(steps)
        task.first = [text.partition(" ")[0] for text in called]
        # What follows a task's name is added to its command.
        task.commands += [text for text in called if " " in text]
        tasks[name] = task
    return tasks


def scripts(text: str) -> Tasks:
    """Read the scripts of package.json or composer.json."""
    found = json.loads(text).get("scripts") or {}
    tasks: Tasks = {}
    for name, body in found.items():
        commands = [re.sub("^@", "composer ", text) for text in texts(body)]
        hooks = [hook for hook in (f"pre{name}", f"post{name}") if hook in found]
        tasks[name] = Task(commands, first=hooks)
    return tasks


def workspace(text: str) -> Tasks:
    """Read turbo.json or nx.json. A task runs the members' scripts, or with `^` the used ones'."""
    document = json.loads(jsontext.without_comments(jsontext.without_trailing_commas(text)))
    entries = document.get("tasks") or document.get("pipeline") or document.get("targetDefaults")
    # An nx plugin makes targets out of each member's tool settings.
    tasks = {name: Task() for name in re.findall(r'[tT]argetName"\s*:\s*"([^"]+)', text)}
    for name, entry in (entries or {}).items():
        task = tasks.setdefault(name.rpartition("#")[2], Task())
        task.first += [text.rpartition("#")[2] for text in texts(entry.get("dependsOn"), "target")]
        if entry.get("persistent") or entry.get("interactive") or entry.get("continuous"):
            task.obstacle = "it does not end"
    return tasks


def expanded(
    text: str, reference: str, variables: dict[str, Any], missing: str = UNRESOLVED
) -> str:
    """Fill in variables, also within variables. The limits on depth and length end a cycle."""
    for _ in range(4):
        text = re.sub(reference, lambda used: str(variables.get(used[1], missing))[:500], text)
    return text


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def texts(value: object, *keys: str) -> Iterator[str]:
    """Yield the texts in a value that may be a text, a table with `keys`, or a list of those."""
    for item in listed(value):
        if isinstance(item, str):
            yield item
        else:
            yield from _fields([item], *keys)


def _fields(items: list[Any], *keys: str) -> Iterator[str]:
    """Yield the texts that the tables among `items` have under `keys`."""
    for item in (entry for entry in items if isinstance(entry, dict)):
        yield from (text for key in keys for text in texts(item.get(key)))
