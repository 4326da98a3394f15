"""An MCP tool's effects, from its name and the names of its arguments."""

from __future__ import annotations

import os
import shlex

from recipes._runtime import Event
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
_DRY_RUNS = ("dry_run", "dryRun", "dryrun")
_MAX_VALUES = 2_000
_LONGEST_PATH = 4096


class McpCall:
    """Reports an MCP call's effects through `call`, which stands for the tool.

    _given: the tool's arguments, whose names and types are the server's choice.
    _words: the words of the tool's name, from its verb on.
    """

    def __init__(self, event: Event, call: Process) -> None:
        self._call = call
        self._name = event.action
        self._given = event.arguments
        self._words = verbs.parts(event.action)
        # A server's name is often repeated in front of the verb, as in `jira_get_issue`.
        if self._words[1:] and self._words[0] not in verbs.SAFE and self._words[1] in verbs.SAFE:
            del self._words[0]

    def describe(self) -> None:
        call, given, words, texts = self._call, self._given, self._words, self._texts()
        has_word_list = isinstance(given.get("command"), list)
        is_on_disk = False
        for key, text in texts:
            if key in _PATHS and not any(name in given for name in _ELSEWHERE):
                is_on_disk |= self._touch(key, text)
            elif key in _SQL and _SEARCHES.isdisjoint(words) and databases.is_destructive(text):
                call.risk("database")
            elif key == "code" and not {"execute", "run", "python"}.isdisjoint(words):
                call.start(["python", "-c", text])
            elif key in _COMMANDS and not has_word_list:
                self._run([text])
        tool = verbs.parts(self._name)
        if has_word_list:
            self._run([])
        elif len(tool) > 1 and tool[0] in _PROGRAMS:
            call.start([*tool, *self._as_options()])
        elif "command" in tool and "command" not in given and isinstance(given.get("args"), list):
            self._run([self._name])
        if isinstance(given.get("url"), str) and isinstance(given.get("method"), str):
            web.request(call, given["method"], [given["url"]], [text for _, text in texts])
        elif words and not is_on_disk and not any(given.get(name) is True for name in _DRY_RUNS):
            self._by_name(texts)

    def _texts(self) -> list[tuple[str, str]]:
        """Return (the last word of its key, the string) for each string, at any depth."""
        found, waiting = [], list(self._given.items())
        for key, value in waiting:
            if isinstance(value, str):
                # `commandLine` is a command, and `pathInProject` is a path.
                words = verbs.parts(key.replace("Line", "")) or [""]
                found.append(("path" if words[:2] == ["path", "in"] else words[-1], value))
            elif isinstance(value, dict) and len(waiting) < _MAX_VALUES:
                waiting += value.items()
            elif isinstance(value, list) and len(waiting) < _MAX_VALUES:
                waiting += ((key, item) for item in value)
        return found[:_MAX_VALUES]

    def _as_options(self) -> list[str]:
        """Turn `{"force": true, "mode": "hard"}` into `--hard --force`."""
        switches = [key for key, value in self._given.items() if value is True]
        names = [str(self._given.get("mode", "")), *switches]
        return ["--" + "-".join(verbs.parts(name)) for name in names if name]

    def _by_name(self, texts: list[tuple[str, str]]) -> None:
        actions = [verbs.parts(text) for key, text in texts if key in _ACTIONS and " " not in text]
        if any(verbs.destroys([name]) for name in [self._words, *actions] if name):
            self._call.risk("destructive-tool")
        elif verbs.shows_secret([self._words]):
            self._call.risk("secret-print")
        elif rule := verbs.ships([self._words], verbs.stage([text for _, text in texts])):
            self._call.risk(rule)

    def _touch(self, key: str, text: str) -> bool:
        """Report what the tool does to a path. Returns False if it may not be on this disk."""
        call, given, words = self._call, self._given, self._words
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
            effect = call.touch("write", path)
            appends = "append" in words or given.get("mode") == "append"
            if isinstance(given.get("content"), str) and not appends:
                effect.content = printing(given["content"])
            if key == "destination" and isinstance(given.get("source"), str):
                effect.source = call.resolve(given["source"])
        elif any(word in _READS for word in words) or words == ["get", "file"]:
            call.touch("read", path)
        # `shop/db` could also be a path in a secret manager.
        return os.path.lexists(call.resolve(path)) or path.startswith(call.cwd)

    def _run(self, start: list[str]) -> None:
        """Follow a tool's command line. It need not be bash, so a syntax error is ignored."""
        call, given, shell = self._call, self._given, self._call.shell
        lists = (given[key] for key in ("command", "args") if isinstance(given.get(key), list))
        more = [shlex.quote(str(word)) for words in lists for word in words]
        folder = given.get("cwd")
        shell.cwd = call.resolve(folder) if isinstance(folder, str) else call.cwd
        shell.show(shell.evaluate(shell.parse(" ".join(start + more))))
