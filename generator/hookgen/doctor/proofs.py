"""Puts each recipe of a copy through its probes: alone, or in the real agents."""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from hookgen import git
from hookgen.agents import copilot, known, launcher, settings
from hookgen.agents.claude import AGENT as CLAUDE
from hookgen.doctor import hooks
from hookgen.doctor.copies import Copy
from hookgen.errors import HookgenError
from hookgen.install import targets
from hookgen.live import probes
from hookgen.live.claude import Client
from hookgen.live.drivers import DRIVERS
from hookgen.live.probes import Failed, Probes, Skipped, Stage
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
    # For each agent, its settings file and how that spells the copy's folder.
    files = {CLAUDE.name: (copy.hooks_file, launcher.PLUGIN_ROOT)}
    # What is wrong with the answers has been reported.
    with suppress(HookgenError):
        if copy.scope != "plugin":
            files = {
                target.agent.name: (target.path, target.spelled(copy.folder))
                for target in targets.of(copy.installation, copy.answers)
                if target.is_chosen and (not target.package or target.path == copy.hooks_file)
            }
    # Copilot CLI reads Claude Code's settings in a project.
    if CLAUDE.name in files and copy.installation.in_one_repository:
        files[copilot.NAME] = files[CLAUDE.name]
    for driver in DRIVERS:
        binary = claude if driver is Client else shutil.which(driver.name)
        if binary and driver.name in files:
            path, spelled = files[driver.name]
            file = hooks.load(path, agent=known.AGENTS.get(driver.name, CLAUDE))
            yield Rehearsal(driver, Path(binary), spelled, settings.ours(file.value))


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
    with TemporaryDirectory(prefix="hookgen-", ignore_cleanup_errors=True) as top:
        stage = Stage(Path(top).resolve(), copy.runnable, copy.python.executable, recipe)
        if rehearsal:
            rehearsal.play(stage)
        else:
            self_test(stage)
    return found


def _require_loaded(copy: Copy, rehearsal: Rehearsal, recipe: str) -> None:
    """Fail unless the real settings start the recipe at each event. A probe cannot fire all."""
    if rehearsal.driver.name == copilot.NAME:
        for problem, _ in copilot.rejections(rehearsal.handlers, settings.load(copy.hooks_file)):
            raise Failed(problem)
    if rehearsal.driver is not Client:
        return
    if copy.hooks and (reason := copy.setup.off_because(copy.hooks[0])):
        raise Failed(f"its hooks do not load ({reason})")
    for event, matcher in copy.events_of(recipe).items():
        handlers = [hook for hook in copy.hooks if hook.event == event and hook.type == "command"]
        for name in matcher.split("|"):
            if not any(hook.matches(name) for hook in handlers):
                raise Failed(f"the settings have no {event} handler for {name or 'it'}")
