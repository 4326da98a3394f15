"""Tells what documentation puts in a credential's place from a credential, which is random."""

from __future__ import annotations

_WORDS = (
    "example your placeholder redacted dummy fake sample changeme replace insert "
    "password secret token here test"
)
# Matching in any case would find these words in too many real tokens.
_SPELLINGS = [
    *(spelled for word in _WORDS.split() for spelled in (word, word.upper(), word.title())),
    *("xxxxx", "XXXXX", "*****", "..."),
]
_TO_FILL_IN = (
    "your", "example", "placeholder", "redacted", "dummy", "changeme", "change-", "change_",
    "changethis", "replace", "xxxxx", "****", "...", "${", "$(", "{{",
)  # fmt: skip
# A value made of these words alone is a default that everybody knows.
_DEFAULT_WORDS = frozenset((
    "a", "admin", "api", "app", "db", "default", "dev", "development", "disabled", "enabled",
    "fake", "false", "guest", "here", "key", "local", "localhost", "minio", "minioadmin", "my",
    "mysql", "no", "none", "not", "null", "oauth", "pass", "password", "postgres", "redis", "root",
    "secret", "set", "test", "testing", "todo", "token", "true", "unset", "user",
))  # fmt: skip


def is_stand_in(value: str) -> bool:
    """Return whether a secret setting's value only stands in for one.

    People do put words such as "secret" into real passwords, so this is narrower than
    `is_placeholder`.
    """
    lowered = value.lower()
    if any(mark in lowered for mark in _TO_FILL_IN) or value[0] + value[-1] == "<>":
        return True
    # The name of another variable.
    name = value.removeprefix("$")
    if name.isupper() and name.replace("_", "").isalpha() and not value.isalpha():
        return True
    words = lowered.rstrip("0123").replace("_", " ").replace("-", " ").split()
    return _DEFAULT_WORDS.issuperset(words) or _is_typed_run(value[:120])


def looks_random(text: str) -> bool:
    """Return whether a long word switches between digits, small letters and capitals often."""
    if len(text) < 16 or " " in text:
        return False
    start = text[:120]
    switches = 0
    for before, after in zip(start, start[1:]):
        if before.isalnum() and after.isalnum():
            is_new_word = before.islower() and after.isupper()
            switches += is_new_word or before.isdigit() != after.isdigit()
    return switches >= max(4, len(start) / 6)


def is_placeholder(secret: str) -> bool:
    """Return whether a text in a known credential format is only an example."""
    start = secret[:120]
    return any(word in start for word in _SPELLINGS) or _is_typed_run(start) or _is_phrase(start)


def _is_typed_run(text: str) -> bool:
    """Mostly runs such as 0000, 1234 and abcd."""
    codes = list(map(ord, text.lower()))
    steps = sum(0 <= after - before <= 1 for before, after in zip(codes, codes[1:]))
    return steps > 0.7 * len(codes) or len(set(codes)) < 4


def _is_phrase(text: str) -> bool:
    """Words in one case, such as put-the-key-in-this-place."""
    words = text.replace("_", "-").split("-")
    return (
        len(words) > 3 and all(map(str.isalpha, words[1:])) and text in (text.lower(), text.upper())
    )
