"""Drives `codex exec` against OpenAI's Responses API."""

import json
import re
import shlex
import subprocess
import threading
import uuid
from collections.abc import Callable
from dataclasses import dataclass

from hookgen.agents.agent import Json
from hookgen.live.driver import KEY, Driver
from recipes._runtime.agents.codex import TITLE

# A call after which Codex compacts the conversation, since the model reports a full context.
FILLS_THE_CONTEXT = {"name": "exec_command", "input": {"cmd": "true"}, "tokens": 10_000_000}
# A newer model would get its tools inside one that runs JavaScript.
_CONFIG = """\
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


def patch(*lines: str) -> Json:
    return {"name": "apply_patch", "input": "\n".join(["*** Begin Patch", *lines, "*** End Patch"])}


@dataclass
class Codex(Driver):
    name = "codex"
    title = TITLE
    recipes = (*Driver.recipes, "reinject")

    # Whether the scratch user trusts each hook that they have not reviewed yet.
    trusts_new_hooks: bool = True

    def prepare(self, model_url: str) -> dict[str, str]:
        self._save(".codex/config.toml", _CONFIG.format(project=_quoted(str(self.project))))
        file = self.home / ".codex" / "config.toml"
        text = re.sub(r"http://127.0.0.1:\d+", model_url, file.read_text(encoding="utf-8"))
        for hook in self.hooks(model_url) if self.trusts_new_hooks else ():
            if hook["trustStatus"] == "untrusted":
                handler, _, content = hook["currentHash"].partition("/")
                text += f'[hooks.state.{_quoted(hook["key"])}]\ntrusted_hash = "{handler}"\n'
                text += f'trusted_content_hash = "{content}"\n' * bool(content)
        file.write_text(text, encoding="utf-8")
        return {"SCRIPTED_KEY": KEY}

    def hooks(self, model_url: str = "http://127.0.0.1:1") -> list[Json]:
        """What /hooks lists: each has a `key`, a `currentHash` and a `trustStatus`."""
        client = {"clientInfo": {"name": "hookgen", "version": "0"}}
        messages = [
            {"id": 1, "method": "initialize", "params": client},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.project)]}},
        ]
        with subprocess.Popen(
            [str(self.binary), "app-server"],
            cwd=self.project,
            env=self.environment(model_url),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
        ) as server:
            assert server.stdin and server.stdout
            watchdog = threading.Timer(60, server.terminate)
            watchdog.start()
            print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
            answers = (json.loads(line) for line in server.stdout if line.startswith("{"))
            listing: Json = next((one for one in answers if one.get("id") == 2), {})
            server.stdin.close()
            server.stdout.read()
            watchdog.cancel()
        return [hook for one in listing.get("result", {}).get("data", []) for hook in one["hooks"]]

    def arguments(self, prompt: str, *, resume: bool) -> list[str]:
        return ["exec", "--sandbox", "workspace-write", *["resume", "--last"] * resume, prompt]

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

    def api(
        self, path: str, request: Json, next_reply: Callable[[], str | Json]
    ) -> list[Json] | None:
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


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
