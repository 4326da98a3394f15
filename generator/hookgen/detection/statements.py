"""Splits shell text into statements, each with the folder and the variables that it runs with."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from hookgen.detection import fitness
from recipes import _shell
from recipes._shell import calls, nodes
from recipes._shell.arguments import UNKNOWN

# Stands in a command for a value that only CI, or a task runner, can work out.
UNRESOLVED = "${HOOKGEN_UNRESOLVED}"
_IGNORES_FAILURE = re.compile(r"\s*\|\|\s*(?:true|:|exit 0|echo\b[^;&\n]*$)", re.MULTILINE)


@dataclass
class Statement:
    """One command, pipeline, `if` or loop, with `text` as it was written."""

    text: str
    folder: str
    env: dict[str, str]
    # The commands in it, with variables filled in. `programs` leaves out wrappers such as `env`.
    lines: list[str] = field(default_factory=list)
    programs: list[calls.Invocation] = field(default_factory=list)
    # Why neither it nor its parts can be a check, apart from the faults of its lines.
    obstacles: list[str] = field(default_factory=list)
    # The statements of the tasks and scripts that it starts, and the names of those.
    parts: list["Statement"] = field(default_factory=list)
    names: list[str] = field(default_factory=list)

    def walk(self) -> Iterator["Statement"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def leaves(self) -> list["Statement"]:
        return [inner for inner in self.walk() if not inner.parts]

    def all_lines(self) -> list[str]:
        return [line for inner in self.walk() for line in inner.lines]

    def commands(self) -> list[str]:
        """Return the commands that do the work, without the wrappers and tasks that start them."""
        return [line_of(program) for leaf in self.leaves() for program in leaf.programs]

    def all_obstacles(self) -> list[str]:
        found = [obstacle for inner in self.walk() for obstacle in inner.obstacles]
        for line in self.all_lines():
            found += [f"`{line[:80]}` {fault.value}" for fault in fitness.faults(line)]
        return found

    def checkers(self) -> list[fitness.Checker]:
        """Return the checking programs that it leads to."""
        return [found for command in self.commands() if (found := fitness.checker(command))]

    @property
    def is_resolved(self) -> bool:
        """Whether each variable in it has a value outside CI."""
        own = re.findall(r"\b(?:for|read(?: -r)?) (\w+)|\b(\w+)=", self.text)
        known = {name for name, value in self.env.items() if UNKNOWN not in value}
        known |= {"PWD", "HOME", *map("".join, own)}
        return known.issuperset(re.findall(r"\$\{?([A-Za-z_]\w*)\b(?!:?-.*\})", self.text))


def line_of(program: calls.Invocation) -> str:
    """Return its words, with the program's folder and a package's version left out."""
    return " ".join([re.sub(r"(?<=.)@.*", "", program.name), *program.args])


def inside(folder: str, path: str) -> str:
    """Return `path`, which starts at `folder`, from the project's top."""
    joined = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
    return "" if joined == "." else joined


def split(text: str, folder: str, env: dict[str, str]) -> list[Statement]:
    text = re.sub(r"[ \t]*\\\n[ \t]*", " ", text)
    try:
        return list(_statements(_shell.parse(text), text, folder, dict(env)))
    except _shell.ParseError:
        return [Statement(text, folder, env, [text], obstacles=["it is not a shell command"])]


def _statements(
    script: nodes.Script, source: str, start: str, env: dict[str, str]
) -> Iterator[Statement]:
    folder = start
    for pipeline in (item for item in script.pipelines if item.commands):
        first, end = pipeline.commands[0], pipeline.commands[-1].end
        if isinstance(first, nodes.Compound) and first.kind in ("(", "{"):
            yield from _statements(first.bodies[0], source, folder, dict(env))
            continue
        text = source[first.start : end]
        if "!" in pipeline.prefixes:
            text = f"! {text}"
        if isinstance(first, nodes.Command) and not first.words:
            text = f"export {text}"
        statement = _statement(text, folder, env)
        name, *args = statement.lines[0].split(" ") if statement.lines else [""]
        if name in ("cd", "pushd", "popd"):
            folder = inside(folder, args[-1]) if args else start
        elif name == "export":
            pairs = statement.programs[0].args
            env = env | dict(pair.split("=", 1) for pair in pairs if "=" in pair)
        elif name not in ("", "set", "true", ":"):
            is_checker = statement.checkers() or re.search(r"check|lint|.test", text)
            if is_checker and _IGNORES_FAILURE.match(source, end):
                statement.obstacles.append("it passes even when a checker fails")
            yield statement


def _statement(text: str, folder: str, env: dict[str, str]) -> Statement:
    statement = Statement(text, folder, env)
    for call in calls.of(text, folder, env):
        line = " ".join([call.program, *call.args])
        # A message is no command, except npm's placeholder `echo "Error: no test specified"`.
        if call.name not in ("echo", "printf") or fitness.Unfit.empty in fitness.faults(line):
            statement.lines.append(line)
            if not call.is_wrapper:
                statement.programs.append(call)
    return statement
