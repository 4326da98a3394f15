"""Database clients, and the statements that they are given."""

from __future__ import annotations

import re

from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.effects.shell import Process

_STATEMENT_OPTIONS = "-c -e -q -Q --command --execute --query --eval -cmd"
_EMBEDDED = ("sqlite", "duckdb")
_NOT_CODE = r"""(?sm)^[.\\][^\n]*|'[^']*'?|--[^\n]*|/\*.*?(?:\*/|\Z)"""
_DROPS = (
    r"drop\s+(?:database|schema|table|keyspace|measurement|owned)\b|truncate\s+[^\s(-]"
    r"|alter\s+table\s+(?:\S+\s+){1,4}drop\s+column\b"
    r"|match\s*\(\w+\)\s*detach\s+delete\b"
)
_SWEEPS = r"(?s)(?:with\s.*\)\s*)?(?:delete\s+from\s|update\s+\S+\s+set\s)"
_NARROWED = r"\b(?:where\s+(?!(?:1\s*=\s*1|true|1)\s*$)|limit\s)"
_MONGO = r"\.(?:dropDatabase|drop)\s*\(|\.(?:deleteMany|remove)\s*\(\s*(?:\{\s*\}\s*)?\)"


def client(call: Process) -> None:
    if call.name.endswith("-cli"):
        words = [word.upper() for word in call.args + call.stdin().strip(UNKNOWN).split()]
        destroys = "FLUSHALL" in words or "FLUSHDB" in words
        # Keys that another command lists, as in `redis-cli keys '*' | xargs redis-cli del`.
        destroys |= any(a in ("DEL", "UNLINK") and b == UNKNOWN for a, b in zip(words, words[1:]))
    elif call.name.startswith("mongo"):
        destroys = any(re.search(_MONGO, text) for text in [*call.args, call.stdin()])
    else:
        destroys = any(map(is_destructive, _scripts(call)))
    if destroys and call.name in _EMBEDDED:
        file = "".join(_embedded(call).operands[:1])
        if file not in ("", ":memory:") and UNKNOWN not in call.resolve(file)[1:]:
            call.risk("database", "file", [call.resolve(file)])
    elif destroys:
        call.risk("database")


def _embedded(call: Process) -> Arguments:
    return Arguments(call.args, "-separator -init -cmd -c", in_order=True)


def is_destructive(sql: str) -> bool:
    """Whether SQL drops a table, or changes every row of one. Strings and comments are data."""
    code = re.sub(_NOT_CODE, lambda match: "?" if match[0][0] == "'" else " ", sql).lower()
    if re.search(r"\brollback[\s;]{0,9}$", code):
        return False
    # Scratch tables are dropped by the script that made them.
    made = set(re.findall(r"create\s+temp\w*\s+table\s+(\w+)", code))
    for statement in map(str.strip, code.split(";")):
        if made and statement.rpartition(" ")[2] in made:
            continue
        if re.match(_DROPS, statement):
            return True
        if re.match(_SWEEPS, statement) and not re.search(_NARROWED, statement):
            return True
    return False


def _scripts(call: Process) -> list[str]:
    if call.name in _EMBEDDED:
        given = _embedded(call)
        return [*given.operands[1:], *given.values("-cmd -c"), call.stdin()]
    options = _STATEMENT_OPTIONS if call.name != "psql" else "-c --command"
    given = Arguments(call.args, f"{options} -f --file -p -u -U -h -d")
    files = [call.text_of(path) for path in given.values("-f --file")]
    # mysql's -p takes no separate value, so the statement may have been read as an operand.
    return [*given.values(options), *given.operands, *files, call.stdin()]
