"""Puts each recipe of a copy through its probes: alone, or in the real agents."""

import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from hookgen.agents import known
from hookgen.agents.agent import Wiring
from hookgen.doctor import other_agents
from hookgen.doctor.installed import code, interpreter
from hookgen.doctor.installed.copy import Copy
from hookgen.doctor.other_agents import Prover
from hookgen.doctor.setup import Setup
from hookgen.errors import HookgenError
from hookgen.install.scopes import HOOKS_FILE
from hookgen.live import probes, rehearsal, selftest
from hookgen.live.probes import Failed, Outcome, Probes

AT_ONCE = 4
_ROUTING = ("ANTHROPIC_", "CLAUDE_CODE_USE_")


def self_tests(copy: Copy) -> Iterator[Outcome]:
    return _outcomes(copy, partial(_self_test, copy, code.runnable(copy)))


def provers(copy: Copy, claude: Path | None) -> dict[str, Prover]:
    """What plays a probe in each agent that is installed and wired, by the agent's name."""
    found: dict[str, Prover] = {}
    if claude and known.DEFAULT in (copy.answers.get("agents") or [known.DEFAULT]):
        found[known.DEFAULT] = partial(_live, copy, claude)
    if copy.installation:
        # What is wrong with the answers or an own recipe has been reported.
        with suppress(HookgenError):
            site = copy.installation.site(copy.answers)
            found |= other_agents.provers(site, partial(_executable, copy))
    return found


def live(copy: Copy, claude: Path | None) -> Iterator[Outcome]:
    for agent, prove in provers(copy, claude).items():
        yield from (replace(outcome, agent=agent) for outcome in _outcomes(copy, prove))


def refuse_if_managed_account(setup: Setup) -> None:
    """Managed settings apply in any HOME, and could send the probes to a real, paid model."""
    for source in setup.sources:
        env = source.document.value.get("env")
        routed = isinstance(env, dict) and any(name.startswith(_ROUTING) for name in env)
        if source.scope == "managed" and source.path.name != "remote-settings.json" and routed:
            raise HookgenError(f"{source.path} chooses the model's address, so --live cannot run.")


def _outcomes(copy: Copy, prove: Prover) -> Iterator[Outcome]:
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        yield from pool.map(partial(_outcome, copy, prove), copy.recipes + copy.own_recipes)
    finally:
        pool.shutdown(cancel_futures=True)


def _outcome(copy: Copy, prove: Prover, recipe: str) -> Outcome:
    if recipe in copy.disabled:
        return Outcome(recipe, "off", "switched off in the configuration")
    found = probes.load(recipe) if recipe in copy.recipes else None
    if found is None:
        return Outcome(recipe, "skipped", "hookgen has no probe for it")
    try:
        return prove(found)
    except (Failed, HookgenError) as error:
        return Outcome(recipe, "failed", str(error))
    except subprocess.TimeoutExpired as error:
        return Outcome(recipe, "failed", f"no answer in {error.timeout:.0f} seconds")
    except (OSError, subprocess.CalledProcessError) as error:
        return Outcome(recipe, "skipped", f"no scratch project could be made ({error})")


def _executable(copy: Copy) -> str:
    if not copy.generated(HOOKS_FILE):
        raise Failed("hooks.json is damaged")
    if python := interpreter.find(copy):
        return python.executable
    raise Failed("its Python does not start")


def _self_test(copy: Copy, folder: Path | None, found: Probes) -> Outcome:
    if folder is None:
        return Outcome(found.recipe, "skipped", "it is the project's code: use --run-hooks")
    if not found.acts:
        return Outcome(found.recipe, "skipped", "only the client can run it: use --live")
    selftest.run(folder, _executable(copy), found)
    return Outcome(found.recipe, "ok", found.shows)


def _live(copy: Copy, claude: Path, found: Probes) -> Outcome:
    _check_wiring(copy, found.recipe)
    if not found.live:
        return Outcome(found.recipe, "skipped", "claude -p cannot show it")
    wiring: Wiring = {}
    for hook in copy.hooks:
        if not copy.setup.off_because(hook):
            group = {"matcher": hook.matcher, "hooks": [hook.handler]}
            wiring.setdefault(hook.event, []).append(group)
    wired = rehearsal.Wired(copy.folder, copy.spelled, _executable(copy), wiring)
    rehearsal.in_claude_code(claude, wired, found)
    return Outcome(found.recipe, "ok", found.shows)


def _check_wiring(copy: Copy, recipe: str) -> None:
    """A probe cannot fire every event, nor tell a wrong interpreter from its stand-in."""
    for event, matcher in copy.events_of(recipe).items():
        hooks = [hook for hook in copy.hooks if hook.event == event and hook.type == "command"]
        if not hooks:
            raise Failed(f"it is not wired to {event}")
        if reason := copy.setup.off_because(hooks[0]):
            raise Failed(f"its {event} hook does not load ({reason})")
        named = {hook.handler["command"] for hook in hooks if "args" in hook.handler}
        if wrong := named.difference(interpreter.commands(copy)):
            raise Failed(f"its {event} hook starts {wrong.pop()}")
        if not matcher and not any(hook.matches_all for hook in hooks):
            raise Failed(f"its {event} hook has a matcher, and must have none")
        for name in filter(None, matcher.split("|")):
            if not any(hook.matches(name) for hook in hooks):
                raise Failed(f"its {event} hook does not match {name}")
