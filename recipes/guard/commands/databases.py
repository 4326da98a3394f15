"""Finds a loss of data in a database client's statements, or in code that uses an SDK or an ORM."""

from __future__ import annotations

import re

from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.commands import verbs
from recipes.guard.effects.plan import Process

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
_SDK_NAMES = verbs.word_set(
    "minio models connect conn engine session db objects sdk api hub boto3 azure google stripe "
    "redis elasticsearch opensearch kubernetes docker github octokit supabase firebase prisma "
    "sqlalchemy sequelize knex mongoose pinecone celery pika"
)
_TEST_DOUBLES = (
    r"(?i)test_?client|mock|\bmoto\b|fake|:memory:|/tmp/|rollback|http://(localhost|127\.)"
)
_SMALL = verbs.LOCAL_NOUNS | verbs.word_set(
    "one message duplicates nulls row rows column cols params headers text string"
)
_ONE_RECORD = verbs.word_set("get find find_by first last id pk doc document findOne")
_LONGEST_STATEMENT = 60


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
        file = _embedded(call).first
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


def code_deletes(tokens: list[str], language: str, *, has_models: bool) -> bool:
    """Whether code deletes stored data. `has_models`: it runs in a web framework's console."""
    # Ruby needs no brackets for a call.
    calls = (at for at in range(2, len(tokens) - 2) if tokens[at + 1] == "(" or language == "ruby")
    found = [at for at in calls if _is_delete(tokens, at)]
    if not found or any(re.search(_TEST_DOUBLES, token) for token in tokens):
        return False
    # A short string may be the name of a module that the code loads.
    plain = {token for token in tokens if " " not in token and "://" not in token}
    names = set().union(*map(verbs.parts, plain))
    is_by_name = all(tokens[at + 2].endswith(("'", '"')) for at in found)
    if "redis" in names and is_by_name:
        return False  # Deleting a Redis key by its name only clears a cached value.
    return has_models or any(name in _SDK_NAMES or name.endswith("client") for name in names)


def _is_delete(tokens: list[str], at: int) -> bool:
    """Whether a function's name says that it deletes a resource, or more than one record."""
    owner, before, name, _, argument = tokens[at - 2 : at + 3]
    if name == "sync":
        return tokens[at + 3 : at + 6] == ["force", ":", "true"]  # Sequelize drops every table.
    words = ["delete"] if name == "del" else verbs.parts(name)
    if not name.isidentifier() or not words or words[0] in verbs.SAFE:
        return False
    removes_data = words[0] == "remove" and not verbs.DATA.isdisjoint(words)
    if verbs.DESTROYS.isdisjoint(words) and not removes_data:
        return False
    if not _SMALL.isdisjoint(words + verbs.parts(owner)) or before in ("def", "function"):
        return False
    if len(words) > 1 or name.startswith("flush"):
        return True
    # Sockets, processes and tables in memory have methods of these names too.
    is_closing = name in ("destroy", "terminate") and argument == ")" and before != ":"
    if before not in (".", ">", ":") or is_closing or (name == "drop" and argument != ")"):
        return False
    statement = " ".join(tokens[max(at - _LONGEST_STATEMENT, 0) : at])
    statement = re.split(r"[\n;]", statement)[-1]
    return _ONE_RECORD.isdisjoint(statement.split() + tokens[at : at + 9])
