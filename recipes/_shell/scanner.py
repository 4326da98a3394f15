"""Reads words: quotes, escapes, variables and substitutions."""

from __future__ import annotations

import re
from collections.abc import Callable

from recipes._shell import BadSyntax, Budget, LimitError, check_depth
from recipes._shell.nodes import (
    Node,
    Parameter,
    Redirect,
    Script,
    Substitution,
    Text,
    Word,
    WordGroup,
)

WORD_ENDS = " \t\n;&|<>()"
_NAME = r"(?a)[@*#?$!0-9-]|\w*"
# In braces, a name may have a `#` or `!` before it and a subscript after it.
_BRACED_NAME = r"(?a)(?:[@*?$-]|[#!]?\w*)(?:\[[@*0]\])?"
_OPERATOR = r":[-=?+]|##|%%|//|\^\^|,,|[-=?+#%/^,:@[]?"
_LETTERS = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"))
_ESCAPE = r"(?s)\\([0-7]{1,3}|x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}|c.|.)"


# Reads the commands from a scanner's position up to a closing mark, and moves past that mark.
ScriptReader = Callable[["Scanner", str], Script]


class Scanner:
    """A position, `at`, in a text.

    read_script: the grammar. A word can hold a whole script, as in `$(...)`.
    base: where the text starts in the whole line. depth: how deeply the position is nested.
    documents: the here-documents whose text starts after the next line break.
    """

    def __init__(
        self, text: str, budget: Budget, read_script: ScriptReader, base: int = 0, depth: int = 0
    ) -> None:
        self.text = text
        self.budget = budget
        self.read_script = read_script
        self.base = base
        self.depth = depth
        self.at = 0
        self.documents: list[Redirect] = []
        self._masks: dict[str, bytes] = {}
        self._may_reread = len(text) + 10_000

    def nested(self, text: str, base: int) -> Scanner:
        """Return a scanner for text that bash reads separately: backticks or a here-document."""
        return Scanner(text, self.budget, self.read_script, base, self.depth + 1)

    def next_of(self, characters: str) -> int:
        """Return the position of the next of `characters`, or the end of the text."""
        # Compiling a regular expression is too slow for every hook. The mask is a copy of the
        # text with a zero byte for each of `characters`, which `find` searches just as quickly.
        mask = self._masks.get(characters)
        if mask is None:
            table = bytes.maketrans(b"\0" + characters.encode(), b"?" + bytes(len(characters)))
            mask = self.text.encode("ascii", "replace").translate(table) + b"\0"
            self._masks[characters] = mask
        return mask.find(0, self.at)

    def read(self, pattern: str) -> str:
        """Return the text that a regular expression matches here, if any, and move past it."""
        found = re.compile(pattern).match(self.text, self.at)
        if found:
            self.at = found.end()
        return found[0] if found else ""

    def offset(self) -> int:
        """Return the position in the whole line, which differs from `at` in a nested scanner."""
        return self.base + self.at

    def peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def take(self, token: str) -> bool:
        found = self.text.startswith(token, self.at)
        if found:
            self.at += len(token)
        return found

    def error(self, problem: str) -> BadSyntax:
        # No line number: counting lines for each broken backtick would take quadratic time.
        return BadSyntax(f"{problem} at character {self.offset() + 1}")

    def descend(self) -> None:
        self.depth += 1
        check_depth(self.depth)

    def word(self) -> Word:
        """Read the word that starts here. It has no parts if none does."""
        start = self.at
        parts = self._parts(WORD_ENDS)
        while True:
            if self.text.startswith(("<(", ">("), self.at):
                opener = self.read("[<>][(]")
                parts.append(Substitution(opener, self.read_script(self, ")"), False))
            elif self.peek() == "(" and _opens_pattern(parts):
                self.at += 1
                parts += [Text("(", False), *self._balanced("(", ")"), Text(")", False)]
            elif self.peek() == "(" and (group := self._zsh_group(start)):
                parts.append(group)
            else:
                return Word(parts, self.base + start, self.offset())
            parts += self._parts(WORD_ENDS)

    def _zsh_group(self, start: int) -> Node | None:
        """Read the choices in `src/(a|b).py`, or the qualifier in `*.py(N)`. Bash has neither."""
        typed = self.text[max(start, self.at - 200) : self.at]
        brackets = re.match(r"""\(([^ \n'"$`;&()\\]+)\)""", self.text[self.at : self.at + 200])
        is_choice = brackets and "|" in brackets[1] and typed.endswith(("/", "."))
        is_path = any(mark in typed for mark in "*?/") or typed.startswith(".")
        if not (brackets and (is_choice or is_path)) or typed.endswith("="):
            return None
        self.at += brackets.end()
        return Text("@" + brackets[0], False) if is_choice else WordGroup("qualifier", [])

    def arithmetic(self) -> Word | None:
        """Read any `((...))` that starts here. Returns None if it proves to be two subshells."""
        start, depth = self.at, self.depth
        if not self.take("(("):
            return None
        try:
            parts = self._balanced("(", ")")
            if self.take(")"):
                return Word(parts, self.base + start, self.offset())
        except BadSyntax:
            pass
        self._may_reread -= self.at - start
        if self._may_reread < 0:
            raise LimitError("its brackets are too tangled")
        self.at, self.depth = start, depth
        return None

    def document(self) -> list[Node]:
        """Read the whole text as the inside of a here-document whose delimiter has no quotes."""
        parts: list[Node] = []
        try:
            self._quoted_parts("", parts)
        except BadSyntax:
            parts.append(Substitution("$(", Script([]), True))
        return parts

    def _text_until(self, stops: str, quoted: bool, parts: list[Node]) -> str:
        """Add the text before the next of `stops` to `parts`, and return that character."""
        self.budget.spend()
        start, self.at = self.at, self.next_of(stops)
        if self.at > start:
            parts.append(Text(self.text[start : self.at], quoted))
        return self.peek()

    def _parts(self, ends: str, quoted: bool = False) -> list[Node]:
        parts: list[Node] = []
        stops = ends + "\\'\"$`"
        while True:
            char = self._text_until(stops, quoted, parts)
            if char in ends:
                return parts
            self.at += 1
            if char == "\\":
                if not self.take("\n"):
                    parts.append(Text(self.read(".") or char, True))
            elif char == "'":
                text = self._inside("[^']*", "'")
                parts.append(Text(f"'{text}'" if quoted else text, True))
            elif char == '"':
                self._quoted_parts('"', parts)
            elif char == "`":
                parts.append(self._backticks(quoted))
            elif self.take("'"):
                text = self._inside(r"(?s)(?:[^'\\]+|\\.)*", "'")
                parts.append(Text(unescaped(text).partition("\0")[0], True))
            elif self.peek() != '"':
                parts.append(self._dollar(quoted))

    def _inside(self, pattern: str, closer: str) -> str:
        """Read the text between two quotes, and move past the second."""
        text = self.read(pattern)
        if not self.take(closer):
            raise self.error(f"a {closer} is not closed")
        return text

    def _quoted_parts(self, closer: str, parts: list[Node]) -> None:
        stops, count = closer + "\\$`", len(parts)
        while True:
            char = self._text_until(stops, True, parts)
            self.at += len(char)
            if char == closer:
                if len(parts) == count:
                    parts.append(Text("", True))
                return
            if not char:
                raise self.error('a " is not closed')
            if char == "$":
                parts.append(self._dollar(True))
            elif char == "`":
                parts.append(self._backticks(True))
            elif not self.take("\n"):
                parts.append(Text(self.read(f"[{re.escape(stops)}]") or char, True))

    def _backticks(self, quoted: bool) -> Substitution:
        start, inside = self.offset(), self._inside(r"(?s)(?:[^`\\]+|\\.)*", "`")
        inside = re.sub(r'\\([\\$`"])' if quoted else r"\\([\\$`])", r"\1", inside)
        try:
            script = self.read_script(self.nested(inside, start), "")
        except BadSyntax:
            script = Script([])
        return Substitution("`", script, quoted)

    def _dollar(self, quoted: bool) -> Node:
        if inside := self.arithmetic():
            return WordGroup("arithmetic", [inside])
        if self.take("("):
            return Substitution("$(", self.read_script(self, ")"), quoted)
        start = self.offset()
        if self.take("["):
            return WordGroup("arithmetic", [Word(self._balanced("[", "]"), start, self.offset())])
        if self.take("{"):
            return self._braced(quoted)
        name = self.read(_NAME)
        return Parameter(name, quoted) if name else Text("$", quoted)

    def _braced(self, quoted: bool) -> Parameter:
        self.descend()
        name, operator, start = self.read(_BRACED_NAME), self.read(_OPERATOR), self.offset()
        argument = Word(self._parts("}", quoted), start, self.offset())
        if not self.take("}"):
            raise self.error("a ${ is not closed")
        self.depth -= 1
        return Parameter(name, quoted, operator, argument if operator or argument.parts else None)

    def _balanced(self, opener: str, closer: str) -> list[Node]:
        self.descend()
        parts: list[Node] = []
        outside = self.depth - 1
        while True:
            parts += self._parts(opener + closer)
            char = self.peek()
            if not char:
                raise self.error(f"a {opener} is not closed")
            self.at += 1
            if char == opener:
                self.descend()
            else:
                self.depth -= 1
            if self.depth == outside:
                return parts
            parts.append(Text(char, False))


def _opens_pattern(parts: list[Node]) -> bool:
    """Whether a bracket after these parts starts an extended pattern, such as `!(a|b)`."""
    last = parts[-1] if parts else None
    return isinstance(last, Text) and not last.quoted and last.value[-1] in "?*+@!"


def unescaped(text: str) -> str:
    """Replace each C-style escape by its character, as `$'...'` and `printf` do."""
    return re.sub(_ESCAPE, _character, text)


def _character(match: re.Match[str]) -> str:
    kind, rest = match[1][0], match[1][1:]
    if kind in "01234567":
        return chr(int(match[1], 8) % 256)
    if not rest:
        return _LETTERS.get(kind, match[0])
    if kind == "c":
        return chr(ord(rest) % 32)
    return chr(min(int(rest, 16), 0x10FFFF))
