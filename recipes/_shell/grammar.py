"""Reads commands: lists, pipelines, redirections, here-documents and compound commands."""

from __future__ import annotations

from recipes._shell import PIECES_IN_BLOCK, PIECES_IN_COMMAND, Budget, nodes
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
_NOT_PLAIN = WORD_ENDS + "\\'\"$`=["
_AFTER_PLAIN = " \t\n;|&)"
_REDIRECTS = ("<<<", "<<-", "&>>", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "<", ">")
_ASSIGNED = r"(?a)[A-Za-z_]\w*(?:\[(?:[^]\n`$]|\$(?!\()){0,200}\])?\+?="


class Parser(Scanner):
    def __init__(self, text: str, budget: Budget, base: int = 0, depth: int = 0) -> None:
        super().__init__(text, budget, base, depth)
        self._documents: list[Redirect] = []
        self._in_brackets = 0

    def enclosed(self, closer: str) -> Script:
        # A here-document that was opened outside a substitution starts after it.
        outside, self._documents = self._documents, []
        self._in_brackets += len(closer)
        script, _ = self._body([closer])
        self._in_brackets -= len(closer)
        self._documents = outside + self._documents
        return script

    def _body(self, closers: list[str]) -> tuple[Script, str]:
        """Return the commands up to one of the closers, and which it was."""
        self.descend()
        self.budget.spend(PIECES_IN_BLOCK)
        pipelines: list[Pipeline] = []
        self._skip_lines()
        while (token := self._token()) not in _CLOSERS:
            pipelines.append(self._pipeline(token))
            pipelines[-1].separator = self._separator()
            self._skip_lines()
        if pipelines and pipelines[-1].separator in ("&&", "||"):
            raise self.error("a command is missing")
        if token not in closers:
            raise self.error(f"{token} is out of place" if token else f"{closers[-1]} is missing")
        self.at += len(token)
        self.depth -= 1
        return Script(pipelines), token

    def _token(self) -> str:
        """Return what comes next, as far as a keyword could go, without moving past it."""
        end = self.next_of(WORD_ENDS)
        if end > self.at:
            return self.text[self.at : min(end, self.at + 12)].removesuffix("\\") or "\\"
        return ";;" if self.text.startswith((";;", ";&"), self.at) else self.peek()

    def _keyword(self, name: str) -> bool:
        self._skip_blanks()
        return self._token() == name and self.take(name)

    def _expect(self, name: str) -> str:
        if not self._keyword(name):
            raise self.error(f"{name} is missing")
        return name

    def _skip_blanks(self) -> None:
        while True:
            char = self.peek()
            if char == " " or char == "\t":
                self.at += 1
            elif char == "#":
                self.at = self.next_of("\n")
            elif char != "\\" or not self.take("\\\n"):
                return

    def _skip_lines(self) -> None:
        self._skip_blanks()
        while self.take("\n"):
            for redirect in self._documents:
                self._read_document(redirect)
            self._documents = []
            self._skip_blanks()

    def _needed_word(self) -> Word:
        self._skip_blanks()
        word = self.word()
        if not word.parts:
            raise self.error("a word is missing")
        return word

    def _separator(self) -> str:
        ahead = self.text[self.at : self.at + 2]
        if ahead[:1] in ("\n", ";") and ahead not in (";;", ";&"):
            self.take(";")
            return ";"
        if self.take("&&") or self.take("||"):
            return ahead
        if self._token() in _CLOSERS:
            return ""
        if not self.take("&"):
            raise self.error("a ; is missing")
        # zsh also has `&!` and `&|`, and allows `&;`.
        self.read("[!|]")
        self._keyword(";")
        return "&"

    def _pipeline(self, token: str) -> Pipeline:
        prefixes = []
        while token in ("!", "time", "coproc"):
            self.budget.spend()
            prefixes.append(self._expect(token))
            self._skip_prefix_operand(token)
            token = self._token()
        if prefixes and token in ("", "\n", ";"):
            return Pipeline([], prefixes)
        commands = [self._command(token)]
        while not self.text.startswith("||", self.at) and self.take("|"):
            self.take("&")
            self._skip_lines()
            commands.append(self._command(self._token()))
        return Pipeline(commands, prefixes)

    def _skip_prefix_operand(self, prefix: str) -> None:
        """Skip the option in `time -p`, and the name in `coproc name { ... }`."""
        self._skip_blanks()
        if prefix == "time":
            self._keyword("-p")
        elif prefix == "coproc" and self._token() not in _OPENERS:
            start, self.at = self.at, self.next_of(WORD_ENDS)
            self._skip_blanks()
            if self._token() not in _OPENERS:
                self.at = start
        self._skip_blanks()

    def _command(self, token: str) -> Command | Compound:
        self.budget.spend(PIECES_IN_COMMAND)
        node = self._compound(token) if token in _OPENERS else self._simple()
        if isinstance(node, Compound):
            node.end = self.offset()
            self._skip_blanks()
            while redirect := self._redirect():
                node.redirects.append(redirect)
                node.end = redirect.end
                self._skip_blanks()
        return node

    def _compound(self, keyword: str) -> Compound:
        node = Compound(keyword, self.offset())
        if inside := self.arithmetic():
            node.kind, node.words = "((", [inside]
            return node
        self.at += len(keyword)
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
            body, keyword = self._body(_ENDED_BY[keyword])
            node.bodies.append(body)
        return node

    def _loop_header(self, node: Compound) -> None:
        self._skip_blanks()
        if inside := self.arithmetic():
            node.words.append(inside)
        else:
            node.name = self._needed_word().literal or ""
            self._skip_lines()
        has_items = self._keyword("in")
        while not self._keyword(";") and has_items and self.peek() != "\n":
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
            self.take("(")
            node.words.append(self._needed_word())
            while self._keyword("|"):
                node.words.append(self._needed_word())
            self._expect(")")
            body, closer = self._body([";;", "esac"])
            node.bodies.append(body)
            if closer == ";;":
                self.take("&")

    def _test(self, node: Compound) -> None:
        while not self._keyword("]]"):
            if not self.peek():
                raise self.error("]] is missing")
            if (word := self.word()).parts:
                node.words.append(word)
            else:
                # In a regular expression, a # after a bracket or a bar starts no comment.
                self.read(r"(?s)[(|]#|.")

    def _function(self, node: Compound, name: Word) -> Compound:
        """Read what follows a function's name: any `()`, and its body."""
        node.name, start = name.literal or "", self.at
        if not (self._keyword("(") and self._keyword(")")):
            if node.start == name.start:
                raise self.error("( is out of place")
            self.at = start
        self._skip_lines()
        self.descend()
        node.bodies.append(Script([Pipeline([self._command(self._token())], [])]))
        self.depth -= 1
        return node

    def _simple(self) -> Command | Compound:
        node = Command(self.offset())
        while (char := self.peek()) not in "\n;|)":
            start, end = self.offset(), self.next_of(_NOT_PLAIN)
            if end > self.at and self.text[end : end + 1] in _AFTER_PLAIN:
                # Most words are only letters, and need none of the checks below.
                self.budget.spend()
                text, self.at = self.text[self.at : end], end
                node.words.append(Word([Text(text, False)], start, self.offset()))
            elif char == "(":
                if not node.words or len(node.children()) > 1:
                    raise self.error("( is out of place")
                return self._function(Compound("function", node.start), node.words[0])
            elif char in "<>&{0123456789" and (redirect := self._redirect()):
                node.redirects.append(redirect)
            elif char == "&":
                break
            elif not node.words and (typed := self.read(_ASSIGNED)):
                name, value = typed.rstrip("+="), self._word_or_array()
                node.assignments.append(nodes.Assignment(name, value, typed.endswith("+="), start))
            elif (word := self._word_or_array()).parts:
                node.words.append(word)
            node.end = self.offset()
            self._skip_blanks()
        if node.end == node.start:
            raise self.error("a command is missing")
        return node

    def _word_or_array(self) -> Word:
        word = self.word()
        if self.text.startswith("=(", self.at - 1):
            self.at += 1
            items = []
            self._skip_lines()
            while not self.take(")"):
                items.append(self._needed_word())
                self._skip_lines()
            word.parts.append(nodes.WordGroup("array", items))
            word.end = self.offset()
        return word

    def _redirect(self) -> Redirect | None:
        start, end = self.offset(), self.next_of(WORD_ENDS)
        descriptor = self.text[self.at : end]
        is_named = descriptor[:1] + descriptor[-1:] == "{}" and descriptor[1:-1].isidentifier()
        operator = next((sign for sign in _REDIRECTS if self.text.startswith(sign, end)), "")
        if not operator or self.text.startswith(("<(", ">("), end):
            return None
        if descriptor and (operator[0] == "&" or not (descriptor.isdigit() or is_named)):
            return None
        self.at = end + len(operator)
        redirect = Redirect(descriptor, operator, self._needed_word(), start)
        if operator in ("<<", "<<-"):
            self._documents.append(redirect)
        return redirect

    def _read_document(self, redirect: Redirect) -> None:
        word, start = redirect.target, self.at
        typed = self.text[word.start - self.base : word.end - self.base]
        bare = typed.replace("'", "").replace('"', "").replace("\\", "")
        tabs = "\t" if redirect.operator == "<<-" else ""
        end = self._skip_document(bare if word.literal is None else word.literal, tabs)
        text = "\n".join(line.lstrip(tabs) for line in self.text[start:end].split("\n"))
        parts: list[nodes.Node] = [Text(text, True)]
        if bare == typed:
            parts = Parser(text, self.budget, self.base + start, self.depth + 1).document()
        redirect.target = Word(parts, self.base + start, self.base + end)

    def _skip_document(self, delimiter: str, tabs: str) -> int:
        """Move past the delimiter's line, and return where that began."""
        while self.peek():
            start, end = self.at, self.next_of("\n")
            line = self.text[start:end].lstrip(tabs)
            if self._in_brackets and line.startswith(delimiter + ")"):
                self.at = end - len(line) + len(delimiter)
                return start
            self.at = min(end + 1, len(self.text))
            if line == delimiter:
                return start
        return self.at
