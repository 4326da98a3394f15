"""Takes what looks like a credential out of free text, before a log keeps it."""

from __future__ import annotations

import re

from recipes._credentials import Finder

MARK = "[redacted]"
MAX_CHARACTERS = 2000
# Far enough past the cut to recognise a credential that the cut runs through.
_LOOK_AHEAD = 2000
_SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase)|[_-]pass\b|pwd|_pat\b|secret|token|credentials?|api_?key|[_-]key|\bauth\b"
    r"|_auth|signature|\bsig\b|\bkey\b|\bpass\b)"
)
# Every such name holds one of these. Looking for them first saves compiling an expression.
_NAME_PARTS = ("pass", "pwd", "_pat", "secret", "token", "credential", "key", "auth", "sig")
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
    # Of an address only the host stays: a webhook's path is its password.
    ("://", r"://([^\s\"']+)@"),
    ("://", r"://[^\s\"'/?#]*[/?#]([^\s\"']+)"),
    ("://", r"://((?=[a-zA-Z-]*\d)[\w-]{14,})\."),
    ("hook", r"(?i)(?:\bhooks?\.[\w.-]+\.\w+|\.\w+(?:/\w+)?/webhook\w*)/([^\s\"']+)"),
    ("url: /", r"url: /(\S+)"),
    ("curl", rf"\s(?:-[A-Za-z]{{0,5}}u *|--user[ =]){_VALUE}"),
    ("mysql", rf"\s-p{_VALUE}"),
    ("mariadb", rf"\s-p{_VALUE}"),
    ("sshpass", rf"sshpass +-p *{_VALUE}"),
    ("login", rf"\s-p *{_VALUE}"),
    ("mongo", rf"\s-p *{_VALUE}"),
    ("redis-cli", rf"\s-a +{_VALUE}"),
    ("--password-stdin", rf"\becho +(?:-n +)?{_VALUE}"),
)


def text(whole: str, patterns: dict[str, str] | None = None, keep: int = MAX_CHARACTERS) -> str:
    """The first `keep` characters, redacted. `patterns` are the user's further formats."""
    pieces, done = [], 0
    for start, end in sorted(_secret_spans(whole[: keep + _LOOK_AHEAD], patterns or {})):
        if done <= start < keep:
            pieces += [whole[done:start], MARK]
        if start < keep:
            done = max(done, end)
    pieces.append(whole[done:keep])
    if len(whole) > keep:
        pieces.append(f"[{len(whole) - keep} more characters]")
    return "".join(pieces)


def _secret_spans(part: str, patterns: dict[str, str]) -> list[tuple[int, int]]:
    finder = Finder({"patterns": patterns})
    spans = [(found.start, found.end) for found in finder.find(part)]
    if finder.too_slow:
        return [(0, len(part))]
    lowered = part.lower()
    has_name = any(word in lowered for word in _NAME_PARTS)
    for word, expression in _CLUES:
        if word in lowered and (has_name or _SECRET_NAME not in expression):
            spans += [match.span(1) for match in re.finditer(expression, part)]
    return spans
