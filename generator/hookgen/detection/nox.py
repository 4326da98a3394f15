"""Reads the sessions of a noxfile as tasks, from its syntax tree. The file is never run."""

import ast
import shlex
from collections.abc import Iterator

from hookgen.detection.statements import UNRESOLVED
from hookgen.detection.taskfiles import Task, Tasks

Values = dict[str, ast.expr]


def sessions(text: str) -> Tasks:
    module = ast.parse(text)
    constants = _assigned(module.body)
    tasks: Tasks = {}
    usual = []
    for function in (node for node in module.body if isinstance(node, ast.FunctionDef)):
        for decorator in function.decorator_list:
            if ast.unparse(getattr(decorator, "func", decorator)).endswith("session"):
                options = {item.arg: item.value for item in getattr(decorator, "keywords", ())}
                name = str(getattr(options.get("name"), "value", function.name))
                lines = _commands(function.body, constants | _assigned(function.body))
                tasks[name] = Task(["\n".join(lines)])
                if getattr(options.get("default"), "value", True):
                    usual.append(name)
    if "nox.options.sessions" in constants:
        usual = _words(constants["nox.options.sessions"], {}).split()
    return tasks | {"": Task(first=usual)} if tasks else {}


def _assigned(body: list[ast.stmt]) -> Values:
    assignments = (node for node in body if isinstance(node, ast.Assign))
    return {ast.unparse(node.targets[0]): node.value for node in assignments}


def _commands(body: list[ast.stmt], values: Values) -> Iterator[str]:
    """Yield the commands that run when no `if` holds, as when the session gets no options."""
    for node in body:
        if isinstance(node, ast.If):
            yield from _commands(node.orelse, values)
        elif isinstance(node, ast.With | ast.Try):
            entered = [ast.Expr(item.context_expr) for item in getattr(node, "items", ())]
            yield from _commands([*entered, *node.body], values)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            words = " ".join(_words(argument, values) for argument in node.value.args)
            method = getattr(node.value.func, "attr", "")
            if method in ("run", "chdir", "cd"):
                yield words if method == "run" else f"cd {words}"


def _words(node: ast.expr, values: Values) -> str:
    """Return an argument as shell text."""
    match node:
        case ast.Constant(value=str(text)):
            return shlex.quote(text)
        case ast.Starred(value=inner):
            return _words(inner, values)
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return " ".join(_words(item, values) for item in items)
        case ast.Attribute(attr="posargs") | ast.Name(id="posargs"):
            return "$@"
        case ast.BoolOp(values=[ast.Attribute(attr="posargs"), default]):
            return f"${{@:-{_words(default, values)}}}"
        case ast.JoinedStr(values=pieces):
            return "".join(_words(piece, values) for piece in pieces)
        case ast.Name(id=name) if name in values:
            return _words(values[name], {key: values[key] for key in values.keys() - {name}})
    return UNRESOLVED
