"""The task runners, their files, and the tasks and shell scripts that a command leads to."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import filter as matching

from hookgen.detection import fitness, makefiles, nox, statements, taskfiles, tox
from hookgen.detection.packages import Package
from hookgen.detection.statements import UNRESOLVED, Statement, inside
from hookgen.detection.taskfiles import Task, Tasks
from hookgen.detection.tree import Tree, parents
from recipes._shell.arguments import UNKNOWN
from recipes._shell.calls import Invocation

_TASKFILES = "[Tt]askfile.y*ml [Tt]askfile.dist.y*ml"
_MISE_FILES = "mise.toml .mise.toml .config/mise.toml"
_WORKSPACE_TOOL = r"(?:lerna|nx|turbo)\b"
# A package manager's options that run a script in the members of a workspace.
_FAN_OUT = r"\bworkspaces?\b|\s(?:-[rFw]|-ws|--(?:recursive|filter))\b"
_FOLDER_OPTION = r"\s(?:-C|--(?:prefix|cwd|dir|directory))[= ](\S+)"
# `$@` or `$*`, and the default in `${@:-default}`.
_ARGUMENTS = r'"?\$(?:[@*]|\{[@*](?::?-((?:[^{}]|\{\w+\})*))?\})"?'
_INTERPRETERS = r"(?:ba|z|da)?sh|python[\d.]*|node|tsx|ruby|perl"


@dataclass(frozen=True)
class TaskRunner:
    """`start` is what comes before a task's name, and `files` are separated by spaces.

    `package` matches its name as a dependency. It is set for runners that a teammate may lack.
    """

    start: str
    read: Callable[[Tree, str], Tasks]
    files: str
    package: str = ""

    @property
    def name(self) -> str:
        return self.start.partition(" ")[0]

    def is_started_by(self, command: str) -> bool:
        # nox also starts as `python noxfile.py`.
        sign = rf"(?:\S*/)?(?:python\S* )?{self.name}(?:file\.py)?" if self.name else _MANAGERS
        return bool(re.match(rf"(?:{sign})(?!\S)", command))


def _text(parse: Callable[[str], Tasks]) -> Callable[[Tree, str], Tasks]:
    return lambda tree, file: parse(tree.text(file))


# Each package manager has its own way to start a script.
SCRIPTS = TaskRunner("", _text(taskfiles.scripts), "package.json composer.json")
WORKSPACES = (
    TaskRunner("turbo run ", _text(taskfiles.workspace), "turbo.json turbo.jsonc"),
    TaskRunner("nx run-many --targets=", _text(taskfiles.workspace), "nx.json"),
)
# Where two have a task of one kind, the earlier is taken.
RUNNERS = (
    SCRIPTS,
    *WORKSPACES,
    TaskRunner("just ", makefiles.just, "[Jj]ustfile .justfile", "(rust-)?just(-bin)?"),
    TaskRunner("task ", _text(taskfiles.taskfile), _TASKFILES, "@?go-task.*"),
    TaskRunner("mise run ", _text(taskfiles.mise), _MISE_FILES, "mise"),
    TaskRunner("poe ", _text(taskfiles.poe), "pyproject.toml", "poethepoet"),
    TaskRunner("make ", makefiles.make, "GNUmakefile [Mm]akefile"),
    TaskRunner("tox -e ", _text(tox.ini), "tox.ini setup.cfg"),
    TaskRunner("tox -e ", _text(tox.toml), "tox.toml pyproject.toml"),
    TaskRunner("nox -s ", _text(nox.sessions), "noxfile.py"),
)
_MANAGERS = r"p?npm|yarn|bun|run-[sp]|npm-run-all2?|composer|node --run|deno task"


@dataclass(frozen=True)
class TaskFile:
    runner: TaskRunner
    folder: str
    file: str
    tasks: Tasks
    is_read: bool


class TaskFiles:
    """A project's task files, each read once."""

    def __init__(self, tree: Tree, packages: list[Package]) -> None:
        self._tree = tree
        self._packages = packages
        self._read: dict[str, list[TaskFile]] = {}
        # The tasks and scripts that the current `follow` has entered, so that a cycle ends.
        self._visited: set[tuple[str, str]] = set()

    def at(self, folder: str) -> list[TaskFile]:
        if folder not in self._read:
            self._read[folder] = [file for runner in RUNNERS for file in self._load(runner, folder)]
        return self._read[folder]

    def follow(self, statement: Statement) -> None:
        """Fill in the `parts` of a statement, and theirs."""
        self._visited.clear()
        try:
            self._follow(statement)
        except RecursionError:
            statement.parts, statement.obstacles = [], ["it starts too long a chain of tasks"]

    def _load(self, runner: TaskRunner, folder: str) -> Iterator[TaskFile]:
        for pattern in runner.files.split():
            for file in self._tree.glob(folder, pattern):
                tasks = None
                with self._tree.parsing(file):
                    tasks = runner.read(self._tree, file)
                yield TaskFile(runner, folder, file, tasks or {}, is_read=tasks is not None)

    def _below(self, folder: str, *, only_used: bool = False) -> list[TaskFile]:
        """Return the files of the packages below a folder, or only of those that another uses."""
        members = [item for item in self._packages if folder in parents(item.folder)[1:]]
        if only_used:
            used = {name for item in self._packages for name in item.uses - {item.name}}
            members = [item for item in members if item.name in used]
        return [file for at in sorted({item.folder for item in members}) for file in self.at(at)]

    def _follow(self, statement: Statement) -> None:
        for program in statement.programs:
            folder, line = inside("", program.cwd), statements.line_of(program)
            after = program.args[program.args.index("--") + 1 :] if "--" in program.args else []
            for source, name in self._started(folder, line, statement.env):
                statement.names.append(name)
                self._add_task(statement, source, name, after)
                task = source.tasks.get(name, Task())
                is_empty = not statement.parts and not "".join(task.commands + task.first).strip()
                if not source.is_read:
                    statement.obstacles.append(f"hookgen cannot read {source.file}")
                elif is_empty and source.runner not in WORKSPACES:
                    statement.obstacles.append("it runs nothing")
            self._add_script(statement, program, folder)
            statement.obstacles += self._traps(folder, line)

    def _is_new(self, file: str, name: str = "") -> bool:
        is_new = (file, name) not in self._visited
        self._visited.add((file, name))
        return is_new

    def _started(self, folder: str, line: str, env: dict[str, str]) -> list[tuple[TaskFile, str]]:
        """Return the tasks that a command line starts, each with its file."""
        line = re.sub("^npm:", "npm run ", line).partition(" -- ")[0]
        if option := re.search(_FOLDER_OPTION, line):
            folder, line = inside(folder, option[1]), line.replace(option[0], "")
        bare = fitness.without_launcher(line)
        sources = self.at(folder)
        is_workspace_tool = re.match(_WORKSPACE_TOOL, bare)
        if is_workspace_tool or re.search(_FAN_OUT, line):
            # `pnpm -r test` starts the members' scripts, and not the one at the top.
            sources = [source for source in sources if source.runner is not SCRIPTS]
            sources += self._below(folder)
        started = []
        for source in sources:
            is_started = source.runner.is_started_by(line) or source.runner.is_started_by(bare)
            if is_started or (is_workspace_tool and source.runner is SCRIPTS):
                started += [(source, name) for name in _named_in(source, line, env)]
        return started

    def _add_task(self, to: Statement, source: TaskFile, name: str, args: list[str]) -> None:
        if not self._is_new(source.file, name):
            return
        # In turbo and nx, `^build` is the build of the packages that a member uses.
        script = name.lstrip("^")
        task = source.tasks.get(script, Task())
        to.obstacles += filter(None, [task.obstacle])
        for first in task.first:
            names = [first] if source.runner in WORKSPACES else matching(source.tasks, first)
            if not names:
                to.obstacles.append(f"it starts {first}, which is not in {source.file}")
            for other in names:
                self._add_task(to, source, other, args)
        for command in task.commands:
            self._add_text(to, command, source.folder, to.env | task.env, args)
        if source.runner in WORKSPACES:
            for member in self._below(source.folder, only_used=name != script):
                if member.runner is SCRIPTS and script in member.tasks:
                    self._add_task(to, member, script, args)

    def _add_script(self, to: Statement, program: Invocation, folder: str) -> None:
        """Follow `./check.sh` or `bash check.sh`. Of other scripts, only the name is noted."""
        words = [program.program, *program.args]
        if re.fullmatch(_INTERPRETERS, program.name):
            words = [word for word in program.args if not word.startswith("-")]
        file = inside(folder, words[0]) if words else ""
        place, name = posixpath.split(file)
        if name in self._tree.names.get(place, ()):
            to.names.append(posixpath.splitext(name)[0])
            text = self._tree.text(file)
            if (name.endswith(".sh") or re.match(r"#!.*sh\b", text)) and self._is_new(file):
                self._add_text(to, text, folder, to.env, words[1:])

    def _add_text(
        self, to: Statement, text: str, folder: str, env: dict[str, str], args: list[str]
    ) -> None:
        given = shlex.join(args).replace(UNKNOWN, UNRESOLVED)
        text = re.sub(_ARGUMENTS, lambda used: given or used[1] or "", text)
        for part in statements.split(text, folder, env):
            self._follow(part)
            to.parts.append(part)

    def _traps(self, folder: str, line: str) -> Iterator[str]:
        """Yield why this project's settings make a command useless or harmful as a check."""
        for language in self._tree.known.languages.values():
            for trap in (check.trap for check in language.checks if check.trap):
                if re.search(trap.command, line) and self._tree.find(trap.signs, folder):
                    yield f"`{line}` {trap.why}"


def _named_in(source: TaskFile, line: str, env: dict[str, str]) -> list[str]:
    """Return the tasks of `source` that a runner's command line names."""
    if not source.is_read:
        return [""]
    if source.runner.name in ("tox", "nox"):
        chosen = re.findall(r"\s(?:-[esfm] ?|--sessions?[= ])((?:[^\s-]\S* ?)+)", line)
        words = re.findall(r"[^\s,]+", " ".join(chosen) or env.get("TOXENV", ""))
        return [name for word in words for name in _environments(source, word)] or [""]
    words = re.findall(r"(?<![\w:*./-])[\w*][\w:*./-]*", line)[1:]
    # `pnpm run /^lint:/` selects scripts by an expression. Only its literal start is used here.
    words += [f"*{start}*" for start in re.findall(r"pnpm .*\s/\^?([\w:-]*)\S*/", line)]
    if re.match(r"(?:p?npm|yarn|bun) (?:c?i|install|publish|version)\b|bun test", line):
        return []
    if not words and "" in source.tasks:
        return [""]
    return [name for word in words for name in matching(source.tasks, word) if name]


def _environments(source: TaskFile, word: str) -> list[str]:
    """Return the tox or nox tasks for a name such as `test-3.12`, or a part such as `typing`."""
    if word in source.tasks:
        return [word]
    wanted = _factors(word.partition("(")[0])
    if not wanted:
        return [tox.BASE]
    same = [name for name in source.tasks if _factors(name) == wanted]
    return same or [name for name in source.tasks if _factors(name) > wanted] or [tox.BASE]


def _factors(name: str) -> set[str]:
    """Return the parts of a name, less those that choose a Python or that only CI knows."""
    python = rf"(?:py|pypy)?[\d.]*t?|.*{UNKNOWN}.*"
    return {part for part in name.split("-") if not re.fullmatch(python, part)}
