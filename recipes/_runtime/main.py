"""The entry point of every handler: `<folder> <event> [arguments]`, with the payload on stdin."""

from __future__ import annotations

import json
import os
import sys

from recipes._runtime import Event, agents, config, dispatch, log, schedule, state
from recipes._runtime.agents import claude
from recipes._runtime.schedule import RecipeStep
from recipes._runtime.terms import BadInput, Decision, Json

# Enough for a 10 MB file, which the payload after a write holds twice.
MAX_BYTES = 32_000_000
MAX_PROBLEMS = 10


def main() -> None:
    folder, name, *arguments = sys.argv[1:]
    # A recipe's print() would corrupt the JSON answer, so send its output to stderr.
    stdout = os.dup(1)
    os.dup2(2, 1)
    # A plugin that is hookgen's own repository has ordinary modules, and no bundle.
    if not os.access(folder, os.W_OK) and not os.path.exists(os.path.join(folder, "hooks.bundle")):
        sys.pycache_prefix = os.path.join(state.root(), "bytecode")
    status, output, errors = respond(os.path.abspath(folder), name, arguments)
    with open(stdout, "wb") as stream:
        stream.write(output.encode())
    sys.stdout.flush()
    sys.stderr.buffer.write(errors.encode())
    sys.stderr.flush()
    # Tearing the interpreter down takes a tenth of the whole run, and has nothing left to do.
    os._exit(status)


def respond(folder: str, name: str, arguments: list[str]) -> tuple[int, str, str]:
    """Run the recipes for the event on stdin, and log it. Returns the exit status and output."""
    run = log.RunRecord(name)
    problems: list[str] = []
    defaults = config.defaults(folder, problems)
    first = next((i for i, word in enumerate(arguments) if word in ("--only", "--own")), None)
    steps = schedule.steps(defaults, name, [] if first is None else arguments[first:])
    agent = dict(zip(arguments, arguments[1:first])).get("--agent", "")
    payload: Json = {}
    try:
        payload = _read()
        agent = agent or agents.identify(payload)
        event = _event(agent, name, payload, folder)
    except (BadInput, OSError) as error:
        agent = agent or agents.identify(payload)
        decision = _unreadable(name, steps, str(error))
        outcome = decision.verdict or "error"
        run.start(project=claude.started_in(), source=folder, agent=agent)
        record = {"recipe": "_runtime", "decision": outcome, "ms": 0, "error": str(error)}
        run.end(outcome, [record])
        return _encoded(agent, name, decision, payload)
    if event is None:
        run.start(project=claude.started_in(), source=folder, agent=agent)
        run.end("pass", [])
        return 0, "", ""
    about = {"session": event.session, "tool": event.tool, "file": event.file, "agent": agent}
    is_alone = "--only" in arguments
    mode = "background" if is_alone else ""
    run.start(project=event.project, source=folder, call=event.call_id, mode=mode, **about)
    if is_alone and agent != "claude":
        problems += [f"{step.recipe} works only in {claude.TITLE}." for step in steps]
        steps = []
    event.config = config.layered(defaults, folder, event.project, problems)
    event.so_far = _notices(event, problems)
    records = dispatch.run(event, steps)
    failed = any("error" in record for record in records)
    run.end(event.so_far.verdict or ("error" if failed else "pass"), records)
    if is_alone and event.so_far.verdict in claude.REFUSALS:
        return claude.by_exit_status(event.so_far)
    return _encoded(agent, name, event.so_far, payload)


def _notices(event: Event, problems: list[str]) -> Decision:
    """Tell the user what is wrong with the configuration, once in a conversation."""
    texts = problems[:MAX_PROBLEMS]
    if event.config.untrusted:
        texts.append(
            f"this repository is not trusted, because {event.config.untrusted}. Its "
            "configuration can only add protection, and its formatters and checks are not run."
        )
    elif event.config.weakened:
        texts.append(
            "this repository's configuration weakens your guard "
            f"({', '.join(event.config.weakened)}). To follow only the repositories that you list, "
            "set trusted_folders in ~/.claude/hookgen.json."
        )
    new = [f"hookgen: {text}" for text in texts if state.first_time(event.session, text)]
    return Decision(message="\n".join(new))


def _read() -> Json:
    try:
        raw = sys.stdin.buffer.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            raise MemoryError
        payload = json.loads(raw)
    except MemoryError:
        # Read the rest, or the agent gets a broken pipe and reports that the hook failed.
        while sys.stdin.buffer.read(65536):
            pass
        raise BadInput(f"the input is too large (the limit is {MAX_BYTES // 10**6} MB)") from None
    except (ValueError, RecursionError):
        raise BadInput("the input is not JSON") from None
    if not isinstance(payload, dict):
        raise BadInput("the input is not a JSON object")
    return payload


def _event(agent: str, name: str, payload: Json, folder: str) -> Event | None:
    """Return None if the recipes have nothing to do, as under an agent that is not supported."""
    translated = agents.module(agent).translate(name, payload) if agent in agents.NAMES else None
    if translated is None:
        return None
    event = Event(name, translated[0], folder, agent)
    if translated[1]:
        event.touch(translated[1])
    return event


def _encoded(agent: str, name: str, decision: Decision, payload: Json) -> tuple[int, str, str]:
    answer: tuple[int, str, str] = agents.module(agent).encode(name, decision, payload)
    return answer


def _unreadable(name: str, steps: list[RecipeStep], cause: str) -> Decision:
    text = f"hookgen could not read this {name} event: {cause}. Run: hookgen doctor"
    if any(step.asks_on_failure for step in steps):
        return Decision("ask", f"{text}\nThis call was not checked.", rule="failed")
    return Decision(message=text)
