"""The task runners, and their files in a project."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from json import JSONDecodeError

from hookgen.detection import nox, taskfiles, tox
from hookgen.detection.packages import Package
from hookgen.detection.taskfiles import MALFORMED, Tasks
from hookgen.detection.tree import Tree, parents


@dataclass(frozen=True)
class TaskRunner:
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
        sign = rf"(?:\S*/)?(?:python\S* )?{self.name}(?:file\.py)?" if self.name else _MANAGERS
        return bool(re.match(rf"(?:{sign})(?!\S)", command))


# Each package manager has its own way to start a script.
SCRIPTS = TaskRunner("", taskfiles.scripts, "package.json composer.json")
WORKSPACES = (
    TaskRunner("turbo run ", taskfiles.workspace, "turbo.json turbo.jsonc"),
    TaskRunner("nx run-many --targets=", taskfiles.workspace, "nx.json"),
)
# Where two have a task of one kind, the earlier is taken.
RUNNERS = (
    SCRIPTS,
    *WORKSPACES,
    TaskRunner("just ", taskfiles.just, "[Jj]ustfile .justfile", "(rust-)?just(-bin)?"),
    TaskRunner(
        "task ", taskfiles.taskfile, "[Tt]askfile.y*ml [Tt]askfile.dist.y*ml", "@?go-task.*"
    ),
    TaskRunner("mise run ", taskfiles.mise, "mise.toml .mise.toml .config/mise.toml", "mise"),
    TaskRunner("poe ", taskfiles.poe, "pyproject.toml", "poethepoet"),
    TaskRunner("make ", taskfiles.make, "GNUmakefile [Mm]akefile"),
    TaskRunner("tox -e ", tox.ini, "tox.ini setup.cfg"),
    TaskRunner("tox -e ", tox.toml, "tox.toml pyproject.toml"),
    TaskRunner("nox -s ", nox.sessions, "noxfile.py"),
)
_MANAGERS = r"p?npm|yarn|bun|run-[sp]|npm-run-all2?|composer|node --run|deno task"


@dataclass(frozen=True)
class TaskFile:
    runner: TaskRunner
    folder: str
    file: str
    tasks: Tasks


class TaskFiles:
    """A project's task files, each read once. `problems` names those that could not be."""

    def __init__(self, tree: Tree, packages: list[Package], used: set[str]) -> None:
        self.tree = tree
        self.problems: list[str] = []
        self._packages = packages
        self._used = used
        self._read: dict[str, list[TaskFile]] = {}

    def at(self, folder: str) -> list[TaskFile]:
        if folder not in self._read:
            self._read[folder] = [file for runner in RUNNERS for file in self._load(runner, folder)]
        return self._read[folder]

    def below(self, folder: str, *, only_used: bool = False) -> list[TaskFile]:
        """Those of the packages below a folder, or only of those that another depends on."""
        folders = {item.folder for item in self._packages if folder in parents(item.folder)[1:]}
        folders &= self._used if only_used else folders
        return [file for member in sorted(folders) for file in self.at(member)]

    def _load(self, runner: TaskRunner, folder: str) -> Iterator[TaskFile]:
        for file in self._found(folder, runner.files):
            text = self.tree.text(file)
            if runner.name == "make":
                included = " ".join(re.findall(r"(?m)^-?include +(.*)", text))
                text = "\n".join([text, *map(self.tree.text, self._found(folder, included))])
            try:
                yield TaskFile(runner, folder, file, runner.read(text))
            except MALFORMED as error:
                kind = "JSON" if isinstance(error, JSONDecodeError) else "valid"
                problem = f"{file} is not {kind} ({' '.join(str(error).split())})"
                self.problems.append(f"{problem}, so its tasks are not proposed.")

    def _found(self, folder: str, patterns: str) -> list[str]:
        return [file for pattern in patterns.split() for file in self.tree.glob(folder, pattern)]
