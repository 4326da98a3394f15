"""Finds a delete through a service's SDK, a database driver or an ORM in inline code."""

from __future__ import annotations

import re

from recipes.guard.commands import verbs
from recipes.guard.commands.verbs import word_set

_CLIENTS = word_set(
    "client connect conn engine session db objects sdk api hub boto3 azure google stripe redis "
    "elasticsearch opensearch kubernetes docker github octokit supabase firebase prisma sqlalchemy "
    "sequelize knex mongoose pinecone celery pika"
)
_STAND_INS = r"(?i)test_?client|mock|\bmoto\b|fake|:memory:|/tmp/|rollback|http://(localhost|127\.)"
_SMALL = verbs.LOCAL_NOUNS | word_set("one message duplicates row rows column cols params headers")
_ONE_RECORD = word_set("get find find_by first last id pk doc document findOne")
_LONGEST_STATEMENT = 60


def deletes(tokens: list[str], *, has_models: bool) -> bool:
    """`has_models`: the code runs in a framework's console, where it needs no client of its own."""
    found = [at for at in range(2, len(tokens) - 2) if _is_delete(tokens, at)]
    if not found or any(re.search(_STAND_INS, token) for token in tokens):
        return False
    # A short string may be the name of a module that the code loads.
    plain = {token for token in tokens if " " not in token and "://" not in token}
    names = set().union(*map(verbs.parts, plain))
    if "redis" in names and all(tokens[at + 2].endswith(("'", '"')) for at in found):
        return False  # A key that is deleted by name is a cache's.
    return has_models or not _CLIENTS.isdisjoint(names)


def _is_delete(tokens: list[str], at: int) -> bool:
    """Whether a token calls a function that deletes a resource, or more than one record."""
    owner, before, name, bracket, argument = tokens[at - 2 : at + 3]
    if bracket != "(" and not name.endswith(("delete_all", "destroy_all")):
        return False  # Ruby calls those two without brackets.
    words = ["delete"] if name == "del" else verbs.parts(name)
    if verbs.DESTROYS.isdisjoint(words) or not _SMALL.isdisjoint(words + verbs.parts(owner)):
        return False
    if len(words) > 1 or name.startswith("flush"):
        return name.isidentifier() and before not in ("def", "function")
    # Sockets, processes and tables in memory have methods of these names too.
    is_everyday = name in ("destroy", "terminate") or (name == "drop" and argument != ")")
    if before not in (".", ">", ":") or (is_everyday and not owner[:1].isupper()):
        return False
    statement = " ".join(tokens[max(at - _LONGEST_STATEMENT, 0) : at])
    statement = re.split(r"[\n;]", statement)[-1]
    return _ONE_RECORD.isdisjoint(statement.split() + tokens[at : at + 9])
