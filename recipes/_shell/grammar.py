"""Reads commands: lists, pipelines, redirections, here-documents and compound commands."""

from __future__ import annotations

from recipes._shell.limits import PIECES_IN_BLOCK, PIECES_IN_COMMAND, Budget
from recipes._shell.nodes import (
    Assignment,
    Command,
    Compound,
    Node,
    Pipeline,
    Redirect,
    Script,
    Text,
    Word,
    WordGroup,
)
from recipes._shell.scanner import WORD_ENDS, Scanner

_CLOSERS = {"", ")", ";;", "}", "then", "elif", "else", "fi", "do", "done", "esac"}
_OPENERS = {"(", "{", "[[", "if", "while", "until", "for", "select", "case", "function"}
_NOT_PLAIN = WORD_ENDS + "\\'\"$`=["
_AFTER_PLAIN = " \t\n;|&)"
_REDIRECTS = ("<<<", "<<-", "&>>", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "<", ">")


class Parser(Scanner):
    def __init__(self, text: str, budget: Budget, base: int = 0, depth: int = 0) -> None:
        super().__init__(text, budget, base, depth)
        self._documents: list[Redirect] = []
        self._in_brackets = 0

    def enclosed(self, closer: str) -> Script:
        # A here-document that was opened outside a substitution starts after it.
        outside, self._documents = self._documents, []
        self._in_brackets += len(closer)
        script = self.body(closer)[0]
        self._in_brackets -= len(closer)
        self._documents = outside + self._documents
        return script

    def body(self, *closers: str) -> tuple[Script, str]:
        """The commands up to one of the closers, and which it was."""
        self.descend()
        self.budget.spend(PIECES_IN_BLOCK)
        pipelines: list[Pipeline] = []
        while True:
            self.skip_lines()
            token = self.token()
            if token in _CLOSERS:
                break
            pipelines.append(self._pipeline(token))
            pipelines[-1].separator = self._separator()
        if pipelines and pipelines[-1].separator in ("&&", "||"):
            raise self.error("a command is missing")
        if token not in closers:
            raise self.error(f"{token} is out of place" if token else f"{closers[-1]} is missing")
        self.at += len(token)
        self.depth -= 1
        return Script(pipelines), token

    def token(self) -> str:
        """What comes next, as far as keywords go. It is not consumed."""
        end = self.next_of(WORD_ENDS)
        if end > self.at:
            return self.text[self.at : min(end, self.at + 12)].removesuffix("\\") or "\\"
        return ";;" if self.text.startswith((";;", ";&"), self.at) else self.peek()

    def keyword(self, name: str) -> bool:
        self.skip_blanks()
        return self.token() == name and self.take(name)

    def skip_blanks(self) -> None:
        while True:
            char = self.text[self.at : self.at + 1]
            if char == " " or char == "\t":
                self.at += 1
            elif char == "#":
                self.at = self.next_of("\n")
            elif char != "\\" or not self.take("\\\n"):
                return

    def skip_lines(self) -> None:
        self.skip_blanks()
        while self.take("\n"):
            for redirect in self._documents:
                self._read_document(redirect)
            self._documents = []
            self.skip_blanks()

    def needed_word(self) -> Word:
        self.skip_blanks()
        word = self.word()
        if not word.parts:
            raise self.error("a word is missing")
        return word

    def command(self, token: str) -> Command | Compound:
        self.budget.spend(PIECES_IN_COMMAND)
        if token not in _OPENERS:
            return self._simple()
        from recipes._shell import compounds

        node = compounds.read(self, token)
        node.end = self.base + self.at
        self.skip_blanks()
        while redirect := self._redirect():
            node.redirects.append(redirect)
            node.end = redirect.end
            self.skip_blanks()
        return node

    def _separator(self) -> str:
        ahead = self.text[self.at : self.at + 2]
        if ahead[:1] in ("\n", ";") and ahead not in (";;", ";&"):
            self.at += ahead[0] == ";"
            return ";"
        if ahead in ("&&", "||"):
            self.at += 2
            return ahead
        if self.token() in _CLOSERS:
            return ""
        if self.take("&"):
            # zsh also has `&!` and `&|`, and allows `&;`.
            self.at += self.peek() in ("!", "|")
            self.skip_blanks()
            self.at += self.token() == ";"
            return "&"
        raise self.error("a ; is missing")

    def _pipeline(self, token: str) -> Pipeline:
        prefixes = []
        while token in ("!", "time", "coproc"):
            self.budget.spend()
            prefixes.append(token)
            self.at += len(token)
            self._skip_prefix_operand(token)
            token = self.token()
        if prefixes and token in ("", "\n", ";"):
            return Pipeline([], prefixes)
        commands = [self.command(token)]
        while self.peek() == "|" and not self.text.startswith("||", self.at):
            self.at += 2 if self.text.startswith("|&", self.at) else 1
            self.skip_lines()
            commands.append(self.command(self.token()))
        return Pipeline(commands, prefixes)

    def _skip_prefix_operand(self, prefix: str) -> None:
        self.skip_blanks()
        if prefix == "time":
            self.keyword("-p")
        elif prefix == "coproc" and self.token() not in _OPENERS:
            start, self.at = self.at, self.next_of(WORD_ENDS)
            self.skip_blanks()
            if self.token() not in _OPENERS:
                self.at = start
        self.skip_blanks()

    def _simple(self) -> Command | Compound:
        node = Command(self.base + self.at)
        while True:
            char = self.text[self.at : self.at + 1]
            if char in "\n;|)":
                break
            if char == "(":
                from recipes._shell import compounds

                return compounds.function_after(self, node)
            end = self.next_of(_NOT_PLAIN)
            if end > self.at and self.text[end : end + 1] in _AFTER_PLAIN:
                # Most words are only letters, and need none of the checks below.
                self.budget.spend()
                text = Text(self.text[self.at : end], False)
                node.words.append(Word([text], self.base + self.at, self.base + end))
                self.at = end
            elif char in "<>&{0123456789" and (redirect := self._redirect()):
                node.redirects.append(redirect)
            elif char == "&":
                break
            elif not node.words and (assignment := self._assignment()):
                node.assignments.append(assignment)
            elif (word := self._word_or_array()).parts:
                node.words.append(word)
            node.end = self.base + self.at
            self.skip_blanks()
        if node.end == node.start:
            raise self.error("a command is missing")
        return node

    def _assignment(self) -> Assignment | None:
        start, end = self.at, self.next_of(WORD_ENDS + "=[")
        name = self.text[start:end].removesuffix("+")
        if not (name.isidentifier() and name.isascii()):
            return None
        if self.text.startswith("[", end):
            subscript = self.text[end : end + 200].partition("\n")[0].partition("]")[0]
            if "$(" in subscript or "`" in subscript:
                return None
            end += len(subscript) + 1
            name = self.text[start:end]
            end += self.text.startswith("+", end)
        if not self.text.startswith("=", end):
            return None
        self.at = end + 1
        return Assignment(name, self._word_or_array(), self.text[end - 1] == "+", self.base + start)

    def _word_or_array(self) -> Word:
        word = self.word()
        if self.text.startswith("=(", self.at - 1):
            self.at += 1
            items = []
            self.skip_lines()
            while not self.take(")"):
                items.append(self.needed_word())
                self.skip_lines()
            word.parts.append(WordGroup("array", items))
            word.end = self.base + self.at
        return word

    def _redirect(self) -> Redirect | None:
        start, end = self.at, self.next_of(WORD_ENDS)
        descriptor = self.text[start:end]
        named = descriptor[:1] + descriptor[-1:] == "{}" and descriptor[1:-1].isidentifier()
        if descriptor and not (descriptor.isdigit() or named):
            return None
        operator = next((sign for sign in _REDIRECTS if self.text.startswith(sign, end)), "")
        if not operator or self.text.startswith(("<(", ">("), end):
            return None
        if descriptor and operator[0] == "&":
            return None
        self.at = end + len(operator)
        redirect = Redirect(descriptor, operator, self.needed_word(), self.base + start)
        if operator in ("<<", "<<-"):
            self._documents.append(redirect)
        return redirect

    def _read_document(self, redirect: Redirect) -> None:
        word, start = redirect.target, self.at
        typed = self.text[word.start - self.base : word.end - self.base]
        bare = typed.replace("'", "").replace('"', "").replace("\\", "")
        delimiter = bare if word.literal is None else word.literal
        tabs = "\t" if redirect.operator == "<<-" else ""
        end = self._skip_document(delimiter, tabs)
        text = self.text[start:end]
        if tabs:
            text = "\n".join(line.lstrip(tabs) for line in text.split("\n"))
        parts: list[Node] = [Text(text, True)]
        if bare == typed:
            parts = Parser(text, self.budget, self.base + start, self.depth + 1).document()
        redirect.target = Word(parts, self.base + start, self.base + end)

    def _skip_document(self, delimiter: str, tabs: str) -> int:
        """Move past the delimiter's line, and return where that began."""
        text = self.text
        while self.at < len(text) and (found := text.find(delimiter, self.at)) >= 0:
            start = text.rfind("\n", 0, found) + 1
            self.at = found
            end = self.next_of("\n")
            line = text[start:end].lstrip(tabs)
            self.at = min(end + 1, len(text))
            if line == delimiter:
                return start
            if self._in_brackets and line.startswith(delimiter + ")"):
                self.at = found + len(delimiter)
                return start
        self.at = len(text)
        return self.at
