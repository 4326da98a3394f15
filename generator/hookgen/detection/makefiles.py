"""Reads Makefiles and justfiles as tasks, without running anything that they say."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from hookgen import process
from hookgen.detection.statements import UNRESOLVED
from hookgen.detection.taskfiles import ASKS, Task, Tasks, expanded
from hookgen.detection.tree import Tree

if TYPE_CHECKING:
    from tree_sitter import Node

_MAKE_VARIABLE = r"\$[({](\w+)[)}]"


def make(tree: Tree, file: str) -> Tasks:
    """Read a Makefile and those that it includes. Either branch of a conditional may run."""
    nodes = _make_nodes(tree.text(file))
    for included in _texts(nodes, "include_directive"):
        for pattern in included.split()[1:]:
            for other in tree.glob(file.rpartition("/")[0], pattern):
                nodes += _make_nodes(tree.text(other))
    variables, exported = _make_variables(nodes)

    def filled(text: str) -> str:
        # `$$` is the shell's dollar sign, and is set aside until the end.
        text = expanded(text.replace("$$", "\0"), _MAKE_VARIABLE, variables, "")
        # Of make's own functions and variables, only `shell` exists in the shell too.
        text = re.sub(r"\$(?!\(shell )", UNRESOLVED + "$", text)
        return text.replace("$(shell ", "$(").replace("\0", "$")

    tasks: Tasks = {}
    env = {name: filled(variables[name]) for name in exported}
    for rule in (node for node in nodes if node.type == "rule"):
        commands = [_command(filled(line)) for line in _texts(_walk(rule), "recipe_line")]
        first = filled(" ".join(_texts(rule.children, "prerequisites", "ERROR")))
        for name in filled(" ".join(_texts(rule.children, "targets"))).replace("\\", "").split():
            task = tasks.setdefault(name, Task(env=env))
            task.commands += commands
            # The grammar takes `test: export A=1` for a rule.
            if "=" not in first:
                task.first += first.replace("\\", "").split()
    goals = variables.get(".DEFAULT_GOAL", "").split()
    goals += [name for name in tasks if not name.startswith(".")]
    if goals:
        tasks[""] = Task(first=goals[:1])
    for name in re.findall(r"(?m)^([\w./-]+) *:(?!=)", "\n".join(_texts(nodes, "ERROR"))):
        tasks.setdefault(name, Task()).obstacle = f"hookgen cannot parse the rule for {name}"
    # A prerequisite with no rule is a file.
    for task in tasks.values():
        task.first = [name for name in task.first if name in tasks]
    return tasks


def _make_nodes(text: str) -> list["Node"]:
    # Not at the top, since `hookgen --help` loads this module.
    import tree_sitter_make
    from tree_sitter import Language, Parser

    source = text.replace("\\\n", " ") + "\n"
    parser = Parser(Language(tree_sitter_make.language()))
    return list(_walk(parser.parse(source.encode()).root_node))


def _make_variables(nodes: list["Node"]) -> tuple[dict[str, str], list[str]]:
    """Return each variable's value, and the names of those that are exported."""
    variables: dict[str, str] = {}
    exported = []
    for node in nodes:
        if node.type != "variable_assignment" or node.child_by_field_name("target_or_pattern"):
            continue
        # The grammar takes the `?` of `A?=1` for a part of the name.
        left, _, value = _text(node).partition("=")
        name, value = left.strip("?+: \t"), re.split(r"\s#", value)[0].strip()
        if left.endswith("+"):
            value = f"{variables.get(name, '')} {value}".strip()
        variables[name] = value
        if node.parent and node.parent.type == "export_directive":
            exported.append(name)
    return variables | {"MAKE": "make"}, exported


def _walk(node: "Node") -> Iterator["Node"]:
    yield node
    for child in node.named_children:
        yield from _walk(child)


def _text(node: "Node") -> str:
    return (node.text or b"").decode()


def _texts(nodes: Iterable["Node"], *kinds: str) -> list[str]:
    return [_text(node) for node in nodes if node.type in kinds]


def just(tree: Tree, file: str) -> Tasks:
    """Ask `just` for the file's syntax tree. It evaluates no backtick or function for that."""
    program = shutil.which("just")
    if not program:
        raise FileNotFoundError("just is not installed")
    command = [program, "--justfile", str(tree.root / file), "--unstable", "--dump"]
    done = process.run([*command, "--dump-format", "json"], timeout=30)
    if done.status != 0:
        raise ValueError(done.errors.partition("\n")[0])
    document = json.loads(done.text)
    variables = {name: item["value"] for name, item in document["assignments"].items()}

    tasks: Tasks = {}
    for name, recipe in document["recipes"].items():
        task = tasks[name] = Task(first=[item["recipe"] for item in recipe["dependencies"]])
        values = dict(variables)
        for parameter in recipe["parameters"]:
            default = parameter["default"]
            if default is None and parameter["kind"] == "star":
                default = ""
            values[parameter["name"]] = default
            task.is_internal |= default is None
        lines = ["".join(_value(piece, values) for piece in line) for line in recipe["body"]]
        body = "\n".join(lines).replace("\\\n", " ")
        task.commands = [body] if recipe["shebang"] else list(map(_command, body.splitlines()))
        task.obstacle = ASKS if "confirm" in str(recipe["attributes"]) else ""
    for name, alias in document["aliases"].items():
        tasks[name] = Task(first=[alias["target"]])
    return tasks


def _value(piece: Any, values: dict[str, Any]) -> str:
    """Return the text of a piece of just's tree: a text, `[expression]` or `[kind, operands…]`."""
    match piece:
        case str():
            return piece
        case [expression]:
            return _value(expression, values)
        case ["variable", name]:
            return _value(values.get(name), values | {name: None})
    return UNRESOLVED


def _command(line: str) -> str:
    """Return a line of make or just as a shell command. A leading `-` ignores a failure."""
    command = line.lstrip("@+- \t")
    ignores_failure = command and "-" in line.removesuffix(command)
    return f"{command} || true" if ignores_failure else command
