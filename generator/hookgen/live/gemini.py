"""Drives Gemini CLI against a scripted model."""

import json
from collections.abc import Sequence

from hookgen.agents.agent import Json
from hookgen.live.driver import KEY, Driver
from hookgen.live.model import Answer, NextReply
from recipes._runtime.agents import gemini

# Gemini CLI's name for each of Claude Code's tools.
TOOL_NAMES = {claudes: own for own, claudes in gemini.TOOLS.items()}
_GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    # Without a fixed model, Gemini CLI first asks a model which one to use.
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

    def arguments(self, allow: Sequence[str], resume: bool) -> list[str]:
        return ["--approval-mode", "yolo", *(["--resume", "latest"] if resume else [])]

    def api(self, path: str, request: Json, next_reply: NextReply) -> Answer:
        if path.endswith(":countTokens"):
            return {"totalTokens": 10}
        reply = next_reply()
        part: Json = {"text": reply}
        if not isinstance(reply, str):
            name = TOOL_NAMES.get(reply.name, reply.name)
            required = {"instruction": "Edit."} if reply.name == "Edit" else {}
            part = {"functionCall": {"name": name, "args": reply.input | required}}
        answer = {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": 10, "totalTokenCount": 11},
        }
        return [answer] if path.endswith(":streamGenerateContent") else answer
