"""Reads the plain calls in a piece of Python, JavaScript, Ruby, Perl or PHP.

It knows strings, variables and the usual ways to build a path, and nothing else of each language.
"""

from __future__ import annotations

import re

from recipes._shell.arguments import UNKNOWN
from recipes.guard.commands import clients
from recipes.guard.commands.library import HERE, KINDS, Library, Value, as_text
from recipes.guard.effects.shell import Process

_QUOTED = r""""(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?"""
_TRIPLE_QUOTED = r"""\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)"""
_BACKTICKS = r"`(?:[^`\\]|\\.)*`?"
_LITERALS = {
    "python": rf"\#[^\n]*|[rbfRBF]?[rbfRBF]?(?:{_TRIPLE_QUOTED}|{_QUOTED})",
    "node": rf"//[^\n]*|/\*.*?(?:\*/|\Z)|{_BACKTICKS}|{_QUOTED}",
}
_OTHER_LITERALS = rf"\#[^\n]*|{_BACKTICKS}|{_QUOTED}"
_QUOTES = ("'", '"', "`")
_BEFORE_ITEM = ("do", "async", "function")
_MAX_NESTING = 40
_LONGEST_VALUE = 5000
_LONGEST_COMPREHENSION = 40


def follow(call: Process, code: str, language: str, *, has_models: bool = False) -> None:
    call.shell.spend(len(code))
    if language == "perl":
        code = re.sub(r"\bqq?\(([^()'\n]*)\)", r"'\1'", code)
    pattern = rf"(?s){_LITERALS.get(language, _OTHER_LITERALS)}|[\w$]+|[=!<>]=+|=>|[^ \t\r]"
    tokens = [text for text in re.findall(pattern, code) if not text.startswith(("#", "//", "/*"))]
    _Reader([*tokens, "", ""], Library(call, code, language)).statements()
    if clients.deletes(["", "", *tokens, "", ""], language, has_models=has_models):
        call.risk("database" if has_models else "service-delete")


class _Reader:
    def __init__(self, tokens: list[str], library: Library) -> None:
        self.tokens = tokens
        self.library = library
        self.dot_joins = library.language in ("perl", "php")
        self.is_scripting = library.language in ("perl", "ruby")
        self.at = 0
        self.depth = 0
        self.variables: dict[str, Value] = {}

    def statements(self) -> None:
        while self.tokens[self.at]:
            if self._take("for"):
                self._loop_header()
            elif self.tokens[self.at + 1] == "=":
                variable = self.tokens[self.at]
                self.at += 2
                self.variables[variable] = self._expression()
            else:
                self._expression()

    def _loop_header(self) -> None:
        """`name in items`, or JavaScript's `(const name of items`."""
        if self.tokens[self.at] == "(" and self.tokens[self.at + 1] in ("const", "let", "var"):
            self.at += 2
        variable = self.tokens[self.at]
        self._chain()
        has_items = self._take("in") or self._take("of")
        self.variables[variable] = self._expression() if has_items else [UNKNOWN]

    def _name_item(self, items: Value) -> None:
        """The first name after `.forEach` or `.each` stands for every item."""
        ahead = self.tokens[self.at : self.at + 5]
        names = (token for token in ahead if token.isidentifier() and token not in _BEFORE_ITEM)
        self.variables[next(names, "_")] = items

    def _look_ahead(self) -> None:
        """A comprehension uses its variable before it says what that goes through."""
        start, depth = self.at, 0
        ahead = self.tokens[start : start + _LONGEST_COMPREHENSION]
        for offset, token in enumerate(ahead if "for" in ahead else ()):
            depth += (token in ("(", "[")) - (token in (")", "]"))
            if depth < 0:
                return
            if token == "for" and not depth:
                self.library.call.shell.followed.spend(len(ahead))
                self.at += offset + 1
                variable = self.tokens[self.at]
                self._loop_header()
                if self._take("if"):
                    self.variables[variable] = [UNKNOWN]
                self.at = start
                return

    def _take(self, token: str) -> bool:
        found = self.tokens[self.at] == token
        self.at += found
        return found

    def _expression(self) -> Value:
        value = self._chain()
        while (joiner := self.tokens[self.at]) in ("+", "/") or (joiner == "." and self.dot_joins):
            self.at += 1
            text = as_text(value) + "/" * (joiner == "/") + as_text(self._chain())
            value = [text[:_LONGEST_VALUE]]
        return value

    def _chain(self) -> Value:
        """A primary with the attributes, calls and subscripts after it."""
        name = self.tokens[self.at]
        self.at += bool(name)
        value, owner, receiver = self._primary(name), "", [UNKNOWN]
        while name[-1:].isalnum() or name[-1:] in ("_", "[", "(", *_QUOTES):
            following = self.tokens[self.at]
            if name in ("forEach", "each") and owner:
                self._name_item(receiver)
            if self._take("("):
                start, values = self.at, self._list(")")
                flags = self.tokens[start : min(self.at, start + 99)]
                value = self.library.called(owner, name, receiver, values, flags)
                if name in ("require", "__import__") and values:
                    name = as_text(values[0]).removeprefix("node:").partition("/")[0]
            elif self._is_bare_call(owner, name, following):
                return self.library.called(owner, name, receiver, [self._expression()], [])
            elif following in ("[", "{") and name in ("environ", "env", "ENV", "$ENV"):
                value = self.library.named(self.tokens[self.at + 1].strip("'\""))
                self.at = min(self.at + 3, len(self.tokens) - 2)
            elif (
                following == "." and not self.dot_joins and self.tokens[self.at + 1].isidentifier()
            ):
                owner, name, receiver = name, self.tokens[self.at + 1], value
                self.at += 2
                value = [as_text(value) + "/.."] if name == "parent" else self.library.named(name)
            else:
                break
        return value

    def _is_bare_call(self, owner: str, name: str, following: str) -> bool:
        """Ruby and Perl need no brackets around arguments."""
        is_known = name in KINDS or f"{owner}.{name}" in KINDS
        return self.is_scripting and is_known and following[:1] not in ".;,)+/}\n"

    def _primary(self, token: str) -> Value:
        if token in ("[", "("):
            self._look_ahead()
            items = self._list("]" if token == "[" else ")")
            return [text for item in items for text in item][:_MAX_NESTING] or [UNKNOWN]
        if token[-1:] not in _QUOTES:
            return self.variables.get(token) or self.library.named(token if token in HERE else "")
        quote, prefix = token[-1], token[: len(token) - len(token.lstrip("rbfRBF"))]
        text = token[len(prefix) :].removeprefix(quote * 2).removesuffix(quote * 2)[1:-1]
        if "f" in prefix or quote == "`" or (quote == '"' and self.is_scripting):
            text = re.sub(r"(?:\$ENV|[$#])?\{([^{}]*)\}|(\$\w+)", self._interpolated, text)
        if quote == "`" and self.is_scripting:
            self.library.call.start(["sh", "-c", text])
        return [text]

    def _interpolated(self, match: re.Match[str]) -> str:
        name = match[1] or match[2] or ""
        known = self.variables.get(name) or self.library.named(
            "".join(re.findall(r"\w+", name)[-1:])
        )
        self.library.call.shell.spend(len(as_text(known)))
        return as_text(known)

    def _list(self, closer: str) -> list[Value]:
        """The items up to the closer. One that is more than a plain expression is unknown."""
        items: list[Value] = []
        if self.depth > _MAX_NESTING:
            return items
        self.depth += 1
        is_fresh = True
        while self.tokens[self.at] and not self._take(closer):
            if self._take(","):
                is_fresh = True
            elif is_fresh and self.tokens[self.at + 1] == "=":
                self.at += 2  # the name of a keyword argument
            elif not self._take("\n"):
                value = self._expression()
                if is_fresh:
                    items.append(value)
                else:
                    items[-1] = [UNKNOWN]
                is_fresh = False
        self.depth -= 1
        return items
