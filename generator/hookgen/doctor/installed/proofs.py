"""Puts each recipe of a copy through its probes: alone, or in the real agents."""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from hookgen import git
from hookgen.agents import copilot, known, settings
from hookgen.agents.agent import HookGroups
from hookgen.doctor.installed import interpreter
from hookgen.doctor.installed.copy import Copy
from hookgen.doctor.installed.interpreter import Python
from hookgen.doctor.setup import Setup
from hookgen.errors import HookgenError
from hookgen.install import targets as settings_targets
from hookgen.live import probes, selftest
from hookgen.live.client import Client
from hookgen.live.probes import Failed, Outcome, Probes, Status
from hookgen.live.rehearsal import DRIVERS, NotStarted, Rehearsal

AT_ONCE = 4
_ROUTING = ("ANTHROPIC_", "CLAUDE_CODE_USE_")


class _Skipped(Exception):
    """The recipe cannot be tried in this way. The text says why."""


def outcomes(copy: Copy, rehearsal: Rehearsal | None) -> Iterator[Outcome]:
    """Try each recipe in an agent or, with None, alone."""
    # Before the threads start, so that it is rendered once.
    folder = copy.folder if rehearsal else copy.runnable
    python = interpreter.find(copy)
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        recipes = copy.recipes + copy.own_recipes
        yield from pool.map(partial(_outcome, copy, folder, python, rehearsal), recipes)
    finally:
        pool.shutdown(cancel_futures=True)


def rehearsals(copy: Copy, claude: Path | None) -> Iterator[Rehearsal]:
    """Yield one for each agent that is installed, and that has this copy in its settings."""
    if claude and known.DEFAULT in (copy.answers.get("agents") or [known.DEFAULT]):
        in_force: HookGroups = {}
        for hook in copy.hooks:
            if not copy.setup.off_because(hook):
                group = {"matcher": hook.matcher, "hooks": [hook.handler]}
                in_force.setdefault(hook.event, []).append(group)
        yield Rehearsal(Client, claude, copy.folder, copy.spelled, in_force)
    if copy.installation is None:
        return
    # What is wrong with the answers, an own recipe or a settings file has been reported.
    with suppress(HookgenError):
        targets = settings_targets.of(copy.installation, copy.answers)
        chosen = {t.agent.name: t for t in targets if t.is_chosen and not t.package}
        # Copilot CLI reads Claude Code's settings in a project.
        if (shared := chosen.pop(known.DEFAULT, None)) and copy.scope != "user":
            chosen[copilot.NAME] = shared
        for driver in DRIVERS:
            if (target := chosen.get(driver.name)) and (binary := shutil.which(driver.name)):
                handlers = settings.ours(settings.load(target.path, target.agent).value)
                spelled = target.spelled(copy.folder)
                yield Rehearsal(driver, Path(binary), copy.folder, spelled, handlers)


def refuse_if_managed_account(setup: Setup) -> None:
    """Managed settings apply in any HOME, and could send the probes to a real, paid model."""
    for source in setup.sources:
        env = source.document.value.get("env")
        routed = isinstance(env, dict) and any(name.startswith(_ROUTING) for name in env)
        if source.scope == "managed" and source.path.name != "remote-settings.json" and routed:
            raise HookgenError(f"{source.path} chooses the model's address, so --live cannot run.")


def _outcome(
    copy: Copy, folder: Path | None, python: Python | None, rehearsal: Rehearsal | None, recipe: str
) -> Outcome:
    agent = rehearsal.driver.name if rehearsal else known.DEFAULT
    if recipe in copy.disabled:
        return Outcome(recipe, "off", "switched off in the configuration", agent)
    found = probes.load(recipe) if recipe in copy.recipes else None
    if found is None:
        return Outcome(recipe, "skipped", "hookgen has no probe for it", agent)
    if folder is None:
        return Outcome(recipe, "skipped", "it is the project's code: use --run-hooks", agent)
    if python is None:
        return Outcome(recipe, "failed", "its Python does not start", agent)
    status: Status
    try:
        if rehearsal:
            _rehearse(copy, rehearsal, found, python)
        elif found.acts:
            selftest.run(folder, python.executable, recipe)
        else:
            raise _Skipped("only the client can run it: use --live")
        status, detail = "ok", found.shows
    except NotStarted as error:
        # Another program may share the name of an agent that the user did not point to.
        status, detail = "failed" if agent == known.DEFAULT else "skipped", str(error)
    except _Skipped as error:
        status, detail = "skipped", str(error)
    except (OSError, git.GitFailed) as error:
        status, detail = "skipped", f"no scratch project could be made ({error})"
    except (Failed, HookgenError) as error:
        status, detail = "failed", str(error)
    return Outcome(recipe, status, detail, agent)


def _rehearse(copy: Copy, rehearsal: Rehearsal, found: Probes, python: Python) -> None:
    driver = rehearsal.driver
    if driver is Client:
        _require_handlers(copy, found.recipe)
    if not found.live or found.recipe not in (driver.recipes or [found.recipe]):
        raise _Skipped(f"it cannot be shown in {driver.title}")
    if driver.name == copilot.NAME and copy.installation and copy.installation.settings_file:
        file = settings.load(copy.installation.settings_file)
        for problem, _ in copilot.rejections(rehearsal.wiring, file):
            raise Failed(problem)
    rehearsal.play(python.executable, found.recipe)


def _require_handlers(copy: Copy, recipe: str) -> None:
    """A probe cannot fire every event, so check that each of the recipe's would start it."""
    for event, matcher in copy.events_of(recipe).items():
        hooks = [hook for hook in copy.hooks if hook.event == event and hook.type == "command"]
        if not hooks:
            raise Failed(f"the settings have no {event} handler for it")
        if reason := copy.setup.off_because(hooks[0]):
            raise Failed(f"its {event} hook does not load ({reason})")
        if not matcher and not any(hook.matches_all for hook in hooks):
            raise Failed(f"its {event} hook has a matcher, and must have none")
        for name in filter(None, matcher.split("|")):
            if not any(hook.matches(name) for hook in hooks):
                raise Failed(f"its {event} hook does not match {name}")
