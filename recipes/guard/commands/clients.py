"""Finds a delete through a service's SDK, a database driver or an ORM in inline code."""

from __future__ import annotations

import re

from recipes.guard.commands import verbs
from recipes.guard.commands.verbs import word_set

_CLIENTS = word_set(
    "minio models connect conn engine session db objects sdk api hub boto3 azure google stripe "
    "redis elasticsearch opensearch kubernetes docker github octokit supabase firebase prisma "
    "sqlalchemy sequelize knex mongoose pinecone celery pika"
)
_STAND_INS = r"(?i)test_?client|mock|\bmoto\b|fake|:memory:|/tmp/|rollback|http://(localhost|127\.)"
_SMALL = verbs.LOCAL_NOUNS | word_set(
    "one message duplicates nulls row rows column cols params headers text string"
)
_ONE_RECORD = word_set("get find find_by first last id pk doc document findOne")
_LONGEST_STATEMENT = 60


def deletes(tokens: list[str], language: str, *, has_models: bool) -> bool:
    """`has_models`: the code runs in a framework's console, where it needs no client of its own."""
    # Ruby needs no brackets for a call.
    calls = (at for at in range(2, len(tokens) - 2) if tokens[at + 1] == "(" or language == "ruby")
    found = [at for at in calls if _is_delete(tokens, at)]
    if not found or any(re.search(_STAND_INS, token) for token in tokens):
        return False
    # A short string may be the name of a module that the code loads.
    plain = {token for token in tokens if " " not in token and "://" not in token}
    names = set().union(*map(verbs.parts, plain))
    is_by_name = all(tokens[at + 2].endswith(("'", '"')) for at in found)
    if "redis" in names and is_by_name:
        return False  # Such a key is a cache's.
    return has_models or any(name in _CLIENTS or name.endswith("client") for name in names)


def _is_delete(tokens: list[str], at: int) -> bool:
    """Whether a function's name says that it deletes a resource, or more than one record."""
    owner, before, name, _, argument = tokens[at - 2 : at + 3]
    if name == "sync":
        return tokens[at + 3 : at + 6] == ["force", ":", "true"]  # Sequelize drops every table.
    words = ["delete"] if name == "del" else verbs.parts(name)
    if not name.isidentifier() or not words or words[0] in verbs.LOOKS:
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
