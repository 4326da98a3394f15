"""Reads words: quotes, escapes, variables and substitutions."""

from __future__ import annotations

from recipes._shell.limits import MAX_DEPTH, BadSyntax, Budget, LimitError
from recipes._shell.nodes import Node, Parameter, Script, Substitution, Text, Word, WordGroup

WORD_ENDS = " \t\n;&|<>()"
_NAME = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_OPERATORS = (":-", ":=", ":?", ":+", "##", "%%", "//", "^^", ",,")


class Scanner:
    """A position in a text. The grammar extends it, and supplies the scripts inside words."""

    def __init__(self, text: str, budget: Budget, base: int = 0, depth: int = 0) -> None:
        self.text = text
        self.budget = budget
        self.base = base
        self.depth = depth
        self.at = 0
        self._masks: dict[str, bytes] = {}
        self._may_reread = len(text) + 10_000

    def enclosed(self, closer: str) -> Script:
        """The script from here to the closer, which is skipped."""
        raise NotImplementedError

    def next_of(self, characters: str) -> int:
        """Where the next of those characters is, or the end of the text."""
        # As quick as a regular expression, without the time that compiling one takes.
        mask = self._masks.get(characters)
        if mask is None:
            table = bytes.maketrans(b"\0" + characters.encode(), b"?" + bytes(len(characters)))
            mask = self.text.encode("ascii", "replace").translate(table) + b"\0"
            self._masks[characters] = mask
        return mask.find(0, self.at)

    def peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def take(self, token: str) -> bool:
        found = self.text.startswith(token, self.at)
        if found:
            self.at += len(token)
        return found

    def error(self, problem: str) -> BadSyntax:
        # No line number: counting lines for each broken backtick would take quadratic time.
        return BadSyntax(f"{problem} at character {self.base + self.at + 1}")

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise LimitError(f"it is nested more than {MAX_DEPTH} deep")

    def word(self) -> Word:
        """The word that starts here. It has no parts if none does."""
        start = self.at
        parts = self._parts(WORD_ENDS)
        while True:
            last = parts[-1] if parts else None
            if self.text.startswith(("<(", ">("), self.at):
                kind = self.peek() + "("
                self.at += 2
                parts.append(Substitution(kind, self.enclosed(")"), False))
            elif self.peek() == "(" and _ends_bare(last, "?*+@!"):
                self.at += 1
                parts += [Text("(", False), *self._balanced("(", ")"), Text(")", False)]
            elif self.peek() == "(" and (group := self._zsh_group(start)):
                parts.append(group)
            else:
                return Word(parts, self.base + start, self.base + self.at)
            parts += self._parts(WORD_ENDS)

    def _zsh_group(self, start: int) -> Node | None:
        """The choices in `src/(a|b).py`, or the qualifier in `*.py(N)`. Bash has neither."""
        typed = self.text[max(start, self.at - 200) : self.at]
        inside, closed, _ = self.text[self.at + 1 : self.at + 200].partition(")")
        is_choice = "|" in inside and typed.endswith(("/", "."))
        is_simple = closed and inside and not any(mark in inside for mark in " \n'\"$`;&(\\")
        is_path = any(mark in typed for mark in "*?/") or typed.startswith(".")
        if not (is_simple and (is_choice or is_path)) or typed.endswith("="):
            return None
        self.at += len(inside) + 2
        return Text(f"@({inside})", False) if is_choice else WordGroup("qualifier", [])

    def arithmetic(self) -> Word | None:
        """The inside of the `((...))` that starts here. None if it proves to be two subshells."""
        start, depth = self.at, self.depth
        self.at += 2
        try:
            parts = self._balanced("(", ")")
            if self.take(")"):
                return Word(parts, self.base + start, self.base + self.at)
        except BadSyntax:
            pass
        self._may_reread -= self.at - start
        if self._may_reread < 0:
            raise LimitError("its brackets are too tangled")
        self.at, self.depth = start, depth
        return None

    def document(self) -> list[Node]:
        """The whole text, as the inside of a here-document whose delimiter has no quotes."""
        parts: list[Node] = []
        try:
            self._quoted_parts("", parts)
        except BadSyntax:
            parts.append(Substitution("$(", Script([]), True))
        return parts

    def _parts(self, ends: str, quoted: bool = False) -> list[Node]:
        parts: list[Node] = []
        stops = ends + "\\'\"$`"
        while True:
            self.budget.spend()
            stop = self.next_of(stops)
            if stop > self.at:
                parts.append(Text(self.text[self.at : stop], quoted))
            self.at = stop
            char = self.text[stop : stop + 1]
            if char in ends:
                return parts
            self.at += 1
            if char == "\\":
                if not self.take("\n"):
                    parts.append(Text(self.peek() or char, True))
                    self.at += len(self.peek())
            elif char == "'":
                parts.append(self._single_quoted(quoted))
            elif char == '"':
                self._quoted_parts('"', parts)
            elif char == "`":
                parts.append(self._backticks(quoted))
            elif self.take("'"):
                parts.append(self._c_string())
            elif self.peek() != '"':
                parts.append(self._dollar(quoted))

    def _single_quoted(self, keep_quotes: bool) -> Text:
        end = self.text.find("'", self.at)
        if end < 0:
            raise self.error("a ' is not closed")
        value, self.at = self.text[self.at : end], end + 1
        return Text(f"'{value}'" if keep_quotes else value, True)

    def _quoted_parts(self, closer: str, parts: list[Node]) -> None:
        stops, count = closer + "\\$`", len(parts)
        while True:
            self.budget.spend()
            stop = self.next_of(stops)
            if stop > self.at:
                parts.append(Text(self.text[self.at : stop], True))
            char = self.text[stop : stop + 1]
            self.at = stop + len(char)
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
            elif self.peek() and self.peek() in stops:
                parts.append(Text(self.peek(), True))
                self.at += 1
            elif not self.take("\n"):
                parts.append(Text(char, True))

    def _raw_until(self, closer: str) -> str:
        start = self.at
        while True:
            self.at = self.next_of(closer + "\\")
            if self.take(closer):
                return self.text[start : self.at - 1]
            if self.at + 2 > len(self.text):
                raise self.error(f"a {closer} is not closed")
            self.at += 2

    def _c_string(self) -> Text:
        from recipes._shell import escapes

        return Text(escapes.decode(self._raw_until("'")).partition("\0")[0], True)

    def _backticks(self, quoted: bool) -> Substitution:
        start = self.at
        inside = self._raw_until("`")
        if "\\" in inside:
            from recipes._shell import escapes

            inside = escapes.strip(inside, '\\$`"' if quoted else "\\$`")
        try:
            script = type(self)(inside, self.budget, self.base + start, self.depth + 1).enclosed("")
        except BadSyntax:
            script = Script([])
        return Substitution("`", script, quoted)

    def _dollar(self, quoted: bool) -> Node:
        if self.text.startswith("((", self.at) and (inside := self.arithmetic()):
            return WordGroup("arithmetic", [inside])
        if self.take("("):
            return Substitution("$(", self.enclosed(")"), quoted)
        start = self.base + self.at
        if self.take("["):
            return WordGroup(
                "arithmetic", [Word(self._balanced("[", "]"), start, self.base + self.at)]
            )
        if self.take("{"):
            return self._braced(quoted)
        name = self._name(braced=False)
        return Parameter(name, quoted) if name else Text("$", quoted)

    def _name(self, braced: bool) -> str:
        start, first = self.at, self.peek()
        if first and first in ("@*#?-$!" if braced else "@*#?-$!0123456789"):
            self.at += 1
            if not (braced and first in "#!"):
                return first
        while self.at < len(self.text) and self.text[self.at] in _NAME:
            self.at += 1
        return self.text[start : self.at]

    def _braced(self, quoted: bool) -> Parameter:
        self.descend()
        name = self._name(braced=True)
        for subscript in ("[@]", "[*]", "[0]"):
            if self.take(subscript):
                name += subscript
        operator = self.text[self.at : self.at + 2]
        if operator not in _OPERATORS:
            operator = self.peek() if self.peek() in "-=?+#%/^,:@[" else ""
        self.at += len(operator)
        start = self.base + self.at
        argument = Word(self._parts("}", quoted), start, self.base + self.at)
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


def _ends_bare(part: Node | None, characters: str) -> bool:
    return isinstance(part, Text) and not part.quoted and part.value[-1] in characters
