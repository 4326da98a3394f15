"""Reads commands: lists, pipelines, redirections, here-documents and compound commands."""

from __future__ import annotations

from recipes._shell import PIECES_IN_BLOCK, PIECES_IN_COMMAND, nodes
from recipes._shell.nodes import Command, Compound, Pipeline, Redirect, Script, Text, Word
from recipes._shell.scanner import WORD_ENDS, Scanner

_OPENERS = {"(", "{", "[[", "if", "while", "until", "for", "select", "case", "function"}
_CLOSERS = {"", ")", ";;", "}", "then", "elif", "else", "fi", "do", "done", "esac"}
# The keywords that can end the commands after each keyword.
_ENDED_BY = {
    "(": [")"],
    "{": ["}"],
    "if": ["then"],
    "then": ["elif", "else", "fi"],
    "elif": ["then"],
    "else": ["fi"],
    "while": ["do"],
    "until": ["do"],
    "do": ["done"],
}
# Longer than any keyword.
_TOKEN_LENGTH = 12
_NOT_PLAIN = WORD_ENDS + "\\'\"$`=["
_AFTER_PLAIN = " \t\n;|&)"
_REDIRECTS = ("<<<", "<<-", "&>>", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "<", ">")
_ASSIGNED = r"(?a)[A-Za-z_]\w*(?:\[(?:[^]\n`$]|\$(?!\()){0,200}\])?\+?="


def read_script(scanner: Scanner, closer: str) -> Script:
    """Read the commands up to `closer`, which is `)` in a substitution and otherwise empty."""
    # A here-document that was opened outside a substitution starts after it.
    outside, scanner.documents = scanner.documents, []
    script, _ = _Parser(scanner, closer).body([closer])
    scanner.documents = outside + scanner.documents
    return script


class _Parser:
    def __init__(self, scanner: Scanner, closer: str) -> None:
        self.input = scanner
        self._in_substitution = closer == ")"

    def body(self, closers: list[str]) -> tuple[Script, str]:
        """Return the commands up to one of the closers, and which it was."""
        self.input.descend()
        self.input.budget.spend(PIECES_IN_BLOCK)
        pipelines: list[Pipeline] = []
        self._skip_lines()
        while (token := self._token()) not in _CLOSERS:
            pipelines.append(self._pipeline(token))
            pipelines[-1].separator = self._separator()
            self._skip_lines()
        if pipelines and pipelines[-1].separator in ("&&", "||"):
            raise self.input.error("a command is missing")
        if token not in closers:
            problem = f"{token} is out of place" if token else f"{closers[-1]} is missing"
            raise self.input.error(problem)
        self.input.at += len(token)
        self.input.depth -= 1
        return Script(pipelines), token

    def _token(self) -> str:
        """Return the start of the next word, or the next operator, without moving past it."""
        text, start, end = self.input.text, self.input.at, self.input.next_of(WORD_ENDS)
        if end > start:
            # A backslash at its end joins two lines, and is no part of a keyword.
            return text[start : min(end, start + _TOKEN_LENGTH)].removesuffix("\\") or "\\"
        return ";;" if text.startswith((";;", ";&"), start) else self.input.peek()

    def _keyword(self, name: str) -> bool:
        self._skip_blanks()
        return self._token() == name and self.input.take(name)

    def _expect(self, name: str) -> str:
        if not self._keyword(name):
            raise self.input.error(f"{name} is missing")
        return name

    def _skip_blanks(self) -> None:
        while True:
            char = self.input.peek()
            if char == " " or char == "\t":
                self.input.at += 1
            elif char == "#":
                self.input.at = self.input.next_of("\n")
            elif char != "\\" or not self.input.take("\\\n"):
                return

    def _skip_lines(self) -> None:
        self._skip_blanks()
        while self.input.take("\n"):
            for redirect in self.input.documents:
                self._read_document(redirect)
            self.input.documents = []
            self._skip_blanks()

    def _needed_word(self) -> Word:
        self._skip_blanks()
        word = self.input.word()
        if not word.parts:
            raise self.input.error("a word is missing")
        return word

    def _separator(self) -> str:
        ahead = self.input.text[self.input.at : self.input.at + 2]
        if ahead[:1] in ("\n", ";") and ahead not in (";;", ";&"):
            self.input.take(";")
            return ";"
        if self.input.take("&&") or self.input.take("||"):
            return ahead
        if self._token() in _CLOSERS:
            return ""
        if not self.input.take("&"):
            raise self.input.error("a ; is missing")
        # zsh also has `&!` and `&|`, and allows `&;`.
        self.input.read("[!|]")
        self._keyword(";")
        return "&"

    def _pipeline(self, token: str) -> Pipeline:
        prefixes = []
        while token in ("!", "time", "coproc"):
            self.input.budget.spend()
            prefixes.append(self._expect(token))
            self._skip_prefix_operand(token)
            token = self._token()
        if prefixes and token in ("", "\n", ";"):
            return Pipeline([], prefixes)
        commands = [self._command(token)]
        while not self.input.text.startswith("||", self.input.at) and self.input.take("|"):
            self.input.take("&")
            self._skip_lines()
            commands.append(self._command(self._token()))
        return Pipeline(commands, prefixes)

    def _skip_prefix_operand(self, prefix: str) -> None:
        """Skip the option in `time -p`, and the name in `coproc name { ... }`."""
        self._skip_blanks()
        if prefix == "time":
            self._keyword("-p")
        elif prefix == "coproc" and self._token() not in _OPENERS:
            start, self.input.at = self.input.at, self.input.next_of(WORD_ENDS)
            self._skip_blanks()
            if self._token() not in _OPENERS:
                self.input.at = start
        self._skip_blanks()

    def _command(self, token: str) -> Command | Compound:
        self.input.budget.spend(PIECES_IN_COMMAND)
        node = self._compound(token) if token in _OPENERS else self._simple()
        if isinstance(node, Compound):
            node.end = self.input.offset()
            self._skip_blanks()
            while redirect := self._redirect():
                node.redirects.append(redirect)
                node.end = self.input.offset()
                self._skip_blanks()
        return node

    def _compound(self, keyword: str) -> Compound:
        node = Compound(keyword, self.input.offset())
        if inside := self.input.arithmetic():
            node.kind, node.words = "((", [inside]
            return node
        self.input.at += len(keyword)
        if keyword in ("for", "select"):
            self._loop_header(node)
            keyword = "{" if self._keyword("{") else self._expect("do")
        elif keyword == "case":
            self._case(node)
        elif keyword == "[[":
            self._test(node)
        elif keyword == "function":
            self._function(node, self._needed_word())
        while keyword in _ENDED_BY:
            body, keyword = self.body(_ENDED_BY[keyword])
            node.bodies.append(body)
        return node

    def _loop_header(self, node: Compound) -> None:
        self._skip_blanks()
        if inside := self.input.arithmetic():
            node.words.append(inside)
        else:
            node.name = self._needed_word().literal or ""
            self._skip_lines()
        has_items = self._keyword("in")
        while not self._keyword(";") and has_items and self.input.peek() != "\n":
            node.words.append(self._needed_word())
        self._skip_lines()

    def _case(self, node: Compound) -> None:
        node.words.append(self._needed_word())
        self._skip_lines()
        closer = self._expect("in")
        while closer != "esac":
            self._skip_lines()
            if self._keyword("esac"):
                return
            self.input.take("(")
            node.words.append(self._needed_word())
            while self._keyword("|"):
                node.words.append(self._needed_word())
            self._expect(")")
            body, closer = self.body([";;", "esac"])
            node.bodies.append(body)
            if closer == ";;":
                self.input.take("&")

    def _test(self, node: Compound) -> None:
        while not self._keyword("]]"):
            if not self.input.peek():
                raise self.input.error("]] is missing")
            if (word := self.input.word()).parts:
                node.words.append(word)
            else:
                # In a regular expression, a # after a bracket or a bar starts no comment.
                self.input.read(r"(?s)[(|]#|.")

    def _function(self, node: Compound, name: Word) -> Compound:
        """Read what follows a function's name: any `()`, and its body."""
        node.name, start = name.literal or "", self.input.at
        if not (self._keyword("(") and self._keyword(")")):
            if node.start == name.start:
                raise self.input.error("( is out of place")
            self.input.at = start
        self._skip_lines()
        self.input.descend()
        node.bodies.append(Script([Pipeline([self._command(self._token())], [])]))
        self.input.depth -= 1
        return node

    def _simple(self) -> Command | Compound:
        node = Command(self.input.offset())
        while (char := self.input.peek()) not in "\n;|)":
            start, end = self.input.offset(), self.input.next_of(_NOT_PLAIN)
            if end > self.input.at and self.input.text[end : end + 1] in _AFTER_PLAIN:
                # Most words are only letters, and need none of the checks below.
                self.input.budget.spend()
                text, self.input.at = self.input.text[self.input.at : end], end
                node.words.append(Word([Text(text, False)], start, self.input.offset()))
            elif char == "(":
                if not node.words or len(node.children()) > 1:
                    raise self.input.error("( is out of place")
                return self._function(Compound("function", node.start), node.words[0])
            elif char in "<>&{0123456789" and (redirect := self._redirect()):
                node.redirects.append(redirect)
            elif char == "&":
                break
            elif not node.words and (typed := self.input.read(_ASSIGNED)):
                name, value = typed.rstrip("+="), self._word_or_array()
                node.assignments.append(nodes.Assignment(name, value, typed.endswith("+=")))
            elif (word := self._word_or_array()).parts:
                node.words.append(word)
            node.end = self.input.offset()
            self._skip_blanks()
        if node.end == node.start:
            raise self.input.error("a command is missing")
        return node

    def _word_or_array(self) -> Word:
        word = self.input.word()
        if self.input.text.startswith("=(", self.input.at - 1):
            self.input.at += 1
            items = []
            self._skip_lines()
            while not self.input.take(")"):
                items.append(self._needed_word())
                self._skip_lines()
            word.parts.append(nodes.WordGroup("array", items))
            word.end = self.input.offset()
        return word

    def _redirect(self) -> Redirect | None:
        end = self.input.next_of(WORD_ENDS)
        descriptor = self.input.text[self.input.at : end]
        has_braces = descriptor.startswith("{") and descriptor.endswith("}")
        is_named = has_braces and descriptor[1:-1].isidentifier()
        ahead = self.input.text[end : end + 3]
        operator = next(filter(ahead.startswith, _REDIRECTS), "")
        if not operator or ahead.startswith(("<(", ">(")):
            return None
        if descriptor and (operator[0] == "&" or not (descriptor.isdigit() or is_named)):
            return None
        self.input.at = end + len(operator)
        redirect = Redirect(descriptor, operator, self._needed_word())
        if operator in ("<<", "<<-"):
            self.input.documents.append(redirect)
        return redirect

    def _read_document(self, redirect: Redirect) -> None:
        """Replace the redirection's target, which is the delimiter, by the document's text."""
        source, base, start = self.input.text, self.input.base, self.input.at
        word = redirect.target
        typed = source[word.start - base : word.end - base]
        bare = typed.replace("'", "").replace('"', "").replace("\\", "")
        tabs = "\t" if redirect.operator == "<<-" else ""
        end = self._skip_document(bare if word.literal is None else word.literal, tabs)
        text = "\n".join(line.lstrip(tabs) for line in source[start:end].split("\n"))
        parts: list[nodes.Node] = [Text(text, True)]
        if bare == typed:
            parts = self.input.nested(text, base + start).document()
        redirect.target = Word(parts, base + start, base + end)

    def _skip_document(self, delimiter: str, tabs: str) -> int:
        """Move past the delimiter's line, and return where that began."""
        while self.input.peek():
            start, end = self.input.at, self.input.next_of("\n")
            line = self.input.text[start:end].lstrip(tabs)
            if self._in_substitution and line.startswith(delimiter + ")"):
                self.input.at = end - len(line) + len(delimiter)
                return start
            self.input.at = min(end + 1, len(self.input.text))
            if line == delimiter:
                return start
        return self.input.at
