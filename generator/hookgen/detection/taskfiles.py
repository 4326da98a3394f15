"""Reads the tasks in each runner's file. A reader raises an error for text that it cannot parse."""

import configparser
import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from hookgen.detection.statements import UNRESOLVED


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

MALFORMED = (
    ValueError, TypeError, AttributeError, LookupError, SyntaxError, RecursionError,
    yaml.YAMLError, configparser.Error,
)  # fmt: skip
_ASKS = "it asks for input"
_BODY = r"((?:\n(?:{indent}.*|#.*|$))*)"
_MAKE_RULE = re.compile(r"^([^\s:=#][^\n:=#]*)::?(?!=)(.*)" + _BODY.format(indent=r"\t"), re.M)
_JUST_RECIPE = re.compile(
    r"^((?:\[.*\n)*)@?([\w-]+)((?:'[^'\n]*'|\"[^\"\n]*\"|[^\n:'\"])*):(?!=)(.*)"
    + _BODY.format(indent=r"[ \t]"),
    re.M,
)


def make(text: str) -> Tasks:
    text = text.replace("\\\n", " ")
    variables = dict(re.findall(r"^(?:export +)?(\w+)[ \t]*[:?]?=[ \t]*(.*)", text, re.M))
    variables["MAKE"] = "make"
    # A conditional may stand between the lines of a rule, and either branch may run.
    text = re.sub(r"(?m)^ *(?:ifn?eq|ifn?def|else|endif)\b.*", "", text)
    text = _expanded(text.replace("$$", "\0"), r"\$[({](\w+)[)}]", variables, "")
    exported = dict(re.findall(r"^export +(\w+)[ \t]*[:?]?=[ \t]*(.*)", text, re.M))
    tasks: Tasks = {}
    for names, rest, body in _MAKE_RULE.findall(text):
        first, _, inline = rest.partition("#")[0].partition(";")
        # Of make's own functions and variables, only `shell` has a twin in the shell.
        recipe = re.sub(r"\$(?!\(shell )", UNRESOLVED + "$", inline + body)
        for name in names.split():
            task = tasks.setdefault(name, Task(env=exported))
            task.commands += _recipe_lines(recipe.replace("$(shell ", "$(").replace("\0", "$"))
            task.first += [word for word in first.split() if "=" not in first]
    goals = re.findall(r"^\.DEFAULT_GOAL *:?= *(\S+)", text, re.M)
    goals += [name for name in tasks if not name.startswith(".")]
    if goals:
        tasks[""] = Task(first=goals[:1])
    # A prerequisite with no rule is a file.
    for task in tasks.values():
        task.first = [name for name in task.first if name in tasks]
    return tasks


def just(text: str) -> Tasks:
    text = text.replace("\\\n", " ")
    variables = dict(re.findall(r"^(?:export +)?([\w-]+) *:= *[\"']?(.*?)[\"']? *$", text, re.M))
    tasks: Tasks = {}
    for attributes, name, parameters, first, body in _JUST_RECIPE.findall(text):
        words = re.sub(r"'[^']*'|\"[^\"]*\"|\(.*?\)", "", parameters).split()
        called = re.findall(r"\( *([\w:-]+).*?\)|([\w:-]+)", first.partition("#")[0])
        # A name may have one recipe for each system.
        task = tasks.setdefault(name, Task())
        defaults = dict(re.findall(r"([\w-]+)=[\"']([^\"']*)", parameters))
        optional = dict.fromkeys(re.findall(r"\*\$?([\w-]+)", parameters), "")
        body = _expanded(body, r"\{\{ *(.*?) *\}\}", variables | optional | defaults)
        task.commands += [body] if body.lstrip().startswith("#!") else _recipe_lines(body)
        task.first += [with_arguments or plain for with_arguments, plain in called]
        task.obstacle = _ASKS if "confirm" in attributes else ""
        task.is_internal = any("=" not in word and not word.startswith("*") for word in words)
    return tasks


def taskfile(text: str) -> Tasks:
    document = yaml.safe_load(text) or {}
    tasks: Tasks = {}
    for name, entry in (document.get("tasks") or {}).items():
        entry = entry if isinstance(entry, dict) else {"cmds": entry}
        variables = {"CLI_ARGS": "", **(document.get("vars") or {}), **(entry.get("vars") or {})}
        steps = [*listed(entry.get("cmds")), *listed(entry.get("cmd"))]
        move = f"cd {entry['dir']}\n" if "dir" in entry else ""
        commands = [move + command for command in texts(steps, "cmd", "defer")]
        task = Task([_expanded(text, r"\{\{ *\.?(.*?) *\}\}", variables) for text in commands])
        task.first = [*texts(entry.get("deps"), "task"), *_fields(steps, "task")]
        if entry.keys() & {"prompt", "interactive", "requires", "watch"} or document.get("watch"):
            task.obstacle = _ASKS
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
        task.obstacle = _ASKS if entry.get("confirm") else ""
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
        is_ref = entry.get("default_item_type", "ref") == "ref"
        (called if is_ref else task.commands).extend(texts(steps))
        task.first = [text.partition(" ")[0] for text in called]
        # What follows a task's name is added to its command.
        task.commands += [text for text in called if " " in text]
        tasks[name] = task
    return tasks


def scripts(text: str) -> Tasks:
    """Those of package.json or composer.json."""
    found = json.loads(text).get("scripts") or {}
    tasks: Tasks = {}
    for name, body in found.items():
        commands = [re.sub("^@", "composer ", text) for text in texts(body)]
        tasks[name] = Task(
            commands, [hook for hook in (f"pre{name}", f"post{name}") if hook in found]
        )
    return tasks


def workspace(text: str) -> Tasks:
    """Those of turbo.json or nx.json, which name the members' scripts. `^` means dependencies."""
    for loose in (r"//.*|/\*[\s\S]*?\*/", r",(?=\s*[}\]])"):
        # Both tools allow comments and trailing commas.
        text = re.sub(rf'("(?:\\.|[^"\\])*")|{loose}', r"\1", text)
    document = json.loads(text)
    entries = document.get("tasks") or document.get("pipeline") or document.get("targetDefaults")
    # An nx plugin makes targets out of each member's tool settings.
    tasks = {name: Task() for name in re.findall(r'[tT]argetName"\s*:\s*"([^"]+)', text)}
    for name, entry in (entries or {}).items():
        task = tasks.setdefault(name.rpartition("#")[2], Task())
        task.first += [text.rpartition("#")[2] for text in texts(entry.get("dependsOn"), "target")]
        if entry.get("persistent") or entry.get("interactive") or entry.get("continuous"):
            task.obstacle = "it does not end"
    return tasks


def _expanded(
    text: str, reference: str, variables: dict[str, Any], missing: str = UNRESOLVED
) -> str:
    """Fill in variables, and those within them, to a depth and length that ends a cycle."""
    for _ in range(4):
        text = re.sub(reference, lambda used: str(variables.get(used[1], missing))[:500], text)
    return text


def _recipe_lines(body: str) -> list[str]:
    """Return make's or just's lines as shell commands. A leading `-` ignores a failure."""
    lines = re.findall(r"(?m)^[ \t]*([@+-]*)[ \t]*(\S.*)", body)
    return [f"{line} || true" if "-" in marks else line for marks, line in lines]


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def texts(value: object, *keys: str) -> Iterator[str]:
    """A text or a list's texts, and those that its tables have under these keys."""
    for item in listed(value):
        yield from [item] if isinstance(item, str) else _fields([item], *keys)


def _fields(items: list[Any], *keys: str) -> Iterator[str]:
    for item in (entry for entry in items if isinstance(entry, dict)):
        yield from (text for key in keys for text in texts(item.get(key)))
