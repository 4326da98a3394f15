"""The task runners, and every command that one of their tasks leads to."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fnmatch import filter as matching

import yaml

from hookgen.detection import links, taskfiles
from hookgen.detection.packages import Package
from hookgen.detection.taskfiles import Task, Tasks
from hookgen.detection.tree import Tree, parents


@dataclass(frozen=True)
class Runner:
    """`start` is what comes before a task's name, and `files` are separated by spaces.

    `package` is its name as a dependency, if a developer may well be without it.
    """

    start: str
    read: Callable[[str], Tasks]
    files: str
    package: str = ""

    @property
    def name(self) -> str:
        return self.start.partition(" ")[0]

    def is_started_by(self, command: str) -> bool:
        return bool(
            re.search(rf"\b{self.name}(?:_executable)?\b" if self.name else _MANAGERS, command)
        )


# Each package manager has its own way to start a script.
SCRIPTS = Runner("", taskfiles.scripts, "package.json composer.json")
WORKSPACES = (
    Runner("turbo run ", taskfiles.workspace, "turbo.json turbo.jsonc"),
    Runner("nx run-many --targets=", taskfiles.workspace, "nx.json"),
)
# Where two have a task of one kind, the earlier is taken.
RUNNERS = (
    SCRIPTS,
    *WORKSPACES,
    Runner("just ", taskfiles.just, "[Jj]ustfile .justfile", "(rust-)?just(-bin)?"),
    Runner("task ", taskfiles.taskfile, "[Tt]askfile.y*ml [Tt]askfile.dist.y*ml", "@?go-task.*"),
    Runner("mise run ", taskfiles.mise, "mise.toml .mise.toml .config/mise.toml", "mise"),
    Runner("poe ", taskfiles.poe, "pyproject.toml", "poethepoet"),
    Runner("make ", taskfiles.make, "GNUmakefile [Mm]akefile"),
)
_MANAGERS = r"^@|\b(?:p?npm|yarn|bun|run-[sp]|npm-run-all|composer|concurrently)\b"
_FAN_OUT = re.compile(
    r"\b(?:turbo|lerna|nx|workspaces?|cd)\b|\s(?:-[rFC]|-ws|--(?:recursive|filter|prefix|cwd|dir))\b"
)
_MALFORMED = (ValueError, TypeError, AttributeError, RecursionError, yaml.YAMLError)


@dataclass(frozen=True)
class TaskFile:
    runner: Runner
    folder: str
    file: str
    tasks: Tasks


@dataclass
class Reach:
    """What a task leads to. `commands` do the work, and `calls` only start further tasks."""

    commands: list[str] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)
    # The folder of each command whose folder is known.
    located: list[tuple[str, str]] = field(default_factory=list)
    obstacles: list[str] = field(default_factory=list)
    visited: set[tuple[str, str]] = field(default_factory=set)


class TaskFiles:
    """A project's task files, each read once. `problems` names those that could not be."""

    def __init__(self, tree: Tree, packages: list[Package]) -> None:
        self.problems: list[str] = []
        self._tree = tree
        self._packages = packages
        self._read: dict[str, list[TaskFile]] = {}
        self._used: set[str] | None = None

    def at(self, folder: str) -> list[TaskFile]:
        if folder not in self._read:
            self._read[folder] = [one for runner in RUNNERS for one in self._load(runner, folder)]
        return self._read[folder]

    def reach(self, source: TaskFile, name: str) -> Reach:
        found = Reach()
        try:
            self._visit(source, name, found)
        except RecursionError:
            found.obstacles.append("starts too long a chain of tasks")
        return found

    def _load(self, runner: Runner, folder: str) -> Iterator[TaskFile]:
        for file in (one for name in runner.files.split() for one in self._tree.glob(folder, name)):
            text = self._tree.text(file)
            if runner.name == "make":
                included = " ".join(re.findall(r"(?m)^-?include +(.*)", text)).split()
                others = (one for name in included for one in self._tree.glob(folder, name))
                text = "\n".join([text, *map(self._tree.text, others)])
            try:
                yield TaskFile(runner, folder, file, runner.read(text))
            except _MALFORMED as error:
                kind = {".json": "JSON", ".toml": "TOML"}.get(posixpath.splitext(file)[1], "valid")
                if isinstance(error, TypeError | AttributeError):
                    kind = "laid out as expected"
                cause = " ".join(str(error).split())
                self.problems.append(
                    f"{file} is not {kind} ({cause}), so its tasks are not proposed."
                )

    def _visit(self, source: TaskFile, name: str, found: Reach) -> None:
        if (source.file, name) in found.visited:
            return
        found.visited.add((source.file, name))
        task = source.tasks.get(name.lstrip("^"), Task())
        if task.obstacle:
            found.obstacles.append(task.obstacle)
        for first in task.first:
            names = [first] if first in source.tasks else matching(source.tasks, first)
            if source.runner in WORKSPACES:
                names = [first]
            elif not names:
                found.obstacles.append(f"starts {first}, which is not in {source.file}")
            for one in names:
                self._visit(source, one, found)
        if source.runner in WORKSPACES:
            for member in self._members(source.folder, only_used=name.startswith("^")):
                if member.runner is SCRIPTS and name.lstrip("^") in member.tasks:
                    self._visit(member, name.lstrip("^"), found)
        self._follow(source, "\n".join(task.commands), found)

    def _follow(self, source: TaskFile, text: str, found: Reach) -> None:
        commands = _commands(text)
        below = self._members(source.folder) if any(map(_FAN_OUT.search, commands)) else []
        if not any(command.startswith("cd ") for command in commands):
            found.located += [(source.folder, command) for command in commands]
        for command in commands:
            words = re.findall(r"[\w:*./-]+", command.replace("npm:", ""))
            started = [
                (other, name)
                for other in (*self.at(source.folder), *below)
                if other.runner.is_started_by(command)
                or (other.folder != source.folder and re.search(r"\b(?:lerna|turbo|nx)\b", command))
                for word in words
                for name in (
                    matching(other.tasks, word) if "*" in word else {word} & other.tasks.keys()
                )
            ]
            (found.calls if started else found.commands).append(command)
            for other, name in started:
                self._visit(other, name, found)
            for script in self._shell_scripts(source.folder, words):
                if (script, "") not in found.visited:
                    found.visited.add((script, ""))
                    self._follow(source, self._tree.text(script), found)

    def _shell_scripts(self, folder: str, words: list[str]) -> Iterator[str]:
        """The project's script that a command runs, alone or through a shell."""
        for word in words[1:2] if words[:1] in (["sh"], ["bash"]) else words[:1]:
            for file in self._tree.glob(folder, posixpath.normpath(word)):
                if file.endswith(".sh") or re.match(r"#!.*sh\b", self._tree.text(file)):
                    yield file

    def _members(self, folder: str, *, only_used: bool = False) -> list[TaskFile]:
        folders = {one.folder for one in self._packages if folder in parents(one.folder)[1:]}
        if only_used:
            self._used = (
                links.used(self._tree, self._packages) if self._used is None else self._used
            )
            folders &= self._used
        return [one for member in sorted(folders) for one in self.at(member)]


def _commands(text: str) -> list[str]:
    """Without comments, and without the text that is only printed."""
    text = re.sub(r"(?m)(?:^|(?<=[\s@]))#.*", "", text.replace("\\\n", " "))
    text = re.sub(
        r"""\b(?:echo|printf)(?: -\w)? +(?:"(?!Error: no test)[^"`$]*"|'[^']*')""", "echo", text
    )
    commands = (one.strip().lstrip("+-") for one in re.split(r"&&|\|\||[;\n]", text))
    return [one for one in commands if not re.fullmatch(r"@?(?:echo(?: [\w .:!-]*)?)?", one)]
