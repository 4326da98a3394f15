"""Starts Claude Code with an environment built from nothing, so it has no account to spend."""

import json
import os
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hookgen.agents.agent import Json
from hookgen.live.model import ScriptedModel, Turn


@dataclass
class Transcript:
    """One `claude -p` run: what the model received and what the client reported."""

    requests: list[Json]
    asides: list[Json]
    events: list[Json]
    status: int
    stderr: str

    @property
    def session(self) -> str | None:
        return next((e["session_id"] for e in self.events if "session_id" in e), None)

    def shown(self, index: int = -1) -> str:
        """All the text that the model received in one request."""
        return "\n".join(_texts(self.requests[index]["messages"]))

    def hooks(self, event: str | None = None) -> list[Json]:
        """Finished hook runs, each with hook_name, exit_code, outcome, stdout and stderr."""
        finished = [e for e in self.events if e.get("subtype") == "hook_response"]
        return [e for e in finished if event is None or e.get("hook_event") == event]


@dataclass
class Client:
    """The client at `binary`, started in `project`, with `home` as its scratch HOME."""

    binary: Path
    project: Path
    home: Path
    env: Mapping[str, str] = field(default_factory=dict)

    def environment(self, model_url: str) -> dict[str, str]:
        return {
            "PATH": os.defpath,
            "HOME": str(self.home),
            "CLAUDE_CONFIG_DIR": str(self.home / ".claude"),
            "CLAUDE_CODE_TMPDIR": str(self.home),
            **self.env,
            "ANTHROPIC_BASE_URL": model_url,
            "ANTHROPIC_API_KEY": "not-a-key",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def run(
        self,
        turns: Iterable[Turn],
        prompt: str = "go",
        *,
        allow: Sequence[str] = ("Bash", "Read", "Edit", "Write", "NotebookEdit"),
        arguments: Sequence[str] = (),
        resume: str | None = None,
        aside: Callable[[Json], str] | None = None,
        timeout: float = 120,
    ) -> Transcript:
        """Send one prompt, and let the model answer it with `turns`."""
        options = ["-p", "--verbose", "--output-format", "stream-json", "--include-hook-events"]
        options += ["--allowedTools", ",".join(allow)] if allow else []
        options += ["--resume", resume] if resume else []
        with ScriptedModel(turns, aside) as model:
            done = self._start([*options, *arguments], model.url, prompt, timeout)
        events = [json.loads(line) for line in done.stdout.split("\n") if line.startswith("{")]
        return Transcript(model.requests, model.asides, events, done.returncode, done.stderr)

    def compact(self, session: str | None, *, arguments: Sequence[str] = ()) -> Transcript:
        """Really compact a conversation. The next `run` that resumes it shows the outcome."""
        summary = "<summary>A scripted summary.</summary>"
        return self.run([summary], "/compact", resume=session, arguments=arguments)

    def command(self, *arguments: str, timeout: float = 120) -> subprocess.CompletedProcess[str]:
        """Run a subcommand that needs no model, such as `plugin validate`."""
        with ScriptedModel([]) as model:
            return self._start(arguments, model.url, "", timeout)

    def _start(
        self, arguments: Sequence[str], model_url: str, stdin: str, timeout: float
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [str(self.binary), *arguments],
            input=stdin,
            cwd=self.project,
            env=self.environment(model_url),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
            check=False,
        )


def _texts(node: object) -> list[str]:
    match node:
        case str():
            return [node]
        case list():
            return [text for child in node for text in _texts(child)]
        case {"text": child} | {"content": child}:
            return _texts(child)
    return []
