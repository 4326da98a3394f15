"""Tells from a variable's or a setting's name whether its value is a secret."""

from __future__ import annotations

_ENDINGS = (
    "secret", "token", "password", "passwd", "passphrase", "apikey", "credentials", "accesskey",
    "privatekey", "secretkey", "authorization", "bearer",
)  # fmt: skip
_LAST_WORDS = ("key", "pass", "pat", "pwd", "pw", "dsn", "auth")
_ONLY_IN_LOGS = ("sig", "signature", "credential", "cookie", "pin", "otp")
# After one of these words, "key" or "token" names something harmless, as in CACHE_KEY.
_OPEN_WORDS = frozenset((
    "public", "pub", "publishable", "anon", "cache", "sort", "primary", "partition", "page", "next",
    "idempotency", "issue", "project", "s3", "object", "has", "use", "is", "max", "example",
))  # fmt: skip
# The address of one of these services, as in DATABASE_URL, holds its password.
_STORES = (
    "database", "db", "postgres", "postgresql", "pg", "mysql", "mongo", "mongodb", "redis", "amqp",
    "webhook",
)  # fmt: skip


def is_secret(name: str) -> bool:
    plain = _plain(name.rpartition(":")[2])
    # Look past a suffix, as in SECRET_KEY_BASE, API_KEY_2 and TOKEN_PROD.
    words = plain.removesuffix("_base").strip("_").split("_")
    if len(words) > 1 and (words[-1].isdigit() or words[-1] in ("prod", "production", "live")):
        words.pop()
    if not plain.isidentifier():
        return False
    if not _OPEN_WORDS.isdisjoint(words[:-1]):
        # S3_KEY names an object, but S3_SECRET_KEY is a secret.
        return not is_public(name) and not {"secret", "password"}.isdisjoint(words)
    if words[-1] in ("url", "uri", "string"):
        return words[0] == "connection" or any(word in _STORES for word in words)
    return words[-1].endswith(_ENDINGS) or (len(words) > 1 and words[-1] in _LAST_WORDS)


def is_public(name: str) -> bool:
    """Return whether the name says that anyone may see the value, as NEXT_PUBLIC_KEY does."""
    return not {"public", "publishable", "anon", "example"}.isdisjoint(name.lower().split("_"))


def may_be_in(text: str) -> bool:
    """Return False if no setting in the text can have a secret's name, or an address's password."""
    plain = _plain(text)
    clues = (*_ENDINGS, *(f"_{word}" for word in _LAST_WORDS), "key_", "webhook", "basic ", "@")
    return any(clue in plain for clue in clues)


def mentions_secret(name: str) -> bool:
    """Return True for a name such as TOKEN_GITHUB or TOKEN_LIMIT, where the value has to decide."""
    plain = name.lower().replace("-", "_")
    return any(word in plain for word in (*_ENDINGS, "_key", "key_", "webhook"))


def is_unsafe_to_log(name: str) -> bool:
    """Return True for any doubtful name, since a log loses little without a harmless value."""
    words = _plain(name).split("_")
    return mentions_secret(name) or words[-1] in (*_LAST_WORDS, *_ONLY_IN_LOGS)


def _plain(name: str) -> str:
    return name.lower().replace("-", "_").replace(".", "_")
