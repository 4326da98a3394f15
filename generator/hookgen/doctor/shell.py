"""Splits a hook's shell line into simple commands, far enough to see which files it starts."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

Quoting = Literal["bare", "double", "literal"]
VARIABLE = re.compile(r"\$(?:(?P<plain>[A-Za-z_]\w*)|\{(?P<braced>[A-Za-z_]\w*)(?P<rest>[^{}]*)\})")
_SUBSTITUTION = r"\$\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)|`[^`]*+`"
_PIECE = re.compile(
    rf"""(?P<blank>[ \t]+|\\\n)
    |(?P<redirect>\d*(?:>>|>&|<&|>\||<<<|<<-?|[<>])|&>>?)
    |(?P<operator>&&|\|\||[;&|()\n])
    |'(?P<literal>[^']*+)'
    |\\(?P<escaped>.)
    |"(?P<double>(?:{_SUBSTITUTION}|[^"\\]|\\.)*+)"
    |(?P<bare>(?:{_SUBSTITUTION}|\$\{{[^{{}}]*+\}}|[^ \t\n;&|()<>'"\\])++)""",
    re.VERBOSE | re.DOTALL,
)
MAX_CHARACTERS = 20_000


@dataclass(frozen=True)
class Word:
    pieces: tuple[tuple[Quoting, str], ...]

    @property
    def text(self) -> str:
        """The word without its quotes, and with nothing expanded."""
        return "".join(text for _, text in self.pieces)

    def variables(self, *quotings: Quoting) -> Iterator[re.Match[str]]:
        for quoting, text in self.pieces:
            if quoting in quotings:
                yield from VARIABLE.finditer(text)

    def expanded(self, values: Mapping[str, str]) -> str | None:
        """The word as the shell would pass it, or None if that takes more than `values`."""
        result = ""
        for index, (quoting, text) in enumerate(self.pieces):
            if quoting == "literal":
                result += text
                continue
            if (index, quoting) == (0, "bare"):
                text = re.sub(r"^~(?=/|$)", "${HOME}", text)
            left = VARIABLE.sub(lambda use: "" if _is_known(use, values) else "$", text)
            if re.search(r"[$`*?\[{~]" if quoting == "bare" else r"[$`]", left):
                return None
            result += VARIABLE.sub(lambda use: values[name_of(use)], text)
        return result


@dataclass(frozen=True)
class Simple:
    words: tuple[Word, ...]
    # The operator after it, such as `||`.
    ending: str = ""


def name_of(use: re.Match[str]) -> str:
    return use["plain"] or use["braced"]


def _is_known(use: re.Match[str], values: Mapping[str, str]) -> bool:
    return name_of(use) in values and bool(re.match(r"$|:?[-=?]", use["rest"] or ""))


def split(line: str) -> list[Simple]:
    """The commands up to the first thing that this reader does not follow, without redirections."""
    commands: list[Simple] = []
    words: list[Word] = []
    redirected = False
    for token in _tokens(line if len(line) <= MAX_CHARACTERS else ""):
        if isinstance(token, Word):
            words += [] if redirected else [token]
            redirected = False
        elif token in ("<<", "<<-"):
            break
        elif "<" in token or ">" in token:
            redirected = True
        elif words:
            commands.append(Simple(tuple(words), token))
            words = []
    return commands + ([Simple(tuple(words))] if words else [])


def _tokens(line: str) -> Iterator[Word | str]:
    pieces: list[tuple[Quoting, str]] = []
    position = 0
    while match := _PIECE.match(line, position):
        position = match.end()
        kind = match.lastgroup or ""
        text = match[kind]
        if kind == "bare" and not pieces and text.startswith("#"):
            position = (line + "\n").index("\n", match.start())
        elif kind == "bare":
            if not pieces and text.isdigit() and line.startswith(("<", ">"), position):
                continue
            pieces.append(("bare", text))
        elif kind == "double":
            for index, part in enumerate(re.split(r'\\([$`"\\])', text)):
                pieces.append(("literal" if index % 2 else "double", part))
        elif kind in ("literal", "escaped"):
            pieces.append(("literal", text))
        else:
            yield from [Word(tuple(pieces))] if pieces else []
            yield from [text] if kind != "blank" else []
            pieces = []
    if pieces and position == len(line):
        yield Word(tuple(pieces))
