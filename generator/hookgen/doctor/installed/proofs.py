"""Puts each recipe of a copy through its probes: alone, or under the real client."""

import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from hookgen.doctor.installed.copy import Copy
from hookgen.doctor.setup import Setup
from hookgen.errors import HookgenError
from hookgen.live import probes, selftest
from hookgen.live.probes import Failed, Outcome, Probes
from hookgen.live.rehearsal import Rehearsal, Wired

AT_ONCE = 4
_ROUTING = ("ANTHROPIC_", "CLAUDE_CODE_USE_")


def self_tests(copy: Copy) -> Iterator[Outcome]:
    return _outcomes(copy, partial(_self_test, copy))


def live(copy: Copy, claude: Path) -> Iterator[Outcome]:
    return _outcomes(copy, partial(_live, copy, claude))


def refuse_if_managed_account(setup: Setup) -> None:
    """Managed settings apply in any HOME, and could send the probes to a real, paid model."""
    for source in setup.sources:
        env = source.document.value.get("env")
        routed = isinstance(env, dict) and any(name.startswith(_ROUTING) for name in env)
        if source.scope == "managed" and source.path.name != "remote-settings.json" and routed:
            raise HookgenError(f"{source.path} chooses the model's address, so --live cannot run.")


def _outcomes(copy: Copy, prove: Callable[[Probes], Outcome]) -> Iterator[Outcome]:
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        yield from pool.map(partial(_outcome, copy, prove), copy.recipes + copy.own_recipes)
    finally:
        pool.shutdown(cancel_futures=True)


def _outcome(copy: Copy, prove: Callable[[Probes], Outcome], recipe: str) -> Outcome:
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
    if not copy.generated("hooks/hooks.json"):
        raise Failed("hooks.json is damaged")
    if copy.python is None:
        raise Failed(f"{copy.command} does not start")
    return copy.python.executable


def _self_test(copy: Copy, found: Probes) -> Outcome:
    if not found.acts:
        return Outcome(found.recipe, "skipped", "only the client can run it: use --live")
    selftest.run(copy.folder, _executable(copy), found)
    return Outcome(found.recipe, "ok", found.shows)


def _live(copy: Copy, claude: Path, found: Probes) -> Outcome:
    _check_wiring(copy, found.recipe)
    if not found.live:
        return Outcome(found.recipe, "skipped", "claude -p cannot show it")
    loaded = [hook for hook in copy.hooks if not copy.setup.off_because(hook)]
    wired = [Wired(hook.event, hook.matcher, hook.handler) for hook in loaded]
    Rehearsal(claude, copy.folder, _executable(copy), wired, copy.spelled).run(found)
    return Outcome(found.recipe, "ok", found.shows)


def _check_wiring(copy: Copy, recipe: str) -> None:
    """A probe cannot fire every event, nor tell a wrong interpreter from its stand-in."""
    for event, matcher in copy.events_of(recipe).items():
        hooks = [hook for hook in copy.hooks if hook.event == event and hook.type == "command"]
        if not hooks:
            raise Failed(f"it is not wired to {event}")
        if reason := copy.setup.off_because(hooks[0]):
            raise Failed(f"its {event} hook does not load ({reason})")
        if any(
            "args" in hook.handler and hook.handler["command"] != copy.command for hook in hooks
        ):
            raise Failed(f"its {event} hook does not start {copy.command}")
        for name in filter(None, matcher.split("|")):
            if not any(hook.matches(name) for hook in hooks):
                raise Failed(f"its {event} hook does not match {name}")
