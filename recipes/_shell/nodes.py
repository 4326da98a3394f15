"""The tree of a command line.

`start` and `end` are offsets into the parsed text, so `text[word.start : word.end]` is the word as
it was typed. They are approximate only inside backticks that hold escapes, and inside `<<-` text.
"""

from __future__ import annotations


class Node:
    def children(self) -> list[Node]:
        """Return the nodes in this node's attributes, in the order that `__init__` sets them."""
        found = []
        for value in vars(self).values():
            found += value if isinstance(value, list) else [value]
        return [item for item in found if isinstance(item, Node)]


class Text(Node):
    """Characters of a word, with their quotes and escapes removed."""

    def __init__(self, value: str, quoted: bool) -> None:
        self.value = value
        self.quoted = quoted


class Parameter(Node):
    """`$name` or `${name<operator><argument>}`. The name keeps a `[@]`, `#` or `!`."""

    def __init__(
        self, name: str, quoted: bool, operator: str = "", argument: Word | None = None
    ) -> None:
        self.name = name
        self.quoted = quoted
        self.operator = operator
        self.argument = argument


class Substitution(Node):
    """A script inside a word. `kind` is how it opens: `$(`, a backtick, `<(` or `>(`.

    Bash reads backticks and here-documents only when it runs them, and one that is not valid then
    runs nothing. Its script is empty here.
    """

    def __init__(self, kind: str, script: Script, quoted: bool) -> None:
        self.kind = kind
        self.script = script
        self.quoted = quoted


class WordGroup(Node):
    """Words inside a word.

    kind: `arithmetic` for `$((...))`, `array` for `name=(...)`, or `qualifier` for zsh's `*.py(N)`.
    """

    def __init__(self, kind: str, words: list[Word]) -> None:
        self.kind = kind
        self.words = words


class Word(Node):
    """One word. Its parts are Text, Parameter, Substitution and WordGroup."""

    def __init__(self, parts: list[Node], start: int, end: int) -> None:
        self.parts = parts
        self.start = start
        self.end = end

    @property
    def literal(self) -> str | None:
        """The word without its quotes, or None if it has a variable or a substitution."""
        texts = [part.value for part in self.parts if isinstance(part, Text)]
        return "".join(texts) if len(texts) == len(self.parts) else None

    @property
    def is_plain(self) -> bool:
        """Whether the program gets `literal` as it is: no pattern, brace or tilde either."""
        bare = "".join(p.value for p in self.parts if isinstance(p, Text) and not p.quoted)
        expands = any(mark in bare for mark in ("*", "?", "[", "(", "=~", ":~"))
        braces = "{" in bare and ("," in bare or ".." in bare)
        return self.literal is not None and not (expands or braces or bare.startswith("~"))


class Assignment(Node):
    """`name=value` or `name+=value` before a command. After `export` it is an ordinary word."""

    def __init__(self, name: str, value: Word, append: bool) -> None:
        self.name = name
        self.value = value
        self.append = append


class Redirect(Node):
    """A redirection, such as `2>>log`. The target of `<<` and `<<-` is the document's text."""

    def __init__(self, descriptor: str, operator: str, target: Word) -> None:
        self.descriptor = descriptor
        self.operator = operator
        self.target = target


class Command(Node):
    """A simple command. It has no words if it only assigns or redirects."""

    def __init__(self, start: int) -> None:
        self.assignments: list[Assignment] = []
        self.words: list[Word] = []
        self.redirects: list[Redirect] = []
        self.start = self.end = start


class Compound(Node):
    """A command made of others.

    kind: `(`, `{`, `if`, `while`, `until`, `for`, `select`, `case`, `function`, `[[` or `((`.
    name: a loop's variable, or a function's name.
    words: what a loop goes through, a case's subject and patterns, or a test's operands.
    bodies: conditions and bodies, in the order written.
    """

    def __init__(self, kind: str, start: int) -> None:
        self.kind = kind
        self.name = ""
        self.words: list[Word] = []
        self.bodies: list[Script] = []
        self.redirects: list[Redirect] = []
        self.start = self.end = start


class Pipeline(Node):
    """Commands joined by `|`.

    prefixes: the `!`, `time` and `coproc` before them.
    separator: what follows: `&&`, `||`, `&`, `;` (for a line break too) or nothing.
    """

    def __init__(self, commands: list[Command | Compound], prefixes: list[str]) -> None:
        self.commands = commands
        self.prefixes = prefixes
        self.separator = ""


class Script(Node):
    def __init__(self, pipelines: list[Pipeline]) -> None:
        self.pipelines = pipelines
