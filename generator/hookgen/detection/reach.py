"""Follows a task to every command that it leads to."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import filter as matching

from hookgen.detection import fitness
from hookgen.detection.runners import SCRIPTS, WORKSPACES, TaskFile, TaskFiles
from hookgen.detection.taskfiles import Task

_WORKSPACE_TOOLS = r"\b(?:lerna|nx|turbo)\b"
_FAN_OUT = re.compile(
    _WORKSPACE_TOOLS
    + r"|\b(?:workspaces?|cd)\b|\s(?:-[rFC]|-ws|--(?:recursive|filter|prefix|cwd|dir))\b"
)
_COMMENT = re.compile(r"(?m)(?:^|(?<=[\s@]))#.*")
_PRINTED = re.compile(
    r"""\$\(info .*|\b(?:echo|printf)(?: -\w)? +(?:"(?!Error: no test)[^"`$]*"|'[^']*')"""
)


class Reach:
    """`commands` do the work, and `calls` only start further tasks.

    `located` are those of both whose folder is known, with that folder. `obstacles` are reasons
    against the task that no single command shows. `scripts` are the shell scripts that it runs.
    """

    def __init__(self, files: TaskFiles, source: TaskFile, name: str) -> None:
        self.commands: list[str] = []
        self.calls: list[str] = []
        self.located: list[tuple[str, str]] = []
        self.obstacles: list[str] = []
        self.scripts: list[str] = []
        self._files = files
        self._visited: set[tuple[str, str]] = set()
        try:
            self._visit(source, name)
        except RecursionError:
            self.obstacles.append("starts too long a chain of tasks")

    def _is_new(self, file: str, name: str = "") -> bool:
        is_new = (file, name) not in self._visited
        self._visited.add((file, name))
        return is_new

    def _visit(self, source: TaskFile, name: str) -> None:
        if not self._is_new(source.file, name):
            return
        if source.runner in WORKSPACES:
            self._visit_members(source, name)
            return
        task = source.tasks[name]
        self.obstacles += filter(None, [task.obstacle])
        for first in task.first:
            names = _named(source, first)
            if not names:
                self.obstacles.append(f"starts {first}, which is not in {source.file}")
            for one in names:
                self._visit(source, one)
        self._follow(source.folder, "\n".join(task.commands))

    def _visit_members(self, source: TaskFile, name: str) -> None:
        script = name.lstrip("^")
        task = source.tasks.get(script, Task())
        self.obstacles += filter(None, [task.obstacle])
        for first in task.first:
            self._visit(source, first)
        for member in self._files.below(source.folder, only_used=name != script):
            if member.runner is SCRIPTS and script in member.tasks:
                self._visit(member, script)

    def _follow(self, folder: str, text: str) -> None:
        text = _PRINTED.sub("echo", _COMMENT.sub("", text.replace("\\\n", " ")))
        if fitness.ignores_failure(text):
            self.obstacles.append("passes even when a checker fails")
        commands = [one.strip().lstrip("@+-") for one in re.split(r"&&|\|\||[;\n]", text)]
        commands = [one for one in commands if not re.fullmatch(r"(?:echo[\w .:!-]*)?", one)]
        if not any(command.startswith("cd ") for command in commands):
            self.located += [(folder, command) for command in commands]
        below = self._files.below(folder) if any(map(_FAN_OUT.search, commands)) else []
        for command in commands:
            words = re.findall(r"[\w:*./-]+", command.replace("npm:", ""))
            # pnpm selects scripts by an expression, of which the plain start is enough.
            words += [f"*{one}*" for one in re.findall(r"pnpm .*\s\W?/\^?([\w:-]*)\S*/", command)]
            sources = [one for one in self._files.at(folder) if one.runner.is_started_by(command)]
            starts_all = re.search(_WORKSPACE_TOOLS, command)
            sources += [one for one in below if starts_all or one.runner.is_started_by(command)]
            started = [
                (one, name) for one in sources for word in words for name in _named(one, word)
            ]
            (self.calls if started else self.commands).append(command)
            for source, name in started:
                self._visit(source, name)
            for script in filter(self._is_new, self._shell_scripts(folder, words)):
                self.scripts.append(script)
                self._follow(folder, self._files.tree.text(script))

    def _shell_scripts(self, folder: str, words: list[str]) -> Iterator[str]:
        """The project's script that a command runs, alone or through a shell."""
        tree = self._files.tree
        for word in words[1:2] if words[:1] in (["sh"], ["bash"]) else words[:1]:
            for file in tree.glob(folder, posixpath.normpath(word)):
                if file.endswith(".sh") or re.match(r"#!.*sh\b", tree.text(file)):
                    yield file


def _named(source: TaskFile, word: str) -> list[str]:
    if "*" in word:
        return matching(source.tasks, word)
    return [word] if word in source.tasks else []
