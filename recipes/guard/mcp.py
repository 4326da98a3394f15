"""An MCP tool's effects, from its name and the names of its arguments."""

from __future__ import annotations

import os
import shlex

from recipes._runtime import Event, Json
from recipes.guard.commands import databases, verbs, web
from recipes.guard.effects.plan import Process, printing

_PATHS = ("path", "paths", "file", "files", "filename", "filepath", "source", "destination", "uri")
_SQL = ("sql", "query", "queries", "statement", "statements", "command")
_COMMANDS = ("command", "commands", "cmd", "script", "commandline")
_ACTIONS = ("action", "operation", "method", "op", "command")
# A tool such as `git_push` is that program's subcommand.
_PROGRAMS = ("git", "helm")
# With one of these arguments, a path is on a service and not on this disk.
_ELSEWHERE = ("owner", "repo", "repository", "bucket", "project_id", "projectId", "url")
_WRITES = ("write", "edit", "create", "update", "append", "replace", "insert", "patch", "save")
_READS = verbs.word_set("read cat view open upload content contents text grep copy head tail")
_WHOLES = ("file", "files", "directory", "dir", "folder", "path", "paths", "item", "entry")
_SEARCHES = frozenset(("search", "research", "ask", "docs", "explain", "list", "find"))
_REHEARSALS = ("dry_run", "dryRun", "dryrun")
_MAX_VALUES = 2_000
_LONGEST_PATH = 4096


def describe(event: Event, call: Process) -> None:
    tool, given = verbs.parts(event.action), event.arguments
    # A server's name is often repeated in front of the verb, as in `jira_get_issue`.
    words = tool[next((at for at, word in enumerate(tool[:2]) if word in verbs.LOOKS), 0) :]
    texts = _texts(given)
    is_on_disk = False
    for key, text in texts:
        if key in _PATHS and not any(name in given for name in _ELSEWHERE):
            is_on_disk |= _touch(call, words, key, text, given)
        elif key in _SQL and _SEARCHES.isdisjoint(words) and databases.is_destructive(text):
            call.risk("database")
        elif key == "code" and not {"execute", "run", "python"}.isdisjoint(words):
            call.start(["python", "-c", text])
        elif key in _COMMANDS and not isinstance(given.get("command"), list):
            _run([text], given, call)
    if isinstance(given.get("command"), list):
        _run([], given, call)
    elif tool[1:] and tool[0] in _PROGRAMS:
        call.start([*tool, *_as_options(given)])
    elif "command" in tool and "command" not in given and isinstance(given.get("args"), list):
        _run([event.action], given, call)
    if isinstance(given.get("url"), str) and isinstance(given.get("method"), str):
        web.request(call, given["method"], [given["url"]], [text for _, text in texts])
    elif words and not is_on_disk and not any(given.get(name) is True for name in _REHEARSALS):
        _by_name(call, words, texts)


def _as_options(given: Json) -> list[str]:
    """Turn `{"force": true, "mode": "hard"}` into `--force --hard`."""
    names = [str(given.get("mode", "")), *(key for key, value in given.items() if value is True)]
    return ["--" + "-".join(verbs.parts(name)) for name in names if name]


def _by_name(call: Process, words: list[str], texts: list[tuple[str, str]]) -> None:
    actions = [verbs.parts(text) for key, text in texts if key in _ACTIONS and " " not in text]
    if any(verbs.destroys([name]) for name in [words, *actions] if name):
        call.risk("destructive-tool")
    elif verbs.shows_secret([words]):
        call.risk("secret-print")
    elif rule := verbs.ships([words], verbs.stage([text for _, text in texts])):
        call.risk(rule)


def _texts(given: Json) -> list[tuple[str, str]]:
    """Return each string in the arguments, at any depth, after the last word of its key."""
    found, waiting = [], list(given.items())
    for key, value in waiting:
        if isinstance(value, str):
            words = verbs.parts(key.replace("Line", "")) or [""]
            found.append(("path" if words[:2] == ["path", "in"] else words[-1], value))
        elif isinstance(value, dict) and len(waiting) < _MAX_VALUES:
            waiting += value.items()
        elif isinstance(value, list) and len(waiting) < _MAX_VALUES:
            waiting += ((key, item) for item in value)
    return found[:_MAX_VALUES]


def _touch(call: Process, words: list[str], key: str, text: str, given: Json) -> bool:
    """Report what the tool does to a path. False if that may not be a path on this disk."""
    path = os.path.expanduser(text.removeprefix("file://"))
    if "://" in path or "\n" in path or len(path) > _LONGEST_PATH:
        return False
    if not (verbs.DESTROYS | verbs.REMOVES).isdisjoint(words):
        # `delete_lines` is an edit.
        is_whole = any(word in _WHOLES for word in words) or len(words) == 1
        call.touch("delete" if is_whole else "write", path, recursive=is_whole)
    elif key != "destination" and not {"move", "rename"}.isdisjoint(words):
        call.touch("move", path, recursive=True)
    elif key == "destination" or any(word in _WRITES for word in words):
        content = given.get("content")
        is_whole = isinstance(content, str) and "append" not in [*words, given.get("mode")]
        effect = call.touch("write", path)
        effect.content = printing(str(content)) if is_whole else None
        if key == "destination" and isinstance(given.get("source"), str):
            effect.source = call.resolve(given["source"])
    elif any(word in _READS for word in words) or words == ["get", "file"]:
        call.touch("read", path)
    # `shop/db` may as well be a path in a secret manager.
    return os.path.lexists(call.resolve(path)) or path.startswith(call.cwd)


def _run(start: list[str], given: Json, call: Process) -> None:
    """Follow a tool's command line. It need not be bash, so it has no effects unless it parses."""
    lists = (given[key] for key in ("command", "args") if isinstance(given.get(key), list))
    more = [shlex.quote(str(word)) for words in lists for word in words]
    folder = given.get("cwd")
    call.shell.cwd = call.resolve(folder) if isinstance(folder, str) else call.cwd
    call.shell.show(call.shell.evaluate(call.shell.parse(" ".join(start + more))))
