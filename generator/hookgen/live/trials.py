"""Plays a recipe's probes on a stage: with no agent, or through a real one. Both raise Failed."""

import json
import shlex
import uuid
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

from hookgen import documents, process
from hookgen.agents import claude, known, launcher, settings
from hookgen.agents.agent import HookGroups, Json
from hookgen.live.claude import Client
from hookgen.live.codex import FILLS_THE_CONTEXT, Codex
from hookgen.live.driver import Driver, Transcript
from hookgen.live.model import Reply, ScriptedModel, call
from hookgen.live.probes import Failed, ProbeStep, Skipped, Stage
from recipes._runtime.command_hooks import json_object
from recipes._runtime.process import shell

HOOK_SECONDS = 30
AGENT_SECONDS = 90
_SCRIPT_CALL = {"tool_name": "Bash", "tool_input": {"command": "sh script.sh"}}
_APPROVAL = {"ok": True}


def self_test(stage: Stage) -> None:
    """Send the recipe a case that it should pass, and one that it should act on."""
    for title, steps in (("pass", stage.probes.passes), ("act on", stage.probes.acts)):
        turn = {"session_id": str(uuid.uuid4()), "prompt_id": str(uuid.uuid4())}
        try:
            for step in steps:
                _send(step, stage, turn)
        except Failed as error:
            raise Failed(f"on the case that it should {title}, {error}") from None


def _send(step: ProbeStep, stage: Stage, turn: Json) -> None:
    common = {**turn, "cwd": str(stage.project), "tool_use_id": f"toolu_{uuid.uuid4().hex}"}
    answer = ""
    # Recipes act only on the agent's changes, so `write` happens inside a tool call.
    if step.event == "PostToolUse":
        answer += _fire(stage, "PreToolUse", common | step.payload)
        stage.write(step.write)
    elif step.event == "Stop" and step.write:
        answer += _fire(stage, "PreToolUse", common | _SCRIPT_CALL)
        stage.write(step.write)
        answer += _fire(stage, "PostToolUse", common | _SCRIPT_CALL)
    else:
        stage.write(step.write)
    answer += _fire(stage, step.event, common | step.payload)
    if answer and not ("client" in step.expect and step.expect["client"] in answer):
        said = str(json_object(answer.encode()).get("systemMessage") or answer)
        raise Failed(f"it answered {step.event} with: {' '.join(said.split())[:300]}")
    stage.verify(step.expect, {"client": answer})


def _fire(stage: Stage, event: str, payload: Json) -> str:
    """Return all that the event's handler prints, which is nothing if it has none."""
    hooks_file = documents.read_json(stage.folder / "hooks" / "hooks.json")
    handlers = [group["hooks"][0] for group in settings.ours(hooks_file).get(event, [])]
    by_recipe = {launch.only: launch for launch in map(launcher.parse, handlers) if launch}
    launch = by_recipe.get(stage.probes.recipe) or by_recipe.get("")
    if launch is None:
        return ""
    env = {**stage.env, "CLAUDE_PROJECT_DIR": str(stage.project)}
    env["CLAUDE_ENV_FILE"] = str(stage.project / ".claude" / "env.sh")
    done = process.run(
        [shell(), "-c", stage.command(launch, launcher.PLUGIN_ROOT)],
        stdin=json.dumps({**payload, "hook_event_name": event}).encode(),
        cwd=stage.project,
        env=env,
        timeout=HOOK_SECONDS,
    )
    if done.status is None:
        raise Failed(f"it gave no answer in {HOOK_SECONDS} seconds")
    return done.text + done.errors


@dataclass(frozen=True)
class Rehearsal:
    """An installation in one agent, with the handlers that the user's settings give it."""

    driver: type[Driver]
    binary: Path
    # How the handlers spell the installation's folder.
    spelled: str
    # One in each group.
    handlers: HookGroups

    def play(self, stage: Stage) -> None:
        agent = self.driver(self.binary, stage.project, stage.home, stage.env)
        output = stage.top / "output"
        with ScriptedModel() as receiver:
            text = json.dumps({"hooks": self._staged_hooks(stage, receiver.hook_url, output)})
            stage.write({known.AGENTS.get(agent.name, claude.AGENT).project_file: text})
            for index, step in enumerate(stage.probes.live):
                output.write_bytes(b"")
                run = _prompt(step, agent, resume=index > 0)
                reported = "\n".join(str(hook.get("output")) for hook in run.hooks())
                heard = {
                    "model": "\n".join(map(run.shown, range(len(run.requests)))),
                    "client": reported + output.read_text("utf-8", "replace"),
                }
                if run.status and not any(heard.values()):
                    # Another program may share the name of an agent that the user did not name.
                    kind = Failed if self.driver is Client else Skipped
                    cause = _end_of(run.output) or f"exit status {run.status}"
                    raise kind(f"{agent.title} did not start ({cause})")
                if receiver.hook_url in text:
                    heard["address"] = "\n".join(receiver.posts)
                try:
                    stage.verify(step.expect, heard)
                except Failed as error:
                    crashed = [hook for hook in run.hooks() if hook.get("outcome") == "error"]
                    causes = [_end_of(str(hook.get("stderr"))) for hook in crashed[:1]]
                    raise Failed("; ".join([str(error), *causes])) from None

    def _staged_hooks(self, stage: Stage, url: str, output: Path) -> HookGroups:
        """Return the handlers that serve the stage's recipe, pointed at its copy and at `url`."""
        hooks: HookGroups = {}
        for event, groups in self.handlers.items():
            for group in groups:
                handler = dict(group["hooks"][0])
                if launch := launcher.parse(handler):
                    line = stage.command(launch, self.spelled)
                    # Only Claude Code reports what a hook printed.
                    copied = f"({line}) | tee -a {shlex.quote(output.as_posix())}"
                    handler["command"] = line if self.driver is Client else copied
                elif handler.get("statusMessage") != launcher.STATUS_MARK + stage.probes.recipe:
                    continue
                elif handler.get("type") == "http":
                    handler["url"] = url
                hooks.setdefault(event, []).append(group | {"hooks": [handler]})
        return hooks


def _prompt(step: ProbeStep, agent: Driver, *, resume: bool) -> Transcript:
    prompt = step.prompt
    turns = [t if isinstance(t, str) else call(t["tool"], **t["input"]) for t in step.turns]
    if prompt == "/compact" and isinstance(agent, Codex):
        prompt, turns = "go", [FILLS_THE_CONTEXT, *turns]
    replies, verdicts = iter(turns), iter([step.verdict or _APPROVAL])

    def reply(request: Json) -> Reply:
        if any(tool.get("name") == "StructuredOutput" for tool in request["tools"]):
            return call("StructuredOutput", **next(verdicts, _APPROVAL))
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


def _end_of(output: str) -> str:
    return " ".join(output.split())[-200:]
