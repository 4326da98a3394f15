"""Follows secrets through a line's output, to tell one that is shown from one that is only used."""

from __future__ import annotations

import os

from recipes._shell.arguments import UNKNOWN
from recipes.guard.effects.shell import SECRET, Process

# The whole environment, as `env` prints it. A filter may leave only its harmless lines.
ENVIRONMENT = UNKNOWN + "\ue005"
_ENDINGS = ("secret", "token", "password", "passwd", "passphrase", "apikey", "credentials")
_LAST_WORDS = ("key", "pass", "pat", "pwd", "pw", "dsn", "auth")
_OPEN_WORDS = frozenset((
    "public", "pub", "publishable", "anon", "cache", "sort", "primary", "partition", "page", "next",
    "idempotency", "issue", "project", "s3", "object", "has", "use", "is", "max", "example",
))  # fmt: skip
# The address of one of these holds its password.
_STORES = (
    "database", "db", "postgres", "postgresql", "pg", "mysql", "mongo", "mongodb", "redis", "amqp",
    "webhook",
)  # fmt: skip


def is_secret_name(name: str) -> bool:
    """Whether a variable or a setting of this name holds a secret."""
    plain = name.lower().rpartition(":")[2].replace("-", "_").replace(".", "_")
    words = plain.removesuffix("_base").strip("_").split("_")
    if len(words) > 1 and (words[-1].isdigit() or words[-1] in ("prod", "production", "live")):
        words.pop()
    if not plain.isidentifier() or not _OPEN_WORDS.isdisjoint(words[:-1]):
        return False
    if words[-1] in ("url", "uri", "string"):
        return words[0] == "connection" or any(word in _STORES for word in words)
    return words[-1].endswith(_ENDINGS) or (len(words) > 1 and words[-1] in _LAST_WORDS)


def holds_secret(name: str) -> bool:
    """For a variable that the line does not set. The agent's shell may have more than the hook."""
    value = os.environ.get(name)
    if value is None:
        return is_secret_name(name)
    if "://" in value and "webhook" not in name.lower():
        return ":" in value.partition("://")[2].partition("/")[0].rpartition("@")[0]
    return is_secret_name(name) and len(value) > 5 and not os.path.isabs(value)


def prints(call: Process, text: str = SECRET) -> None:
    """The call's output is a secret."""
    call.printed = text.__str__
    call.shell.has_secret = True


def environment(call: Process) -> None:
    """The call prints every variable."""
    is_loaded = call.shell.loaded_secrets or call.cwd.startswith(UNKNOWN)
    prints(call, ENVIRONMENT + SECRET * (is_loaded or any(map(holds_secret, os.environ))))
