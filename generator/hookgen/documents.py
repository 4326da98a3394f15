"""Reads the files that people edit, with errors that name the file, the line and the cause."""

import json
import re
from pathlib import Path
from typing import Any, NoReturn

import yaml

from hookgen.errors import HookgenError

MAX_BYTES = 5_000_000
BOM = "\ufeff"


def read_bytes(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def read_text(path: Path) -> str | None:
    """The exact text, with its byte-order mark and line ends. None if there is no such file."""
    if not path.exists():
        return None
    if path.stat().st_size > MAX_BYTES:
        raise HookgenError(f"{path} is larger than {MAX_BYTES:,} bytes.")
    try:
        return path.read_bytes().decode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise HookgenError(f"{path}, line {line}: not UTF-8. Save the file as UTF-8.") from None


def parse_json(text: str, path: Path) -> dict[str, Any]:
    """A JSON object, as strictly as the client reads one. An empty file is an empty object."""
    text = text.removeprefix(BOM)

    def refuse(constant: str) -> NoReturn:
        raise json.JSONDecodeError(f"{constant} is not a JSON value", text, text.find(constant))

    try:
        value = json.loads(text, parse_constant=refuse) if text.strip(" \t\r\n") else {}
    except json.JSONDecodeError as error:
        line, cause = _diagnose(text, error)
        raise HookgenError(f"{path}, line {line}: {cause}.") from None
    except RecursionError:
        raise HookgenError(f"{path} is nested too deeply.") from None
    if not isinstance(value, dict):
        raise HookgenError(f"{path}, line 1: the file must hold one JSON object.")
    return value


def read_json(path: Path) -> dict[str, Any]:
    return parse_json(read_text(path) or "", path)


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        value = yaml.safe_load(read_text(path) or "") or {}
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise HookgenError(f"{path}, line {line}: not YAML ({error.problem}).") from None
    except yaml.YAMLError as error:
        raise HookgenError(f"{path}: not YAML ({error}).") from None
    if not isinstance(value, dict):
        raise HookgenError(f"{path} must hold a YAML mapping.")
    return value


def _diagnose(text: str, error: json.JSONDecodeError) -> tuple[int, str]:
    before, rest = text[: error.pos].rstrip(), text[error.pos :]
    if rest.startswith(("//", "/*", "#")):
        return error.lineno, "a comment, which JSON does not allow"
    if rest.startswith("<" * 7):
        return error.lineno, "a merge conflict marker"
    # Python points at the comma or at the bracket after it, depending on its version.
    if re.match(r",\s*[]}]", rest):
        return error.lineno, "a trailing comma, which JSON does not allow"
    if before.endswith(",") and rest.startswith(("]", "}")):
        return before.count("\n") + 1, "a trailing comma, which JSON does not allow"
    return error.lineno, f"not JSON ({error.msg})"
