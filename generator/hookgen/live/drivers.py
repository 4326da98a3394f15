"""Starts each agent against a scripted model, in an environment that has no account to spend."""

import json
import os
import re
import shlex
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from hookgen import process
from hookgen.agents.agent import Json
from hookgen.live.model import Answer, NextReply, Reply, ScriptedModel, ScriptedTurn, messages_api
from recipes._runtime.agents import claude, codex, copilot, gemini, shared

KEY = "not-a-key"
# In the four APIs, the keys on the way from a message to the text that the model reads.
_TEXT_KEYS = ("text", "content", "parts", "functionResponse", "response", "output", "error")
TOOLS = ("Bash", "Read", "Write", "Edit")
# A call after which Codex compacts the conversation, since the model reports a full context.
FILLS_THE_CONTEXT = {"name": "exec_command", "input": {"cmd": "true"}, "tokens": 10_000_000}
# A newer model would get its tools inside one that runs JavaScript.
_CODEX_CONFIG = """\
model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
[analytics]
enabled = false
[feedback]
enabled = false
[model_providers.scripted]
name = "scripted"
base_url = "http://127.0.0.1:1/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
[projects.{project}]
trust_level = "trusted"
"""
_GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    # A fixed model needs no request to choose one.
    "model": {"name": "gemini-2.5-pro"},
}
_COPILOT_TOOLS = {"Bash": "bash", "Read": "view", "Write": "create", "Edit": "edit"}


@dataclass
class Transcript:
    """One run with no terminal: what the model received, and what the agent printed."""

    requests: list[Json]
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
        """Claude Code's reports. The other agents print none."""
        return [json.loads(line) for line in self.stdout.split("\n") if line.startswith('{"')]

    @property
    def session(self) -> str | None:
        return next((event["session_id"] for event in self.events if "session_id" in event), None)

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
    # The recipes whose probes can be played in it. None stands for all.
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
    def arguments(self, allow: Sequence[str], resume: str | bool | None) -> list[str]:
        """Return the arguments for one prompt, which it reads from stdin."""

    @abstractmethod
    def translated(self, tool: str, given: Json) -> Json:
        """Return the agent's own call for one of Claude Code's TOOLS."""

    @abstractmethod
    def api(self, path: str, request: Json, next_reply: NextReply) -> Answer: ...

    def environment(self, model_url: str) -> dict[str, str]:
        scratch = self.home / "tmp"
        scratch.mkdir(exist_ok=True)
        base = {"PATH": os.defpath, "HOME": str(self.home), "TMPDIR": str(scratch)}
        # Whatever else the agent wants from the network goes to the scripted model, and fails.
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
        resume: str | bool | None = None,
        aside: Callable[[Json], str] | None = None,
        cwd: Path | None = None,
        timeout: float = 120,
    ) -> Transcript:
        """Send one prompt, and let the model answer it with `turns`.

        `resume` is a conversation's id, or True for the last one.
        """

        def api(path: str, request: Json, next_reply: NextReply) -> Answer:
            return self.api(path, request, lambda: in_own_terms(next_reply()))

        def in_own_terms(reply: Reply) -> Reply:
            if isinstance(reply, dict) and reply["name"] in TOOLS:
                return self.translated(reply["name"], reply["input"])
            return reply

        with ScriptedModel(turns, aside, api) as model:
            done = process.run(
                [self.binary, *arguments, *self.arguments(allow, resume)],
                cwd=cwd or self.project,
                env=self.environment(model.url),
                stdin=prompt.encode(),
                timeout=timeout,
            )
        return Transcript(model.requests, model.asides, done.status, done.text, done.errors)

    def _save(self, name: str, text: str) -> None:
        """Write a file of the scratch user's, unless it is there."""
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


class Client(Driver):
    """`claude -p`, on Anthropic's Messages API."""

    name = "claude"
    title = claude.TITLE
    recipes = None
    # Left to itself, the client may pick a mode in which a model grants permissions.
    probe_arguments = ("--permission-mode", "default")

    def prepare(self, model_url: str) -> dict[str, str]:
        return {
            "CLAUDE_CONFIG_DIR": self.env.get("CLAUDE_CONFIG_DIR", str(self.home / ".claude")),
            "CLAUDE_CODE_TMPDIR": str(self.home),
            "ANTHROPIC_BASE_URL": model_url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def arguments(self, allow: Sequence[str], resume: str | bool | None) -> list[str]:
        words = ["-p", "--verbose", "--output-format", "stream-json", "--include-hook-events"]
        if allow:
            words += ["--allowedTools", ",".join(allow)]
        if resume:
            words += ["--continue"] if resume is True else ["--resume", resume]
        return words

    def translated(self, tool: str, given: Json) -> Json:
        return {"name": tool, "input": given}

    def api(self, path: str, request: Json, next_reply: NextReply) -> Answer:
        return messages_api(path, request, next_reply)


class Codex(Driver):
    """`codex exec`, on OpenAI's Responses API."""

    name = "codex"
    title = codex.TITLE
    recipes = (*(Driver.recipes or ()), "reinject")
    # The scratch project has only hookgen's handlers, and no user to review them.
    probe_arguments = ("--dangerously-bypass-hook-trust",)

    def prepare(self, model_url: str) -> dict[str, str]:
        project = json.dumps(str(self.project), ensure_ascii=False)
        self._save(".codex/config.toml", _CODEX_CONFIG.format(project=project))
        # Each run has a model of its own, and the file keeps what Codex adds to it.
        file = self.home / ".codex" / "config.toml"
        text = re.sub(r"http://127.0.0.1:\d+", model_url, file.read_text(encoding="utf-8"))
        file.write_text(text, encoding="utf-8")
        return {"SCRIPTED_KEY": KEY}

    def arguments(self, allow: Sequence[str], resume: str | bool | None) -> list[str]:
        resumed = ["resume", "--last"] if resume else []
        return ["exec", "--sandbox", "workspace-write", *resumed, "-"]

    def translated(self, tool: str, given: Json) -> Json:
        path = given.get("file_path", "")
        if tool == "Write":
            return patch(f"*** Add File: {path}", *_marked("+", given["content"]))
        if tool == "Edit":
            changes = [*_marked("-", given["old_string"]), *_marked("+", given["new_string"])]
            return patch(f"*** Update File: {path}", "@@", *changes)
        command = given["command"] if tool == "Bash" else f"cat {shlex.quote(path)}"
        # By default the turn goes on after ten seconds, which a busy machine can need to start it.
        return {"name": "exec_command", "input": {"cmd": command, "yield_time_ms": 30_000}}

    def api(self, path: str, request: Json, next_reply: NextReply) -> Answer:
        if not path.endswith("/responses"):
            return None
        reply, serial, tokens = next_reply(), uuid.uuid4().hex, 10
        item: Json = {"id": f"item_{serial}"}
        if isinstance(reply, str):
            content = [{"type": "output_text", "text": reply}]
            item |= {"type": "message", "role": "assistant", "content": content}
        else:
            given, tokens = reply["input"], reply.get("tokens", tokens)
            item |= {"name": reply["name"], "call_id": f"call_{serial}"}
            if isinstance(given, str):
                item |= {"type": "custom_tool_call", "input": given}
            else:
                item |= {"type": "function_call", "arguments": json.dumps(given)}
        usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
        response = {"id": f"resp_{serial}"}
        return [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response | {"usage": usage}},
        ]


def _marked(mark: str, text: str) -> list[str]:
    return [mark + line for line in text.splitlines()]


def patch(*lines: str) -> Json:
    return {"name": "apply_patch", "input": "\n".join(["*** Begin Patch", *lines, "*** End Patch"])}


class Gemini(Driver):
    """`gemini -p`, on Google's Gemini API."""

    name = "gemini"
    title = gemini.TITLE

    def prepare(self, model_url: str) -> dict[str, str]:
        self._save(".gemini/settings.json", json.dumps(_GEMINI_SETTINGS))
        self._save(".gemini/trustedFolders.json", json.dumps({str(self.project): "TRUST_FOLDER"}))
        return {
            "GEMINI_API_KEY": KEY,
            "GOOGLE_GEMINI_BASE_URL": model_url,
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }

    def arguments(self, allow: Sequence[str], resume: str | bool | None) -> list[str]:
        return ["--approval-mode", "yolo", *(["--resume", "latest"] if resume else [])]

    def translated(self, tool: str, given: Json) -> Json:
        name = next(theirs for theirs, ours in gemini.TOOLS.items() if ours == tool)
        return {"name": name, "input": given | ({"instruction": "Edit."} if tool == "Edit" else {})}

    def api(self, path: str, request: Json, next_reply: NextReply) -> Answer:
        if path.endswith(":countTokens"):
            return {"totalTokens": 10}
        reply = next_reply()
        part: Json = {"text": reply}
        if not isinstance(reply, str):
            part = {"functionCall": {"name": reply["name"], "args": reply["input"]}}
        answer = {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": 10, "totalTokenCount": 11},
        }
        return [answer] if path.endswith(":streamGenerateContent") else answer


class Copilot(Driver):
    """`copilot -p` in its offline mode, on OpenAI's chat API."""

    name = "copilot"
    title = copilot.TITLE

    def prepare(self, model_url: str) -> dict[str, str]:
        self._save(".copilot/config.json", json.dumps({"trustedFolders": [str(self.project)]}))
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{model_url}/v1",
            "COPILOT_PROVIDER_API_KEY": KEY,
            # The model's name decides which tools edit files.
            "COPILOT_MODEL": self.env.get("COPILOT_MODEL", "claude-sonnet-4.5"),
        }

    def arguments(self, allow: Sequence[str], resume: str | bool | None) -> list[str]:
        return ["--allow-all-tools", *(["--continue"] if resume else [])]

    def translated(self, tool: str, given: Json) -> Json:
        about = {"description": "A scripted call"} if tool == "Bash" else {}
        return {
            "name": _COPILOT_TOOLS[tool],
            "input": shared.restored(given, copilot.FILE_FIELDS) | about,
        }

    def api(self, path: str, request: Json, next_reply: NextReply) -> Answer:
        if not path.endswith("/chat/completions"):
            return None
        reply, serial = next_reply(), uuid.uuid4().hex
        message: Json = {"role": "assistant", "content": reply}
        if not isinstance(reply, str):
            given = reply["input"]
            arguments = given if isinstance(given, str) else json.dumps(given)
            function = {"name": reply["name"], "arguments": arguments}
            call = {"index": 0, "id": f"call_{serial}", "type": "function", "function": function}
            message |= {"content": None, "tool_calls": [call]}
        choice = {"index": 0, "finish_reason": "stop" if isinstance(reply, str) else "tool_calls"}
        usage = {"prompt_tokens": 10, "completion_tokens": 1, "total_tokens": 11}
        head = {"id": f"chatcmpl-{serial}", "created": 0, "model": request["model"], "usage": usage}
        if request.get("stream"):
            chunk = {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]}
            return [head | chunk]
        return head | {"object": "chat.completion", "choices": [choice | {"message": message}]}


DRIVERS: tuple[type[Driver], ...] = (Client, Codex, Gemini, Copilot)
TITLES = {driver.name: driver.title for driver in DRIVERS}
