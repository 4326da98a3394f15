"""Reads the files that people edit, with errors that name the file, the line and the cause."""

import json
import re
import stat
from pathlib import Path
from typing import Any

import yaml

from hookgen.errors import HookgenError
from recipes._runtime.text import read as read_users_file

MAX_BYTES = 5_000_000
BOM = "\ufeff"
# Many times faster, but deep nesting crashes it: for a template's files, not a clone's.
FAST_YAML = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
_COMMON_MISTAKES = {
    r"(?m)^<{7} ": "merge conflict markers",
    r"//|/\*": "a comment, which JSON does not allow",
    r",\s*[}\]]": "a trailing comma, which JSON does not allow",
    r"\bNaN\b|\bInfinity\b": "a number that JSON does not allow",
}


class Unreadable(HookgenError):
    """`cause` ends the sentence "The file ..."."""

    def __init__(self, path: Path, cause: str, line: int | None = None) -> None:
        super().__init__(f"{path}, line {line or 1}: the file {cause}.")
        self.cause, self.line = cause, line


def read_bytes(path: Path) -> bytes | None:
    """Return None if there is no such file."""
    try:
        about = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    if not stat.S_ISREG(about.st_mode):
        raise HookgenError(f"{path} is not a regular file.")
    if about.st_size > MAX_BYTES:
        raise HookgenError(f"{path} is larger than {MAX_BYTES:,} bytes.")
    return path.read_bytes()


def read_text(path: Path) -> str:
    """Return the exact text of a file that may be written back. A missing file is empty."""
    return decode(read_bytes(path), path)


def skim(path: Path) -> str:
    """Return the start of a file that is only searched, with plain line ends. Never fails."""
    try:
        return read_users_file(str(path), MAX_BYTES).replace("\r\n", "\n") if path.is_file() else ""
    except OSError:
        return ""


def decode(content: bytes | None, path: Path) -> str:
    try:
        return (content or b"").decode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise HookgenError(f"{path}, line {line}: not UTF-8. Save the file as UTF-8.") from None


def parse_json(text: str, path: Path) -> dict[str, Any]:
    """Parse a JSON object as strictly as the client does. An empty file is an empty object."""
    text = text.removeprefix(BOM)
    try:
        # `int` refuses NaN and Infinity, which Python would otherwise take.
        value = json.loads(text, parse_constant=int) if text.strip(" \t\r\n") else {}
    except ValueError as error:
        raise Unreadable(path, *_json_fault(text, error)) from None
    except RecursionError:
        raise Unreadable(path, "is nested too deeply") from None
    if not isinstance(value, dict):
        raise Unreadable(path, "does not hold a JSON object", 1)
    return value


def read_json(path: Path) -> dict[str, Any]:
    return parse_json(read_text(path), path)


def read_yaml(path: Path, loader: Any = yaml.SafeLoader) -> dict[str, Any]:
    return parse_yaml(read_text(path), path, loader)


def parse_yaml(text: str, path: Path, loader: Any = yaml.SafeLoader) -> dict[str, Any]:
    try:
        value = yaml.load(text, loader) or {}
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise HookgenError(f"{path}, line {line}: not YAML ({error.problem}).") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise HookgenError(f"{path}: not YAML ({error}).") from None
    if not isinstance(value, dict):
        raise HookgenError(f"{path} must hold a YAML mapping.")
    return value


def _json_fault(text: str, error: ValueError) -> tuple[str, int | None]:
    """Return why `text` is not JSON, as an ending for "The file ...", and the line."""
    if "\0" in text:
        return "is not saved as UTF-8", 1
    # The closing quote is optional so that an unclosed string is scanned only once.
    without_strings = re.sub(r'"(?:[^"\\\n]|\\.)*+"?', lambda s: "x" * len(s[0]), text)
    for pattern, cause in _COMMON_MISTAKES.items():
        found = re.search(pattern, without_strings)
        if found and found.start() <= getattr(error, "pos", len(text)):
            return f"has {cause}", text.count("\n", 0, found.start()) + 1
    return f"is not JSON ({getattr(error, 'msg', error)})", getattr(error, "lineno", None)
