"""What tests ask of the real clients, beyond what `doctor --live` does."""

import json
import subprocess
import threading

from hookgen.live import claude, codex, copilot, gemini
from hookgen.live.model import ScriptedModel


class ForTests:
    def run(self, *arguments, **options):
        transcript = super().run(*arguments, **options)
        assert transcript.status is not None, f"It ran out of time: {transcript.output[-2000:]}"
        return transcript

    def command(self, *arguments, timeout=120):
        """Run a subcommand that needs no model, such as `plugin validate`."""
        with ScriptedModel(api=self.api) as model:
            return subprocess.run(
                [self.binary, *arguments],
                cwd=self.project,
                env=self.environment(model.url),
                input="",
                capture_output=True,
                text=True,
                timeout=timeout,
            )


class Claude(ForTests, claude.Claude):
    def run(self, *prompt, resume=None, arguments=(), **options):
        """`resume` is a conversation's id, which each transcript has as `session`."""
        resumed = ["--resume", resume] if resume else []
        transcript = super().run(*prompt, arguments=[*arguments, *resumed], **options)
        sessions = [event["session_id"] for event in transcript.events if "session_id" in event]
        transcript.session = sessions[0] if sessions else None
        return transcript

    def compact(self, session, *, arguments=()):
        """Really compact a conversation. The next `run` that resumes it shows the outcome."""
        summary = "<summary>A scripted summary.</summary>"
        return self.run([summary], "/compact", resume=session, arguments=arguments)


class Gemini(ForTests, gemini.Gemini):
    pass


class Copilot(ForTests, copilot.Copilot):
    pass


class Codex(ForTests, codex.Codex):
    def environment(self, model_url):
        """Before each run, the scratch user trusts the hooks that they have not reviewed yet."""
        text = ""
        for hook in self.hooks():
            if hook["trustStatus"] == "untrusted":
                handler, _, content = hook["currentHash"].partition("/")
                key = json.dumps(hook["key"], ensure_ascii=False)
                text += f'[hooks.state.{key}]\ntrusted_hash = "{handler}"\n'
                text += f'trusted_content_hash = "{content}"\n' if content else ""
        with (self.home / ".codex" / "config.toml").open("a", encoding="utf-8") as file:
            file.write(text)
        return super().environment(model_url)

    def hooks(self):
        """What /hooks lists: each has a `key`, a `currentHash` and a `trustStatus`."""
        about = {"clientInfo": {"name": "hookgen", "version": "0"}}
        messages = [
            {"id": 1, "method": "initialize", "params": about},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.project)]}},
        ]
        with subprocess.Popen(
            [self.binary, "app-server"],
            cwd=self.project,
            env=super().environment("http://127.0.0.1:1"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
        ) as server:
            watchdog = threading.Timer(60, server.terminate)
            watchdog.start()
            print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
            answers = (json.loads(line) for line in server.stdout if line.startswith("{"))
            listing = next((answer for answer in answers if answer.get("id") == 2), {})
            server.stdin.close()
            server.stdout.read()
            watchdog.cancel()
        folders = listing.get("result", {}).get("data", [])
        return [hook for folder in folders for hook in folder["hooks"]]


OTHERS = {driver.name: driver for driver in (Codex, Gemini, Copilot)}
