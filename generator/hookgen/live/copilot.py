"""Drives Copilot CLI against a scripted model."""

import json
import uuid
from collections.abc import Sequence

from hookgen.agents.agent import Json
from hookgen.live.driver import KEY, Driver
from hookgen.live.model import Answer, NextReply, ToolCall
from recipes._runtime.agents import copilot, shared

_COPILOT_TOOLS = {"Bash": "bash", "Read": "view", "Write": "create", "Edit": "edit"}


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

    def arguments(self, allow: Sequence[str], resume: bool) -> list[str]:
        return ["--allow-all-tools", *(["--continue"] if resume else [])]

    def api(self, path: str, request: Json, next_reply: NextReply) -> Answer:
        if not path.endswith("/chat/completions"):
            return None
        reply, serial = next_reply(), uuid.uuid4().hex
        message: Json = {"role": "assistant", "content": reply}
        if not isinstance(reply, str):
            own = _translated(reply)
            function = {"name": own.name, "arguments": own.arguments}
            call = {"index": 0, "id": f"call_{serial}", "type": "function", "function": function}
            message |= {"content": None, "tool_calls": [call]}
        choice = {"index": 0, "finish_reason": "stop" if isinstance(reply, str) else "tool_calls"}
        usage = {"prompt_tokens": 10, "completion_tokens": 1, "total_tokens": 11}
        head = {"id": f"chatcmpl-{serial}", "created": 0, "model": request["model"], "usage": usage}
        if request.get("stream"):
            chunk = {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]}
            return [head | chunk]
        return head | {"object": "chat.completion", "choices": [choice | {"message": message}]}


def _translated(call: ToolCall) -> ToolCall:
    if call.name not in _COPILOT_TOOLS:
        return call
    given = shared.restored(call.input, copilot.FILE_FIELDS)
    if call.name == "Bash":
        given["description"] = "A scripted call"
    return ToolCall(_COPILOT_TOOLS[call.name], given)
