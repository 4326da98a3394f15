"""Starts an agent against a scripted model, in an environment with no account or real key."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from hookgen import process
from hookgen.agents.agent import Json
from hookgen.live.model import Answer, NextReply, ScriptedModel, ScriptedTurn

KEY = "not-a-key"
# In the four APIs, the keys on the way from a message to the text that the model reads.
_TEXT_KEYS = ("text", "content", "parts", "functionResponse", "response", "output", "error")
TOOLS = ("Bash", "Read", "Write", "Edit")


@dataclass
class Transcript:
    """One run of an agent: what the model received, and what the agent printed."""

    requests: list[Json]
    # The requests that offered no tools.
    asides: list[Json]
    # None if it ran out of time.
    status: int | None
    stdout: str
    stderr: str

    @property
    def output(self) -> str:
        return self.stdout + self.stderr

    @property
    def events(self) -> list[Json]:
        """The JSON lines that Claude Code prints. The other agents print none."""
        return [json.loads(line) for line in self.stdout.split("\n") if line.startswith('{"')]

    def hooks(self, event: str | None = None) -> list[Json]:
        """Return the finished hook runs: hook_name, exit_code, outcome, stdout and stderr."""
        finished = [report for report in self.events if report.get("subtype") == "hook_response"]
        return [report for report in finished if event in (None, report.get("hook_event"))]

    def shown(self, index: int = -1) -> str:
        """Return all the text that the model received in one request."""
        request = self.requests[index]
        return "\n".join(_texts([request.get(key) for key in ("messages", "input", "contents")]))


@dataclass
class Driver(ABC):
    """The agent at `binary`, which trusts `project`, and has `home` as its scratch HOME."""

    name: ClassVar[str]
    title: ClassVar[str]
    # The recipes whose probes work in this agent. None stands for all.
    recipes: ClassVar[tuple[str, ...] | None] = (
        *("audit", "checkpoint", "context", "format", "gate", "guard", "lint", "rewrite"),
        *("mask", "secrets"),
    )
    # What a probe adds to the command line.
    probe_arguments: ClassVar[tuple[str, ...]] = ()

    binary: Path
    project: Path
    home: Path
    env: Mapping[str, str] = field(default_factory=dict)

    @abstractmethod
    def prepare(self, model_url: str) -> dict[str, str]:
        """Write the scratch user's settings, and return the variables that go with them."""

    @abstractmethod
    def arguments(self, allow: Sequence[str], resume: bool) -> list[str]:
        """Return the arguments for a prompt on stdin. `resume` continues the last conversation."""

    @abstractmethod
    def api(self, path: str, request: Json, next_reply: NextReply) -> Answer:
        """Answer a request. A call of one of Claude Code's TOOLS becomes the agent's own tool."""

    def environment(self, model_url: str) -> dict[str, str]:
        scratch = self.home / "tmp"
        scratch.mkdir(exist_ok=True)
        base = {"PATH": os.defpath, "HOME": str(self.home), "TMPDIR": str(scratch)}
        # Any other request to the network goes to the scripted model as a proxy, and fails.
        proxies = {"HTTP_PROXY": model_url, "HTTPS_PROXY": model_url}
        proxies["NO_PROXY"] = "127.0.0.1,localhost"
        return {**base, **self.env, **proxies, **self.prepare(model_url)}

    def run(
        self,
        turns: Iterable[ScriptedTurn],
        prompt: str = "go",
        *,
        allow: Sequence[str] = (*TOOLS, "NotebookEdit"),
        arguments: Sequence[str] = (),
        resume: bool = False,
        aside: Callable[[Json], str] | None = None,
        cwd: Path | None = None,
        timeout: float = 120,
    ) -> Transcript:
        """Send one prompt, and let the model answer it with `turns`."""
        with ScriptedModel(turns, aside, self.api) as model:
            done = process.run(
                [self.binary, *arguments, *self.arguments(allow, resume)],
                cwd=cwd or self.project,
                env=self.environment(model.url),
                stdin=prompt.encode(),
                timeout=timeout,
            )
        return Transcript(model.requests, model.asides, done.status, done.text, done.errors)

    def _save(self, name: str, text: str) -> None:
        """Write a file in the scratch HOME, unless it exists."""
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.write_text(text, encoding="utf-8")


def _texts(node: object) -> list[str]:
    if isinstance(node, dict):
        return _texts([node.get(key) for key in _TEXT_KEYS])
    if isinstance(node, list):
        return [text for child in node for text in _texts(child)]
    return [node] if isinstance(node, str) else []
