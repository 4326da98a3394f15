"""Runs the probes of each recipe of a copy, either with no agent or in the real agents."""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from hookgen import git
from hookgen.agents import copilot, known, launcher, settings
from hookgen.agents.claude import AGENT as CLAUDE
from hookgen.doctor.copies import Copy
from hookgen.doctor.hooks import HookFile
from hookgen.errors import HookgenError
from hookgen.live import probes
from hookgen.live.claude import Claude
from hookgen.live.drivers import DRIVERS
from hookgen.live.scratch import Failed, ScratchProject, Skipped
from hookgen.live.trials import LiveTrial, self_test

AT_ONCE = 4


@dataclass
class Outcome:
    """One entry of `recipes` in doctor's JSON."""

    recipe: str
    status: Literal["ok", "failed", "off", "skipped"]
    detail: str
    agent: str
    scope: str


def outcomes(copy: Copy, live: LiveTrial | None) -> Iterator[Outcome]:
    """Try each recipe in the agent of `live` or, if that is None, with no agent."""
    with ThreadPoolExecutor(AT_ONCE) as pool:
        yield from pool.map(partial(_outcome, copy, live), copy.recipes + copy.own_recipes)


def live_trials(copy: Copy, claude: Path | None) -> Iterator[LiveTrial]:
    """Yield a trial for each agent that is installed, and that has this copy in its settings."""
    # For each agent, its settings file and how that spells the copy's folder.
    files = {CLAUDE.name: (copy.hooks_file, launcher.PLUGIN_ROOT)}
    if copy.scope != "plugin":
        files = {
            target.agent.name: (target.path, target.spelled(copy.folder))
            for target in copy.targets
            if target.is_chosen and (not target.package or target.path == copy.hooks_file)
        }
    # Copilot CLI reads Claude Code's settings in a project.
    if CLAUDE.name in files and copy.installation.in_one_repository:
        files[copilot.NAME] = files[CLAUDE.name]
    for driver in DRIVERS:
        binary = claude if driver is Claude else shutil.which(driver.name)
        if binary and driver.name in files:
            path, spelled = files[driver.name]
            file = HookFile(path, agent=known.AGENTS.get(driver.name, CLAUDE)).load()
            yield LiveTrial(driver, Path(binary), spelled, settings.ours(file.value))


def _outcome(copy: Copy, live: LiveTrial | None, recipe: str) -> Outcome:
    agent = live.driver.name if live else CLAUDE.name
    outcome = partial(Outcome, recipe, agent=agent, scope=copy.scope)
    if recipe in copy.config.disabled:
        return outcome("off", "switched off in the configuration")
    try:
        return outcome("ok", _try(copy, live, recipe))
    except Skipped as error:
        return outcome("skipped", str(error))
    except (OSError, git.GitFailed) as error:
        return outcome("skipped", f"no scratch project could be made ({error})")
    except (Failed, HookgenError) as error:
        return outcome("failed", str(error))


def _try(copy: Copy, live: LiveTrial | None, recipe: str) -> str:
    """Return what the probes have shown, or raise Failed or Skipped."""
    found = probes.load(recipe) if recipe in copy.recipes else None
    if found is None:
        raise Skipped("hookgen has no probe for it")
    if copy.runnable is None:
        raise Skipped("it is the project's code: use --run-hooks")
    if copy.python is None:
        raise Failed("its Python does not start")
    if live:
        _require_loaded(copy, live, recipe)
        if not found.live or recipe not in (live.driver.recipes or [recipe]):
            raise Skipped(f"its probes cannot run in {live.driver.title}")
    elif not found.acts:
        raise Skipped("only the client can run it: use --live")
    with TemporaryDirectory(prefix="hookgen-", ignore_cleanup_errors=True) as top:
        scratch = ScratchProject(Path(top).resolve(), copy.runnable, copy.python.executable, recipe)
        if live:
            live.run(scratch)
        else:
            self_test(scratch)
    return found.shows


def _require_loaded(copy: Copy, live: LiveTrial, recipe: str) -> None:
    """Fail unless the real settings start the recipe at all its events, even those not probed."""
    if live.driver.name == copilot.NAME:
        for problem, _ in copilot.rejections(live.handlers, settings.load(copy.hooks_file)):
            raise Failed(problem)
    if live.driver is not Claude:
        return
    if copy.hooks and (reason := copy.setup.off_because(copy.hooks[0])):
        raise Failed(f"its hooks do not load ({reason})")
    for step in copy.steps:
        if step.recipe != recipe:
            continue
        handlers = [hook for hook in copy.hooks if hook.event == step.event and hook.command]
        for name in step.matcher.split("|"):
            if not any(hook.matches(name) for hook in handlers):
                raise Failed(f"the settings have no {step.event} handler for {name or 'it'}")
