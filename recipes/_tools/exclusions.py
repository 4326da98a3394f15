"""Applies the exclusions that a tool skips when it is handed one file by name or on stdin."""

from __future__ import annotations

import json
import os
import re

from recipes._runtime import Json, patterns
from recipes._tools import signs

# Python 3.9 has no TOML parser. These read a string, or a list of them, from TOML or JSON.
_STRING = r"""'''[\s\S]*?'''|\"\"\"[\s\S]*?\"\"\"|'[^'\n]*'|"(?:\\.|[^"\\\n])*\""""
_VALUE = rf"""{_STRING}|\[(?:{_STRING}|#.*\n|[\s,])*\]"""


def excluded(entry: Json, folder: str, file: str, chain: list[str]) -> bool:
    """Whether the tool that `entry` describes, as `folder` sets it up, leaves this file out."""
    if patterns.matches(entry.get("never", []), signs.relative(file, folder)):
        return True
    if "ignore_file" in entry and listed_in(entry["ignore_file"], file, chain):
        return True
    return any(_by_settings(rule, file, chain) for rule in entry.get("exclusions", []))


def listed_in(ignore_file: str, file: str, chain: list[str]) -> bool:
    for folder in chain:
        lines = signs.text(os.path.join(folder, ignore_file)).splitlines()
        listed = [line for line in lines if line.strip() and not line.startswith("#")]
        if patterns.matches(listed, signs.relative(file, folder)):
            return True
    return False


def marked_by_attributes(file: str, chain: list[str]) -> bool:
    """Whether .gitattributes calls the file generated or vendored."""
    for folder in chain:
        for line in reversed(signs.text(os.path.join(folder, ".gitattributes")).splitlines()):
            if "linguist-generated" not in line and "linguist-vendored" not in line:
                continue
            pattern, *attributes = line.split()
            if patterns.matches([pattern], signs.relative(file, folder)):
                named = (one.removesuffix("=true") for one in attributes)
                return any(one in ("linguist-generated", "linguist-vendored") for one in named)
    return False


def setting(text: str, key: str, table: str = "") -> list[str]:
    """The strings under a key: in a table, or else before the first one."""
    start = re.search(rf"^[ \t]*\[{re.escape(table)}\]" if table else "", text, re.MULTILINE)
    if not start:
        return []
    wanted = "[-_]".join(key.split("-"))
    pair = rf"""(?<![\w.-])(?:{wanted}|"{wanted}")\s*[=:]\s*({_VALUE})"""
    tokens = rf"{pair}|{_STRING}|#.*|^[ \t]*(\[\[?\w)"
    for token in re.finditer(tokens, text[start.end() :], re.MULTILINE):
        if token[1]:
            literals = re.findall(f"#.*|({_STRING})", token[1])
            return [_unquoted(literal) for literal in literals if literal]
        if token[2]:
            break
    return []


def _by_settings(rule: Json, file: str, chain: list[str]) -> bool:
    table = rule.get("table", "")
    sign = signs.nearest(chain, {rule["file"]: table and re.escape(f"[{table}]")})
    if not sign:
        return False
    text = signs.text(os.path.join(sign.folder, rule["file"]))
    name = signs.relative(file, sign.folder)
    values = {
        kind: [value for key in rule.get(kind, []) for value in setting(text, key, table)]
        for kind in ("regex", "patterns", "only")
    }
    return (
        any(_searches(regex, name) for regex in values["regex"])
        or patterns.matches(values["patterns"], name)
        or bool(values["only"] and not patterns.matches(values["only"], name))
    )


def _searches(regex: str, name: str) -> bool:
    """As black does: against the path and each folder on the way, all with a leading slash."""
    path = f"/{name}"
    steps = [path[: slash.end()] for slash in re.finditer("(?<=.)/|$", path)]
    try:
        compiled = re.compile(regex, re.VERBOSE if "\n" in regex else 0)
    except re.error:
        return False
    return any((found := compiled.search(step)) and found[0] for step in steps)


def _unquoted(literal: str) -> str:
    width = 3 if literal[:3] in ("'''", '"""') else 1
    body = literal[width:-width]
    if width == 3:
        body = body.removeprefix("\n")
    if literal[0] == "'":
        return body
    escape = r"""\\(?:u[0-9a-fA-F]{4}|[btnfr"\\/])|(\\\s+)"""
    return re.sub(escape, lambda found: "" if found[1] else json.loads(f'"{found[0]}"'), body)
