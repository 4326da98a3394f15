"""Puts each recipe of a copy through its probes: alone, or in the real agents."""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from hookgen import git
from hookgen.agents import copilot, launcher, settings
from hookgen.agents.agent import HookGroups
from hookgen.agents.claude import AGENT as CLAUDE
from hookgen.doctor.copies import Copy
from hookgen.errors import HookgenError
from hookgen.install import targets
from hookgen.live import probes
from hookgen.live.drivers import DRIVERS, Client
from hookgen.live.probes import Failed, Probes, Skipped
from hookgen.live.trials import Rehearsal, self_test

AT_ONCE = 4


@dataclass
class Outcome:
    """One entry of `recipes` in doctor's JSON."""

    recipe: str
    status: Literal["ok", "failed", "off", "skipped"]
    detail: str
    agent: str
    scope: str


def outcomes(copy: Copy, rehearsal: Rehearsal | None) -> Iterator[Outcome]:
    """Try each recipe in an agent or, with None, alone."""
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        yield from pool.map(partial(_outcome, copy, rehearsal), copy.recipes + copy.own_recipes)
    finally:
        pool.shutdown(cancel_futures=True)


def rehearsals(copy: Copy, claude: Path | None) -> Iterator[Rehearsal]:
    """Yield one for each agent that is installed, and that has this copy in its settings."""
    if claude and CLAUDE.name in (copy.answers.get("agents") or [CLAUDE.name]):
        in_force: HookGroups = {}
        for hook in copy.hooks:
            if not copy.setup.off_because(hook):
                group = {"matcher": hook.matcher, "hooks": [hook.handler]}
                in_force.setdefault(hook.event, []).append(group)
        relative = Path(os.path.relpath(copy.folder, copy.setup.project)).as_posix()
        spellings = {"plugin": launcher.PLUGIN_ROOT, "project": f"{CLAUDE.root}/{relative}"}
        yield Rehearsal(Client, claude, spellings.get(copy.scope, str(copy.folder)), in_force)
    if copy.installation is None:
        return
    # What is wrong with the answers, an own recipe or a settings file has been reported.
    with suppress(HookgenError):
        files = targets.of(copy.installation, copy.answers)
        chosen = {t.agent.name: t for t in files if t.is_chosen and not t.package}
        # Copilot CLI reads Claude Code's settings in a project.
        if (shared := chosen.pop(CLAUDE.name, None)) and copy.scope != "user":
            chosen[copilot.NAME] = shared
        for driver in DRIVERS:
            if (target := chosen.get(driver.name)) and (binary := shutil.which(driver.name)):
                handlers = settings.ours(settings.load(target.path, target.agent).value)
                yield Rehearsal(driver, Path(binary), target.spelled(copy.folder), handlers)


def _outcome(copy: Copy, rehearsal: Rehearsal | None, recipe: str) -> Outcome:
    agent = rehearsal.driver.name if rehearsal else CLAUDE.name
    outcome = partial(Outcome, recipe, agent=agent, scope=copy.scope)
    if recipe in copy.config.disabled:
        return outcome("off", "switched off in the configuration")
    try:
        return outcome("ok", _prove(copy, rehearsal, recipe).shows)
    except Skipped as error:
        return outcome("skipped", str(error))
    except (OSError, git.GitFailed) as error:
        return outcome("skipped", f"no scratch project could be made ({error})")
    except (Failed, HookgenError) as error:
        return outcome("failed", str(error))


def _prove(copy: Copy, rehearsal: Rehearsal | None, recipe: str) -> Probes:
    found = probes.load(recipe) if recipe in copy.recipes else None
    if found is None:
        raise Skipped("hookgen has no probe for it")
    if copy.runnable is None:
        raise Skipped("it is the project's code: use --run-hooks")
    if copy.python is None:
        raise Failed("its Python does not start")
    if rehearsal:
        _require_loaded(copy, rehearsal, recipe)
        if not found.live or recipe not in (rehearsal.driver.recipes or [recipe]):
            raise Skipped(f"it cannot be shown in {rehearsal.driver.title}")
    elif not found.acts:
        raise Skipped("only the client can run it: use --live")
    with probes.staged(copy.runnable, copy.python.executable, recipe) as stage:
        if rehearsal:
            rehearsal.play(stage)
        else:
            self_test(stage)
    return found


def _require_loaded(copy: Copy, rehearsal: Rehearsal, recipe: str) -> None:
    """Fail unless the real settings start the recipe at each event. A probe cannot fire all."""
    file = copy.installation and copy.installation.settings_file
    if rehearsal.driver.name == copilot.NAME and file:
        for problem, _ in copilot.rejections(rehearsal.handlers, settings.load(file)):
            raise Failed(problem)
    for event, matcher in copy.events_of(recipe).items() if rehearsal.driver is Client else ():
        hooks = [hook for hook in copy.hooks if hook.event == event and hook.type == "command"]
        if not hooks:
            raise Failed(f"the settings have no {event} handler for it")
        if reason := copy.setup.off_because(hooks[0]):
            raise Failed(f"its {event} hook does not load ({reason})")
        for name in matcher.split("|"):
            if not any(hook.matches(name) for hook in hooks):
                raise Failed(f"its {event} hook does not match {name or 'everything'}")
