"""A file that can hold hooks, and one handler in it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from hookgen.agents import launcher
from hookgen.agents.agent import Agent
from hookgen.agents.claude import AGENT as CLAUDE_CODE
from hookgen.doctor.document import Document
from hookgen.doctor.findings import Fault, Level, Place
from hookgen.schemas import Key
from recipes._runtime.agents import claude

Scope = Literal["user", "project", "local", "managed", "plugin"]
# After a backslash, JavaScript reads each of these as the letter itself.
_PLAIN_LETTERS = "aceghijklmopqyzACEFGHIJKLMNOPQRTUVXYZ"


@dataclass(frozen=True)
class EnabledPlugin:
    id: str
    root: Path


@dataclass(eq=False)
class HookFile:
    scope: Scope
    document: Document
    plugin: EnabledPlugin | None = None
    dropped: bool = False
    # What is wrong with the file's shape.
    faults: list[Fault] = field(default_factory=list)
    agent: Agent = CLAUDE_CODE

    @property
    def path(self) -> Path:
        return self.document.path


@dataclass(eq=False)
class Hook:
    source: HookFile
    key: Key
    event: str
    matcher: str
    handler: dict[str, Any]

    @property
    def type(self) -> str:
        return str(self.handler["type"])

    @property
    def agent(self) -> str:
        return self.source.agent.name

    @property
    def title(self) -> str:
        return self.source.agent.title

    @property
    def is_ours(self) -> bool:
        return launcher.is_ours(self.handler)

    @property
    def matches_all(self) -> bool:
        return self.matcher in ("", "*", ".*")

    @property
    def exact_names(self) -> list[str] | None:
        """The names that the matcher lists, or None if the client reads it as an expression."""
        is_narrow = self.event in ("FileChanged", "StopFailure")
        if not self.matcher or (is_narrow and re.search("[-, ]", self.matcher)):
            return None
        names = claude.exact_names(self.matcher)
        return names and list(filter(None, names))

    def matches(self, name: str) -> bool:
        if self.matches_all:
            return True
        if (names := self.exact_names) is not None:
            return name in names
        try:
            return expression(self.matcher).search(name) is not None
        except re.error:
            return False

    def place(self, *inner: str) -> Place:
        return self.source.document.place((*self.key, *inner))

    @property
    def matcher_place(self) -> Place:
        return self.source.document.place((*self.key[:-2], "matcher"))

    def fault(self, level: Level, id: str, inner: str, problem: str, fix: str) -> Fault:
        """Return a fault in the handler's field `inner`."""
        return Fault(level, id, self.place(inner), problem, fix)


def expression(pattern: str) -> re.Pattern[str]:
    """Compile a JavaScript expression, as far as names of tools can tell the two apart."""
    if re.search(r"\(\?[a-zA-Z]+\)|\(\?P|(?<!\\)[*+?]\+", pattern):
        raise re.error("JavaScript has no such syntax")
    pattern = re.sub(r"\(\?<\w+>", "(", pattern)
    pattern = re.sub(r"\\(.)", lambda m: m[1] if m[1] in _PLAIN_LETTERS else m[0], pattern)
    return re.compile(pattern.replace("[^]", ".").replace("[[", r"[\["))
