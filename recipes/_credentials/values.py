"""Finds the secret values among settings: in an env file, JSON, YAML, TOML or the environment."""

from __future__ import annotations

import os
import re

from recipes import _paths
from recipes._credentials import Finder, is_typed_run, names
from recipes._runtime.text import read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# A name, then a quoted value or the rest of the line. The value is in a lookahead, so the search
# goes on inside it. Otherwise JSON on one line, or a stray quote, would hide later settings.
_SETTING = (
    r"""(?<![\w.-])([\w.-]+)(?:["']?[ \t]*=|["']:|:(?=\s))[ \t]*"""
    r"""(?=("(?:\\.|[^"\\]){0,9999}"|'[^']{0,9999}'|[^\s{\[][^\r\n]{0,999}))"""
)
# Inside a value or a list: `?key=X`, `;Pwd=X`, `"--token", "X"`, `Bearer X`, and .netrc's password.
_INNER = r"""(?:[?&;"'( ]([\w-]+)=|(--[\w-]+|Bearer|Basic|password)["',\s]+)([^\s"'&;,]+)"""
_INNER_MARKS = ("?", "&", ";", '["', '"--', " --", "Bearer", "Basic", "password")
_SHORTEST = 4
_MAX_ORDINARY_BYTES = 100_000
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


class Secret:
    """A value, and the name of the variable, setting or file that holds it."""

    def __init__(self, name: str, value: str) -> None:
        self.name = name
        self.value = value

    @property
    def is_distinct(self) -> bool:
        """Whether the value is safe to mask anywhere. A short word or number occurs by chance."""
        is_ordinary = self.value.isalpha() or self.value.isdigit()
        return len(self.value) >= (12 if is_ordinary else 6)


def is_ordinary_file(path: str) -> bool:
    """Return True for a committed env file with no secret, such as one with a public address."""
    from recipes._runtime.git import known

    if not (_paths.is_environment(path) and os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    if os.path.getsize(path) > _MAX_ORDINARY_BYTES:
        return False
    content = read(path)
    # Text with a NUL is in another encoding, or encrypted, so nothing would be found in it.
    if "\0" in content or any(Finder({}).find(content)):
        return False
    return not any(in_text(content, os.path.basename(path))) and known.is_committed(path)


def in_text(text: str, file_name: str = "") -> Iterator[Secret]:
    """Yield the secrets in a file of settings.

    Pass `file_name` for a secret file, where a value needs no secret-looking name to count.
    """
    # This runs after every tool call, so an expression is compiled only where it can match.
    if not file_name and not names.may_be_in(text):
        return
    # Only here is any random value a secret. Files such as Terraform's state are full of ids.
    is_private = ".env" in file_name or file_name.startswith("secrets.")
    for name, written in re.findall(_SETTING, text):
        for value in _readings(written):
            yield from in_setting(name, value, is_private=is_private)
    has_inner = not file_name or any(mark in text for mark in _INNER_MARKS)
    for name, option, value in re.findall(_INNER, text) if has_inner else ():
        label = "Authorization" if option == "Basic" else option.lstrip("-")
        yield from in_setting(name or label, value)
    if file_name:
        yield from _in_key_file(text, file_name)


def _in_key_file(text: str, file_name: str) -> Iterator[Secret]:
    """Yield the secrets that have no name: a file's only value, or its lines of base64."""
    lines = text.strip().splitlines()
    for line in map(str.strip, lines):
        if any(mark in line.rstrip("=") for mark in "=:\"'# "):
            continue
        is_only_value = len(lines) == 1 and not line.endswith("=")
        if (is_only_value or looks_random(line)) and not is_harmless(line):
            yield Secret(file_name, line)


def in_setting(name: str, value: str, *, is_private: bool = False) -> Iterator[Secret]:
    """Yield the value if it is a secret, or the password in it if it is an address."""
    if len(value) < _SHORTEST:
        return
    if "://" in value:
        authority = value.partition("://")[2].partition("/")[0]
        login = authority.rpartition("@")[0]
        if not is_harmless(password := login.partition(":")[2]):
            yield Secret(f"{name}.password", password)
        elif "webhook" in name.lower() and looks_random(value.rpartition("/")[2]):
            yield Secret(name, value)
        elif ":" not in login and looks_random(login):
            yield Secret(f"{name}.login", login)
    elif names.is_secret(name) and not name.lower().endswith(("url", "uri")):
        # A key can also name a setting, as in GIT_CONFIG_KEY_0=core.pager.
        is_dotted_name = "key" in name.lower() and "." in value and value.replace(".", "").isalpha()
        if not is_dotted_name and not is_harmless(value):
            yield Secret(name, value)
    elif is_private or names.mentions_secret(name):
        is_open = names.is_public(name) or name.lower().endswith(("_id", "_arn"))
        if not is_open and looks_random(value) and not is_harmless(value):
            yield Secret(name, value)


def _readings(written: str) -> set[str]:
    """Return a value as the file has it, and as a program reads it."""
    if written[0] not in "\"'":
        return {written.partition(" #")[0].rstrip(", \t")}
    value = written[1:].removesuffix(written[0])
    return {value, value.replace('\\"', '"').replace("\\n", "\n").replace("\\\\", "\\")}


def is_harmless(value: str) -> bool:
    """Return True for a short value, a path, and a value that only stands in for a secret.

    People do put words such as "secret" into real passwords, so one such word is not enough.
    """
    if len(value) < _SHORTEST or (value.isdigit() and len(value) < 6):
        return True
    if value.startswith(("/", "~/", "./", "../")) and not looks_random(value):
        return True
    lowered = value.lower()
    is_in_brackets = value.startswith("<") and value.endswith(">")
    if is_in_brackets or any(mark in lowered for mark in _TO_FILL_IN):
        return True
    # The name of another variable.
    name = value.removeprefix("$")
    if name.isupper() and name.replace("_", "").isalpha() and not value.isalpha():
        return True
    words = lowered.rstrip("0123").replace("_", " ").replace("-", " ").split()
    return _DEFAULT_WORDS.issuperset(words) or is_typed_run(value[:120])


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
