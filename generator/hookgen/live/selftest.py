"""Runs one recipe, with no client, on a case that it should pass and one that it should act on."""

import json
import subprocess
import uuid
from pathlib import Path

from hookgen import documents
from hookgen.agents import launcher
from hookgen.agents.agent import Json
from hookgen.live import stage
from hookgen.live.probes import Failed, Probes, filled
from hookgen.live.stage import Stage
from recipes._runtime import process

TIMEOUT_SECONDS = 30


def run(folder: Path, python: str, probes: Probes) -> None:
    """Raises Failed."""
    with stage.built(folder, python, probes) as scratch:
        for title, steps in (("pass", probes.passes), ("act on", probes.acts)):
            turn = {"session_id": str(uuid.uuid4()), "prompt_id": str(uuid.uuid4())}
            try:
                for step in filled(steps, scratch.names):
                    _take(step, scratch, probes.recipe, turn)
            except Failed as error:
                raise Failed(f"on the case that it should {title}, {error}") from None


def _take(step: Json, scratch: Stage, recipe: str, turn: Json) -> None:
    scratch.write(step.get("write", {}))
    event = step["event"]
    payload = {**turn, "cwd": str(scratch.project), "hook_event_name": event}
    answer = _fire(scratch, recipe, event, {**payload, **step.get("payload", {})})
    expect = step.get("expect", {})
    if answer and not ("client" in expect and expect["client"] in answer):
        raise Failed(f"it answered {event} with: {_gist(answer)}")
    scratch.verify(expect, {"client": answer})


def _fire(scratch: Stage, recipe: str, event: str, payload: Json) -> str:
    """All that the event's handler prints."""
    wiring = documents.read_json(scratch.folder / "hooks" / "hooks.json").get("hooks", {})
    listed = [one for group in wiring.get(event, []) for one in group["hooks"]]
    by_recipe = {launch.only: launch for launch in map(launcher.parse, listed) if launch}
    launch = by_recipe.get(recipe) or by_recipe.get("")
    if launch is None:
        raise Failed(f"hooks.json has no {event} handler")
    handler = scratch.staged(launch, launcher.PLUGIN_ROOT).fields()
    start = [] if "args" in handler else [process.shell(), "-c"]
    env = {
        **scratch.env,
        "CLAUDE_PROJECT_DIR": str(scratch.project),
        "CLAUDE_ENV_FILE": str(scratch.project / ".claude" / "env.sh"),
    }
    done = subprocess.run(
        [*start, handler["command"], *handler.get("args", [])],
        input=json.dumps(payload),
        cwd=scratch.project,
        env=env,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=TIMEOUT_SECONDS,
        check=False,
    )
    return done.stdout + done.stderr


def _gist(answer: str) -> str:
    try:
        message = json.loads(answer).get("systemMessage")
    except (ValueError, AttributeError):
        message = None
    return " ".join(str(message or answer).split())[:300]
