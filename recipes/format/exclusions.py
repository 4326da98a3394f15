"""Applies the exclusions that a formatter skips when it is handed one file by name or on stdin."""

from __future__ import annotations

import json
import os
import re

from recipes._runtime import patterns
from recipes._tools import signs
from recipes._tools.source import Source
from recipes._tools.tables import Entry, Exclusion
from recipes.format import scope

# Python 3.9 has no TOML parser. These read a string, or a list of them, from TOML or JSON.
_STRING = r"""'''[\s\S]*?'''|\"\"\"[\s\S]*?\"\"\"|'[^'\n]*'|"(?:\\.|[^"\\\n])*\""""
_VALUE = rf"""{_STRING}|\[(?:{_STRING}|#.*\n|[\s,])*\]"""


def excluded(entry: Entry, folder: str, source: Source) -> bool:
    """Return True if the formatter, as `folder` sets it up, leaves the file out."""
    if patterns.matches(entry.never, signs.relative(source.path, folder)):
        return True
    if entry.ignore_file and source.is_listed_in(entry.ignore_file):
        return True
    if any(_by_settings(rule, source) for rule in entry.exclusions):
        return True
    return not scope.covers(entry, source)


def setting(text: str, key: str, table: str = "") -> list[str]:
    """Return the strings under `key` in `table` or, without one, before the first table."""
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


def _by_settings(rule: Exclusion, source: Source) -> bool:
    sign = source.find({rule.file: rule.table and re.escape(f"[{rule.table}]")})
    if not sign:
        return False
    text = source.reader.text(os.path.join(sign.folder, rule.file))
    name = signs.relative(source.path, sign.folder)

    def values(keys: list[str]) -> list[str]:
        return [value for key in keys for value in setting(text, key, rule.table)]

    if values(rule.only) and not patterns.matches(values(rule.only), name):
        return True
    if patterns.matches(values(rule.patterns), name):
        return True
    return any(_searches(regex, name) for regex in values(rule.regex))


def _searches(regex: str, name: str) -> bool:
    """Search as black does: in the path and each folder on the way, with a leading slash."""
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
