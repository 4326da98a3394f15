"""Runs one recipe, with no client, on a case that it should pass and one that it should act on."""

import json
import uuid
from pathlib import Path

from hookgen import documents, process
from hookgen.agents import launcher, settings
from hookgen.agents.agent import Json
from hookgen.live import stage
from hookgen.live.probes import Failed, ProbeStep
from hookgen.live.stage import Stage
from recipes._runtime.process import shell

TIMEOUT_SECONDS = 30
_SCRIPT_CALL = {"tool_name": "Bash", "tool_input": {"command": "sh script.sh"}}


def run(folder: Path, python: str, recipe: str) -> None:
    """Raises Failed."""
    with stage.built(folder, python, recipe) as scratch:
        for title, steps in (("pass", scratch.probes.passes), ("act on", scratch.probes.acts)):
            turn = {"session_id": str(uuid.uuid4()), "prompt_id": str(uuid.uuid4())}
            try:
                for step in steps:
                    _take(step, scratch, turn)
            except Failed as error:
                raise Failed(f"on the case that it should {title}, {error}") from None


def _take(step: ProbeStep, scratch: Stage, turn: Json) -> None:
    """Recipes act only on the agent's changes, so `write` happens inside a tool call."""
    common = {**turn, "cwd": str(scratch.project), "tool_use_id": f"toolu_{uuid.uuid4().hex}"}
    answer = ""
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
    if answer and not ("client" in step.expect and step.expect["client"] in answer):
        raise Failed(f"it answered {step.event} with: {_gist(answer)}")
    scratch.verify(step.expect, {"client": answer})


def _fire(scratch: Stage, event: str, payload: Json) -> str:
    """Return all that the event's handler prints, which is nothing if it has none."""
    hooks_file = documents.read_json(scratch.folder / "hooks" / "hooks.json")
    groups = settings.ours(hooks_file).get(event, [])
    handlers = [group["hooks"][0] for group in groups]
    by_recipe = {launch.only: launch for launch in map(launcher.parse, handlers) if launch}
    launch = by_recipe.get(scratch.probes.recipe) or by_recipe.get("")
    if launch is None:
        return ""
    env = {
        **scratch.env,
        "CLAUDE_PROJECT_DIR": str(scratch.project),
        "CLAUDE_ENV_FILE": str(scratch.project / ".claude" / "env.sh"),
    }
    done = process.run(
        [shell(), "-c", scratch.command(launch, launcher.PLUGIN_ROOT)],
        stdin=json.dumps({**payload, "hook_event_name": event}).encode(),
        cwd=scratch.project,
        env=env,
        timeout=TIMEOUT_SECONDS,
    )
    if done.status is None:
        raise Failed(f"it gave no answer in {TIMEOUT_SECONDS} seconds")
    return done.text + done.errors


def _gist(answer: str) -> str:
    try:
        message = json.loads(answer).get("systemMessage")
    except (ValueError, AttributeError):
        message = None
    return " ".join(str(message or answer).split())[:300]
