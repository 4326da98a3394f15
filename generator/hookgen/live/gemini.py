"""Drives Gemini CLI against a scripted model."""

import json
from collections.abc import Sequence

from hookgen.agents.agent import Json
from hookgen.live.driver import KEY, Driver
from hookgen.live.model import Answer, NextReply
from recipes._runtime.agents import gemini

_GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    # A fixed model needs no request to choose one.
    "model": {"name": "gemini-2.5-pro"},
}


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
