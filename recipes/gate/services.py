"""Looks for signs that a folder's tests reach a database or another service.

Such tests often empty the database that they find, which on a developer's machine holds their work.
"""

from __future__ import annotations

import glob
import os
import re

from recipes._runtime import text

_MAX_BYTES = 200_000
_WORKFLOWS = ".github/workflows/*.y*ml .gitlab-ci.yml"
_COMPOSE_FILES = "*compose*.y*ml docker/*.y*ml docker/*/*.y*ml .devcontainer/*compose*.y*ml"
_SERVER = (
    r"image:.*(?:postg|pgvector|mysql|mariadb|mssql|mongo|redis|valkey|rabbit|search|kafka)"
    r"|:(?:5432|3306|1433|27017|6379|5672)\b"
)
_MANIFESTS = (
    "pyproject.toml *requirements*.txt requirements/*.txt package.json go.mod Cargo.toml Gemfile "
    "composer.json mix.exs pom.xml build.gradle* *.csproj"
)
_DRIVER = (
    r"(?i)\b(?:psycopg2?|asyncpg|pgx?|lib/pq|postgres(?:ql)?|postgrex|npgsql|(?:py|aio)?mysql\w*"
    r"|(?:py)?mongo\w*|(?:io)?redis|sqlx|pg8000|prisma)\b"
)
_SETTINGS = ".env* *settings* *config* conftest.py database.* db.* application*.* *.prisma"
_URL = r"(?:postgres(?:ql)?|mysql|mariadb|mssql|sqlserver|mongodb|rediss?|amqps?)(?:\+\w+)?://"
_ADDRESS = (
    rf"{_URL}|db\.backends\.(?:postg|mysql)|adapter: *(?:postg|mysql)"
    r"|\b(?:DATABASE|DB|POSTGRES|PG|MYSQL|MONGO(?:DB)?|REDIS)_?(?:URL|URI|DSN|HOST|SERVER)\b(?!.*sqlite)"
)
_NOT_SETTINGS = ("node_modules", "vendor", "venv", "target", "docs", "examples")
_MAX_DEPTH = 4


def sign(top: str, folder: str = "", ask_ci: bool = True) -> str:
    """Return the evidence as the end of a sentence, or an empty string if there is none."""
    parts = folder.split("/") if folder else []
    above = [os.path.join(top, *parts[:length]) for length in range(len(parts), -1, -1)]
    driver = _file_with(_DRIVER, _MANIFESTS, _folders_in(above[0], 1))
    workflow = _file_with(r"(?m)^\s*services:", _WORKFLOWS, [top]) if ask_ci else ""
    if workflow and (driver or not folder):
        return f"{_shown(workflow, top)} starts a service for the tests"
    compose = _file_with(_SERVER, _COMPOSE_FILES, above)
    # A whole address is enough. The name of a variable needs a server or a client beside it.
    wanted = _ADDRESS if compose or driver else _URL
    settings = _file_with(wanted, _SETTINGS, _folders_in(above[0], _MAX_DEPTH))
    # An address further up is for the packages that have a client, or for all if none is known.
    if not settings and (driver or not _file_with(_DRIVER, _MANIFESTS, _folders_in(top, 2))):
        settings = _file_with(wanted, ".env*", above)
    if settings:
        return f"{_shown(settings, top)} has the address of a database or another service"
    if compose and driver:
        return f"{_shown(compose, top)} starts a service, and {_shown(driver, top)} has its client"
    return ""


def has_address(content: str) -> bool:
    return bool(re.search(_URL, content))


def _file_with(expression: str, patterns: str, folders: list[str]) -> str:
    for folder in folders:
        for pattern in patterns.split():
            for file in sorted(glob.glob(os.path.join(glob.escape(folder), pattern))):
                is_readable = os.path.isfile(file) and os.access(file, os.R_OK)
                if is_readable and re.search(expression, text.read(file, _MAX_BYTES)):
                    return file
    return ""


def _folders_in(start: str, depth: int) -> list[str]:
    found = []
    for folder, below, _ in os.walk(start):
        found.append(folder)
        is_deep = folder[len(start) :].count(os.sep) >= depth
        below[:] = sorted(
            n for n in below if not is_deep and n[0] != "." and n not in _NOT_SETTINGS
        )
    return found


def _shown(file: str, top: str) -> str:
    return os.path.relpath(file, top).replace(os.sep, "/")
