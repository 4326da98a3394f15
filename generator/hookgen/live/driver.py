"""Starts an agent other than Claude Code, with an environment built from nothing."""

import os
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from hookgen.agents.agent import Json
from hookgen.live.model import ScriptedModel

KEY = "not-a-key"


@dataclass
class Run:
    """One run with no terminal: what the model received, and what the agent printed."""

    requests: list[Json]
    status: int
    output: str

    def shown(self, index: int = -1) -> str:
        """All the text of the conversation in one request."""
        request = self.requests[index]
        return "\n".join(_strings([request.get(key) for key in ("input", "messages", "contents")]))


@dataclass
class Driver(ABC):
    """The agent at `binary`, which trusts `project`, and has `home` as its scratch HOME."""

    name: ClassVar[str]
    title: ClassVar[str]
    # The recipes whose probes can be played in it.
    recipes: ClassVar[tuple[str, ...]] = (
        *("audit", "checkpoint", "context", "format", "gate", "guard", "lint", "rewrite"),
        "secrets",
    )

    binary: Path
    project: Path
    home: Path
    env: Mapping[str, str] = field(default_factory=dict)

    @abstractmethod
    def prepare(self, model_url: str) -> dict[str, str]:
        """Write the scratch user's settings, and return the variables that go with them."""

    @abstractmethod
    def arguments(self, prompt: str, *, resume: bool) -> list[str]: ...

    @abstractmethod
    def translated(self, tool: str, given: Json) -> Json:
        """The agent's own call for one of Claude Code's Bash, Read, Write or Edit."""

    @abstractmethod
    def api(
        self, path: str, request: Json, next_reply: Callable[[], str | Json]
    ) -> list[Json] | Json | None: ...

    def environment(self, model_url: str) -> dict[str, str]:
        # Whatever else the agent wants from the network goes to the scripted model, and fails.
        proxies = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), model_url)
        scratch = self.home / "tmp"
        scratch.mkdir(exist_ok=True)
        base = {"PATH": os.defpath, "HOME": str(self.home), "TMPDIR": str(scratch)}
        return {**base, **self.env, **proxies, "NO_PROXY": "127.0.0.1"}

    def run(
        self,
        turns: Iterable[str | Json],
        prompt: str = "go",
        *,
        options: Sequence[str] = (),
        cwd: Path | None = None,
        resume: bool = False,
        timeout: float = 120,
    ) -> Run:
        """Send one prompt. A call in `turns` is in Claude Code's terms, or in the agent's own."""
        script = (
            self.translated(turn["name"], turn["input"])
            if isinstance(turn, dict) and turn["name"] in ("Bash", "Read", "Write", "Edit")
            else turn
            for turn in turns
        )
        with ScriptedModel(script, api=self.api) as model:
            words = [*options, *self.arguments(prompt, resume=resume)]
            done = self._start(words, model.url, cwd or self.project, timeout)
        return Run(model.requests, done.returncode, done.stdout + done.stderr)

    def command(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        """Run a subcommand that needs no model, such as `plugin add`."""
        with ScriptedModel([], api=self.api) as model:
            return self._start(arguments, model.url, self.project, 120)

    def _start(
        self, arguments: Sequence[str], model_url: str, cwd: Path, timeout: float
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [str(self.binary), *arguments],
            stdin=subprocess.DEVNULL,
            cwd=cwd,
            env=self.environment(model_url) | self.prepare(model_url),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
            check=False,
        )

    def _save(self, name: str, text: str) -> None:
        """Write a file of the scratch user's, unless it is there."""
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.write_text(text, encoding="utf-8")


def _strings(node: object) -> list[str]:
    if isinstance(node, dict | list):
        children = node.values() if isinstance(node, dict) else node
        return [text for child in children for text in _strings(child)]
    return [node] if isinstance(node, str) else []
