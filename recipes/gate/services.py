"""Looks for signs that a folder's tests reach a database or another service.

Such tests often empty the database that they find, which on a developer's machine holds their work.
"""

from __future__ import annotations

import os
import re

from recipes._languages.signs import ProjectFiles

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
    """Return why the tests in `folder` may reach a service, as the end of a sentence, or ""."""
    files = ProjectFiles()

    def file_with(expression: str, names: str, folders: list[str]) -> str:
        for sign in files.find_all(dict.fromkeys(names.split(), expression), *folders):
            # Other hidden files configure a tool, as .pre-commit-config.yaml does.
            name = os.path.basename(sign.file)
            if name.startswith((".env", ".gitlab-ci")) or not name.startswith("."):
                return os.path.relpath(sign.file, top).replace(os.sep, "/")
        return ""

    parts = folder.split("/") if folder else []
    above = [os.path.join(top, *parts[:length]) for length in range(len(parts), -1, -1)]
    driver = file_with(_DRIVER, _MANIFESTS, _folders_in(above[0], 1))
    workflow = file_with(r"^\s*services:", _WORKFLOWS, [top]) if ask_ci else ""
    if workflow and (driver or not folder):
        return f"{workflow} starts a service for the tests"
    compose = file_with(_SERVER, _COMPOSE_FILES, above)
    # A URL is enough. A variable such as DB_HOST counts only with a server or a client library.
    wanted = _ADDRESS if compose or driver else _URL
    settings = file_with(wanted, _SETTINGS, _folders_in(above[0], _MAX_DEPTH))
    # A .env file further up counts for each package with a client library, or for all if none has.
    if not settings and (driver or not file_with(_DRIVER, _MANIFESTS, _folders_in(top, 2))):
        settings = file_with(wanted, ".env*", above)
    if settings:
        return f"{settings} has the address of a database or another service"
    if compose and driver:
        return f"{compose} starts a service, and {driver} has its client"
    return ""


def has_address(content: str) -> bool:
    return bool(re.search(_URL, content))


def _folders_in(start: str, depth: int) -> list[str]:
    found = []
    for folder, below, _ in os.walk(start):
        found.append(folder)
        if folder[len(start) :].count(os.sep) >= depth:
            below.clear()
        below[:] = sorted(name for name in below if name[0] != "." and name not in _NOT_SETTINGS)
    return found
