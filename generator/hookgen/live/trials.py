"""Runs a recipe's probes, either with no agent or through a real one. Both raise Failed."""

import json
import shlex
import uuid
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

from hookgen import documents, process
from hookgen.agents import claude, known, launcher, settings
from hookgen.agents.agent import HookGroups, Json
from hookgen.live.claude import Claude
from hookgen.live.codex import FILLS_THE_CONTEXT, Codex
from hookgen.live.driver import Driver, Transcript
from hookgen.live.model import Reply, ScriptedModel, ToolCall
from hookgen.live.probes import Expected, ProbeStep
from hookgen.live.scratch import Failed, ScratchProject, Skipped
from recipes._runtime.command_hooks import json_object
from recipes._runtime.process import shell

HOOK_SECONDS = 30
AGENT_SECONDS = 90
_SCRIPT_CALL = {"tool_name": "Bash", "tool_input": {"command": "sh script.sh"}}
_APPROVAL = {"ok": True}


def self_test(scratch: ScratchProject) -> None:
    """Send the recipe a case that it should pass, and one that it should act on."""
    for title, steps in (("pass", scratch.probes.passes), ("act on", scratch.probes.acts)):
        turn = {"session_id": str(uuid.uuid4()), "prompt_id": str(uuid.uuid4())}
        try:
            for step in steps:
                _send(step, scratch, turn)
        except Failed as error:
            raise Failed(f"on the case that it should {title}, {error}") from None


def _send(step: ProbeStep, scratch: ScratchProject, turn: Json) -> None:
    common = {**turn, "cwd": str(scratch.root), "tool_use_id": f"toolu_{uuid.uuid4().hex}"}
    answer = ""
    # Recipes act only on the agent's changes, so `write` happens inside a tool call.
    if step.event == "PostToolUse":
        answer += _fire(scratch, "PreToolUse", common | step.payload)
        scratch.write(step.write)
    elif step.event == "Stop" and step.write:
        answer += _fire(scratch, "PreToolUse", common | _SCRIPT_CALL)
        scratch.write(step.write)
        answer += _fire(scratch, "PostToolUse", common | _SCRIPT_CALL)
    else:
        scratch.write(step.write)
    answer += _fire(scratch, step.event, common | step.payload)
    if answer and (step.expect.client is None or step.expect.client not in answer):
        said = str(json_object(answer.encode()).get("systemMessage") or answer)
        raise Failed(f"it answered {step.event} with: {' '.join(said.split())[:300]}")
    _require_text(step.expect.client, "client", answer)
    scratch.require_files(step.expect.files)


def _fire(scratch: ScratchProject, event: str, payload: Json) -> str:
    """Return all that the event's handler prints, which is nothing if it has none."""
    hooks_file = documents.read_json(scratch.folder / "hooks" / "hooks.json")
    handlers = [group["hooks"][0] for group in settings.ours(hooks_file).get(event, [])]
    by_recipe = {launch.only: launch for launch in map(launcher.parse, handlers) if launch}
    # A recipe has either a handler of its own, or a part in the event's shared one.
    launch = by_recipe.get(scratch.probes.recipe) or by_recipe.get("")
    if launch is None:
        return ""
    env = {**scratch.env, "CLAUDE_PROJECT_DIR": str(scratch.root)}
    env["CLAUDE_ENV_FILE"] = str(scratch.root / ".claude" / "env.sh")
    done = process.run(
        [shell(), "-c", scratch.command(launch, launcher.PLUGIN_ROOT)],
        stdin=json.dumps({**payload, "hook_event_name": event}).encode(),
        cwd=scratch.root,
        env=env,
        timeout=HOOK_SECONDS,
    )
    if done.status is None:
        raise Failed(f"it gave no answer in {HOOK_SECONDS} seconds")
    return done.text + done.errors


@dataclass(frozen=True)
class LiveTrial:
    """An installation in one agent, with the handlers that the user's settings give it."""

    driver: type[Driver]
    binary: Path
    # How the handlers spell the installation's folder.
    spelled: str
    # One in each group.
    handlers: HookGroups

    def run(self, scratch: ScratchProject) -> None:
        agent = self.driver(self.binary, scratch.root, scratch.home, scratch.env)
        output = scratch.top / "output"
        with ScriptedModel() as receiver:
            text = json.dumps({"hooks": self._redirected(scratch, receiver.hook_url, output)})
            scratch.write({known.AGENTS.get(agent.name, claude.AGENT).project_file: text})
            for index, step in enumerate(scratch.probes.live):
                output.write_bytes(b"")
                run = _prompt(step, agent, resume=index > 0)
                try:
                    self._require_effect(step.expect, run, output.read_text("utf-8", "replace"))
                    if receiver.hook_url in text:
                        _require_text(step.expect.address, "address", "\n".join(receiver.posts))
                    scratch.require_files(step.expect.files)
                except Failed as error:
                    for hook in run.hooks():
                        if hook.get("outcome") == "error":
                            raise Failed(f"{error}; {_end_of(str(hook.get('stderr')))}") from None
                    raise

    def _require_effect(self, expect: Expected, run: Transcript, printed: str) -> None:
        printed += "\n".join(str(hook.get("output")) for hook in run.hooks())
        if run.status and not run.requests and not printed:
            # The other agents are found by name, so this may be an unrelated program.
            kind = Failed if self.driver is Claude else Skipped
            cause = _end_of(run.output) or f"exit status {run.status}"
            raise kind(f"{self.driver.title} did not start ({cause})")
        shown = "\n".join(run.shown(index) for index in range(len(run.requests)))
        _require_text(expect.model, "model", shown)
        if expect.model_lacks and expect.model_lacks in shown:
            raise Failed(f'"{expect.model_lacks}" reached the model')
        _require_text(expect.client, "client", printed)

    def _redirected(self, scratch: ScratchProject, url: str, output: Path) -> HookGroups:
        """Return the handlers of the recipe on trial, pointed at the scratch copy and at `url`."""
        hooks: HookGroups = {}
        for event, groups in self.handlers.items():
            for group in groups:
                handler = dict(group["hooks"][0])
                if launch := launcher.parse(handler):
                    line = scratch.command(launch, self.spelled)
                    # Only Claude Code reports what a hook printed.
                    copied = f"({line}) | tee -a {shlex.quote(output.as_posix())}"
                    handler["command"] = line if self.driver is Claude else copied
                elif handler.get("statusMessage") != launcher.STATUS_MARK + scratch.probes.recipe:
                    continue
                elif handler.get("type") == "http":
                    handler["url"] = url
                hooks.setdefault(event, []).append(group | {"hooks": [handler]})
        return hooks


def _prompt(step: ProbeStep, agent: Driver, *, resume: bool) -> Transcript:
    prompt, turns = step.prompt, step.turns
    if prompt == "/compact" and isinstance(agent, Codex):
        prompt, turns = "go", [FILLS_THE_CONTEXT, *turns]
    replies, verdicts = iter(turns), iter([step.verdict or _APPROVAL])

    def reply(request: Json) -> Reply:
        # An `agent` handler asks for its verdict through this tool.
        if any(tool.get("name") == "StructuredOutput" for tool in request["tools"]):
            return ToolCall("StructuredOutput", next(verdicts, _APPROVAL))
        return next(replies, "done")

    transcript = agent.run(
        repeat(reply),
        prompt,
        allow=step.allow,
        arguments=agent.probe_arguments,
        resume=resume,
        aside=lambda request: json.dumps(next(verdicts, _APPROVAL)),
        timeout=AGENT_SECONDS,
    )
    if transcript.status is None:
        raise Failed(f"no answer in {AGENT_SECONDS} seconds")
    return transcript


def _require_text(wanted: str | None, who: str, received: str) -> None:
    if wanted and wanted not in received:
        raise Failed(f'"{wanted}" is missing from what the {who} got')


def _end_of(output: str) -> str:
    return " ".join(output.split())[-200:]
