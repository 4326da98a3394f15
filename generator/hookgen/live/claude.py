"""Drives Claude Code against a scripted model."""

from collections.abc import Sequence

from hookgen.agents.agent import Json
from hookgen.live.driver import KEY, Driver
from hookgen.live.model import Answer, NextReply, messages_api
from recipes._runtime.agents import claude


class Claude(Driver):
    """`claude -p`, on Anthropic's Messages API."""

    name = "claude"
    title = claude.TITLE
    recipes = None
    # Without this, the client may start in auto mode, which asks a model for permissions.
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

    def arguments(self, allow: Sequence[str], resume: bool) -> list[str]:
        words = ["-p", "--verbose", "--output-format", "stream-json", "--include-hook-events"]
        if allow:
            words += ["--allowedTools", ",".join(allow)]
        if resume:
            words.append("--continue")
        return words

    def api(self, path: str, request: Json, next_reply: NextReply) -> Answer:
        return messages_api(path, request, next_reply)
