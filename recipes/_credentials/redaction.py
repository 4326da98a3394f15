"""Takes what looks like a credential out of free text, before a log keeps it.

It hides more than `masker` does, because nobody needs to work with a log's values.
"""

from __future__ import annotations

import re

from recipes._credentials import Finder, names

MARK = "[redacted]"
MAX_CHARACTERS = 2000
# Far enough past the cut to recognise a credential that the cut runs through.
_LOOK_AHEAD = 2000
_VALUE = r"""((?:"(?:\\.|[^"\\])*"?|'[^']*'?|\\.|[^\s"'&;|\\])+)"""
# A name, then its value: `A=1`, `"a": 1`, `--a 1` and `set a 1`.
_NAMED = (
    r"""(?<![\w.-])(?:([\w.-]+)\\?["']? ?[=:] *|(--[\w-]+) +(?!-)|set +(\S{1,90}) +)"""
    rf"(?={_VALUE})"
)
# Other places of secrets: a word that the text must hold, and an expression with the secret in it.
_CLUES = (
    ("password ", r"""(?i)password +('[^']*'|"[^"]*")"""),
    ("authorization", r"(?i)authorization\\?[\"']? ?[:=] *[\"']?([^\"'\n]+)"),
    ("cookie", r"(?i)cookie\\?[\"']? ?: *[\"']?([^\"'\n]+)"),
    ("bearer ", r"(?i)\bbearer +([^\s\"']+)"),
    # Keep only the host of an address, since a webhook's path is its password.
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
    """Return the first `keep` characters, redacted. `patterns` are the user's further formats."""
    spans = _secret_spans(whole[: keep + _LOOK_AHEAD], patterns or {})
    kept = _marked(whole[:keep], [(start, end) for start, end in spans if start < keep])
    return f"{kept}[{len(whole) - keep} more characters]" if len(whole) > keep else kept


def known_formats(whole: str) -> str:
    """Redact only the credentials in a known format, so that source code stays readable."""
    return _marked(whole, [(found.start, found.end) for found in Finder({}).find(whole)])


def _marked(whole: str, spans: list[tuple[int, int]]) -> str:
    """Replace each span with a mark. Spans that overlap share one."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [whole[done:start], MARK]
        done = max(done, end)
    return "".join([*pieces, whole[done:]])


def _secret_spans(part: str, patterns: dict[str, str]) -> list[tuple[int, int]]:
    finder = Finder({"patterns": patterns})
    spans = [(found.start, found.end) for found in finder.find(part)]
    if finder.too_slow:
        return [(0, len(part))]
    # Each prompt and command passes here, so an expression is compiled only where it can match.
    has_names = any(mark in part for mark in ("=", ":", "--", "set "))
    for match in re.finditer(_NAMED, part) if has_names else ():
        if names.is_unsafe_to_log(match[1] or match[2] or match[3]):
            spans.append(match.span(4))
    lowered = part.lower()
    for word, expression in _CLUES:
        if word in lowered:
            spans += [match.span(1) for match in re.finditer(expression, part)]
    return spans
