"""Drives Codex against a scripted model."""

import json
import re
import shlex
import uuid
from collections.abc import Sequence

from hookgen.agents.agent import Json
from hookgen.live.driver import KEY, TOOLS, Driver
from hookgen.live.model import Answer, NextReply, ToolCall
from recipes._runtime.agents import codex

# A call after which Codex compacts the conversation, since the model reports a full context.
FILLS_THE_CONTEXT = ToolCall("exec_command", {"cmd": "true"}, tokens=10_000_000)
# With a newer model, Codex offers its tools only through a tool that runs JavaScript.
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
        # The model's port changes with each run. Edit only that, since Codex adds to this file.
        file = self.home / ".codex" / "config.toml"
        text = re.sub(r"http://127.0.0.1:\d+", model_url, file.read_text(encoding="utf-8"))
        file.write_text(text, encoding="utf-8")
        return {"SCRIPTED_KEY": KEY}

    def arguments(self, allow: Sequence[str], resume: bool) -> list[str]:
        resumed = ["resume", "--last"] if resume else []
        return ["exec", "--sandbox", "workspace-write", *resumed, "-"]

    def api(self, path: str, request: Json, next_reply: NextReply) -> Answer:
        if not path.endswith("/responses"):
            return None
        reply, serial, tokens = next_reply(), uuid.uuid4().hex, 10
        item: Json = {"id": f"item_{serial}"}
        if isinstance(reply, str):
            content = [{"type": "output_text", "text": reply}]
            item |= {"type": "message", "role": "assistant", "content": content}
        else:
            call = _translated(reply)
            tokens = call.tokens
            item |= {"name": call.name, "call_id": f"call_{serial}"}
            if call.text:
                item |= {"type": "custom_tool_call", "input": call.text}
            else:
                item |= {"type": "function_call", "arguments": call.arguments}
        usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
        response = {"id": f"resp_{serial}"}
        return [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response | {"usage": usage}},
        ]


def _translated(call: ToolCall) -> ToolCall:
    given, path = call.input, call.input.get("file_path", "")
    if call.name not in TOOLS:
        return call
    if call.name == "Write":
        return patch(f"*** Add File: {path}", *_marked("+", given["content"]))
    if call.name == "Edit":
        changes = [*_marked("-", given["old_string"]), *_marked("+", given["new_string"])]
        return patch(f"*** Update File: {path}", "@@", *changes)
    command = given["command"] if call.name == "Bash" else f"cat {shlex.quote(path)}"
    # By default Codex waits only ten seconds for a command, too little on a busy machine.
    return ToolCall("exec_command", {"cmd": command, "yield_time_ms": 30_000})


def _marked(mark: str, text: str) -> list[str]:
    return [mark + line for line in text.splitlines()]


def patch(*lines: str) -> ToolCall:
    return ToolCall("apply_patch", {}, "\n".join(["*** Begin Patch", *lines, "*** End Patch"]))
