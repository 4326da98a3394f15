"""Codex, Gemini CLI, Copilot CLI and packages' folders: their wiring, their trust, and proofs."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from hookgen.agents import claude, copilot, settings
from hookgen.agents.agent import Json
from hookgen.agents.wiring import Site, Target, targets
from hookgen.doctor.findings import Finding, Level, Place
from hookgen.errors import HookgenError
from hookgen.live import rehearsal
from hookgen.live.driver import Driver
from hookgen.live.probes import Outcome, Probes

Prover = Callable[[Probes], Outcome]


def check(site: Site, hooks_file: Json) -> Iterator[Finding]:
    """All but the wiring of Claude Code's own file in the root, which `integrity` checks."""
    for target in targets(site):
        try:
            yield from _copilot(target) if target.is_first else _target(target, hooks_file)
        except HookgenError as error:
            if target.is_chosen and not target.is_first:
                problem = str(error).removesuffix(" Nothing was written.")
                fix = "Mend that, then run: hookgen doctor --fix"
                yield Finding("error", "file-dropped", Place(target.path), problem, fix)


def provers(site: Site, python: Callable[[], str]) -> dict[str, Prover]:
    """For each agent that is on the PATH and wired, by its name, what plays a probe in it."""
    chosen = {one.agent.name: one for one in targets(site) if one.is_chosen and not one.package}
    if claude.AGENT.name in chosen and site.scope != "user":
        chosen[copilot.NAME] = chosen[claude.AGENT.name]
    return {
        driver.name: partial(_prove, driver, Path(binary), chosen[driver.name], python)
        for driver in rehearsal.DRIVERS
        if driver.name in chosen and (binary := shutil.which(driver.name))
    }


def _target(target: Target, hooks_file: Json) -> Iterator[Finding]:
    file, place = settings.load(target.path, target.agent), Place(target.path)
    wanted, wired = target.wanted(hooks_file), settings.wired(file.value)
    if stale := [event for event in {**wanted, **wired} if wanted.get(event) != wired.get(event)]:
        problem = f"{target.agent.title}'s wiring is missing or out of date: {', '.join(stale)}."
        yield Finding("error", "wiring-stale", place, problem, "Run: hookgen doctor --fix")
    elif wired and file.has_mark and not target.agent.takes_mark:
        problem = f"{target.agent.title} ignores a file that begins with a byte-order mark."
        yield Finding("error", "file-dropped", place, problem, "Run: hookgen doctor --fix")
    elif wired:
        # The user's settings are the agent's to judge: one of another shape shows no obstacle.
        with suppress(AttributeError, TypeError):
            for problem, fix in target.agent.obstacles(target.path, file):
                yield Finding("warning", "agent-untrusted", place, problem, fix)


def _copilot(target: Target) -> Iterator[Finding]:
    file, place = settings.load(target.path), Place(target.path)
    wired = settings.wired(file.value)
    if not wired or target.site.scope == "user":
        return
    level: Level = "warning" if copilot.is_used(target.site.root) else "note"
    for problem, fix in copilot.rejections(wired, file):
        yield Finding(level, "agent-rejects", place, problem, fix)
    with suppress(TypeError):
        for problem, fix in copilot.obstacles(target.site.root):
            yield Finding("note", "agent-untrusted", place, problem, fix)


def _prove(
    driver: type[Driver], binary: Path, target: Target, python: Callable[[], str], probes: Probes
) -> Outcome:
    if probes.recipe not in driver.recipes or not probes.live:
        return Outcome(probes.recipe, "skipped", f"it cannot be shown in {driver.title}")
    file = settings.load(target.path, target.agent)
    wiring = settings.wired(file.value)
    if driver.name == copilot.NAME and (rejections := copilot.rejections(wiring, file)):
        return Outcome(probes.recipe, "failed", rejections[0][0])
    folder = target.site.folder
    wired = rehearsal.Wired(folder, target.spelled(folder), python(), wiring)
    try:
        rehearsal.in_other_agent(driver, binary, wired, probes)
    except rehearsal.NotStarted as error:
        return Outcome(probes.recipe, "skipped", str(error))
    return Outcome(probes.recipe, "ok", probes.shows)
