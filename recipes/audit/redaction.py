"""Takes credentials and file contents out of a payload, and bounds what is left."""

from __future__ import annotations

import re

from recipes import _credentials

MARK = "[redacted]"
MAX_CHARACTERS = 2000
MAX_VALUES = 60
# Far enough past the cut to recognise a credential that the cut runs through.
_LOOK_AHEAD = 2000
_CONTENTS = ("content", "contents", "old_string", "new_string", "new_source", "plan", "prompt")
_SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase)|[_-]pass\b|_pwd|secret|token|credentials?|api_?key|[_-]key|\bauth\b"
    r"|_auth|signature|\bsig\b|\bkey\b|\bpass\b)"
)
_VALUE = r"""((?:"(?:\\.|[^"\\])*"?|'[^']*'?|\\.|[^\s"'&;|\\])+)"""
# What gives a secret of no known format away: a word that must occur, and where the secret is.
_CLUES = (
    ("=", rf"(?i){_SECRET_NAME}[\w-]{{0,20}}[\"']? ?= ?{_VALUE}"),
    (":", rf"(?i){_SECRET_NAME}\\?[\"']? ?: *{_VALUE}"),
    ("--", rf"(?i)(?=--)[\w-]{{0,30}}{_SECRET_NAME} +(?!-){_VALUE}"),
    ("set ", rf"(?i)\bset +\S{{0,60}}{_SECRET_NAME} +{_VALUE}"),
    ("password ", r"""(?i)password +('[^']*'|"[^"]*")"""),
    ("authorization", r"(?i)authorization\\?[\"']? ?[:=] *[\"']?([^\"'\n]+)"),
    ("cookie", r"(?i)cookie\\?[\"']? ?: *[\"']?([^\"'\n]+)"),
    ("bearer ", r"(?i)\bbearer +([^\s\"']+)"),
    ("://", r"://[^\s/:@]*:([^\s/]+)@"),
    ("://", r"://([\w-]{20,})@"),
    ("curl", rf"\s(?:-[A-Za-z]{{0,5}}u *|--user[ =]){_VALUE}"),
    ("mysql", rf"\s-p{_VALUE}"),
    ("mariadb", rf"\s-p{_VALUE}"),
    ("sshpass", rf"sshpass +-p *{_VALUE}"),
    ("login", rf"\s-p *{_VALUE}"),
    ("mongo", rf"\s-p *{_VALUE}"),
    ("redis-cli", rf"\s-a +{_VALUE}"),
    ("--password-stdin", rf"\becho +(?:-n +)?{_VALUE}"),
)


class Redactor:
    """Redacts one record. `patterns` are the user's own formats."""

    def __init__(self, patterns: dict[str, str]) -> None:
        self._options = {"patterns": patterns}
        self._values_left = MAX_VALUES

    def value(self, name: str, value: object) -> object:
        """What a record keeps of a field of the payload, or of one inside it."""
        self._values_left -= 1
        if value is None or isinstance(value, bool):
            return value
        if _is_secret_field(name):
            return MARK
        if isinstance(value, str):
            return f"[{len(value)} characters]" if name in _CONTENTS else self.text(value)
        if isinstance(value, (dict, list)) and self._values_left <= len(value):
            return f"[{len(value)} items]"
        if isinstance(value, dict):
            return {self.text(key): self.value(key, inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [self.value(name, inner) for inner in value]
        return value

    def text(self, text: str) -> str:
        pieces, done = [], 0
        for start, end in sorted(self._secret_spans(text[: MAX_CHARACTERS + _LOOK_AHEAD])):
            if done <= start < MAX_CHARACTERS:
                pieces += [text[done:start], MARK]
            if start < MAX_CHARACTERS:
                done = max(done, end)
        pieces.append(text[done:MAX_CHARACTERS])
        if len(text) > MAX_CHARACTERS:
            pieces.append(f"[{len(text) - MAX_CHARACTERS} more characters]")
        return "".join(pieces)

    def _secret_spans(self, text: str) -> list[tuple[int, int]]:
        spans = [(found.start, found.end) for found in _credentials.find(text, self._options)]
        lowered = text.lower()
        for word, expression in _CLUES:
            if word in lowered:
                spans += [match.span(1) for match in re.finditer(expression, text)]
        return spans


def _is_secret_field(name: str) -> bool:
    plain = name.lower().replace("_", "").replace("-", "")
    endings = ("token", "apikey", "accesskey", "privatekey", "auth", "authorization", "cookie")
    words = ("password", "passwd", "passphrase", "secret", "credential")
    return plain.endswith(endings) or any(word in plain for word in words)
