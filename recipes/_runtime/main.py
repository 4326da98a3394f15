"""The entry point of every handler: `<folder> <event> [arguments]`, with the payload on stdin."""

from __future__ import annotations

import gc
import json
import os
import sys

from recipes._runtime import config, dispatch, log, state
from recipes._runtime.agents import claude
from recipes._runtime.decision import Decision
from recipes._runtime.errors import BadInput
from recipes._runtime.event import Event, Json


def main() -> None:
    # The process is too short-lived to gain from collecting cycles.
    gc.disable()
    folder, name, *arguments = sys.argv[1:]
    # One stray print would void the answer, so only this function keeps the real stdout.
    stdout = os.dup(1)
    os.dup2(2, 1)
    if not os.access(folder, os.W_OK):
        sys.pycache_prefix = os.path.join(state.root(), "bytecode")
    decision = answer(os.path.normpath(folder), name, arguments, sys.stdin.buffer.read())
    status, output, errors = claude.encode(name, decision, rewake="--only" in arguments)
    with open(stdout, "wb") as stream:
        stream.write(output.encode())
    sys.stdout.flush()
    sys.stderr.buffer.write(errors.encode())
    sys.stderr.flush()
    # Tearing the interpreter down takes a tenth of the whole run, and has nothing left to do.
    os._exit(status)


def answer(folder: str, name: str, arguments: list[str], raw: bytes) -> Decision:
    """Run the recipes for one event, and log it."""
    run = log.Run(name)
    problems: list[str] = []
    defaults = config.defaults(folder, problems)
    steps = dispatch.steps(defaults, name, arguments)
    try:
        event = Event(name, json.loads(raw), folder)
    except (BadInput, ValueError, RecursionError, OSError) as error:
        cause = str(error) if isinstance(error, BadInput) else "the input is not JSON"
        decision = _unreadable(name, steps, cause)
        run.start(project=os.environ.get("CLAUDE_PROJECT_DIR", ""), source=folder)
        outcome = decision.verdict or "error"
        run.end(outcome, [{"recipe": "_runtime", "decision": outcome, "ms": 0, "error": cause}])
        return decision
    run.start(
        project=event.project,
        source=folder,
        session=event.session,
        tool=event.tool,
        file=event.file,
    )
    event.config = config.layered(defaults, folder, event.project, problems)
    news = [f"hookgen: {text}" for text in problems[:10] if state.first_time(event.session, text)]
    event.so_far = Decision(message="\n".join(news))
    records = dispatch.run(event, steps)
    failed = any("error" in record for record in records)
    run.end(event.so_far.verdict or ("error" if failed else "pass"), records)
    return event.so_far


def _unreadable(name: str, steps: list[Json], cause: str) -> Decision:
    text = f"hookgen could not read this {name} event: {cause}. Run: hookgen doctor"
    if any(step.get("on_failure") == "ask" for step in steps):
        return Decision("ask", f"{text}\nThis call was not checked.", rule="failed")
    return Decision(message=text)
