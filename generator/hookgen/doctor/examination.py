"""Runs the checks, and gathers what they find."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from hookgen.doctor import caution, checks, client, setup, trial
from hookgen.doctor.client import ClaudeCode
from hookgen.doctor.findings import LEVELS, Fault, Place
from hookgen.doctor.hook import Hook
from hookgen.doctor.installed import (
    configuration,
    diagnoses,
    generated,
    integrity,
    interpreter,
    proofs,
    protection,
)
from hookgen.doctor.installed.copy import BY_REQUEST, Copy, find
from hookgen.doctor.setup import Setup
from hookgen.errors import HookgenError
from hookgen.install import installation, repair
from hookgen.live.probes import Outcome
from recipes._runtime import agents

_NOT_OURS = (
    "These hooks are edited, or from another version or a fork. So no recipe was tried, and any "
    "diagnose.py of a fork's was left out.",
    f"{BY_REQUEST}. For this version's hooks, run: hookgen update",
)


@dataclass
class Examination:
    setup: Setup
    client: ClaudeCode | None
    live: bool = False
    copies: list[Copy] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)
    outcomes: list[tuple[Copy, Outcome]] = field(default_factory=list)
    findings: list[Fault] = field(default_factory=list)

    @property
    def hooks(self) -> list[Hook]:
        return self.setup.hooks + self.setup.other_hooks

    @property
    def ok(self) -> bool:
        return not any(finding.level == "error" for finding in self.findings)

    def add(self, findings: Iterable[Fault]) -> None:
        """Keep each finding once, the gravest first."""
        distinct = dict.fromkeys([*self.findings, *findings])
        self.findings = sorted(distinct, key=lambda finding: LEVELS.index(finding.level))

    def prove(self, copy: Copy) -> Iterator[Outcome]:
        """Put the copy's recipes through their probes, yielding each outcome as it is known."""
        claude = self.client.path if self.client else None
        # One broken file fails every recipe, and is already reported.
        explained = not self.live and any(map(_stops_all_recipes, self.findings))
        for rehearsal in proofs.rehearsals(copy, claude) if self.live else [None]:
            for outcome in proofs.outcomes(copy, rehearsal):
                self.outcomes.append((copy, outcome))
                if outcome.status == "failed" and not explained:
                    self.add([self._failure(copy, outcome)])
                yield outcome

    def _failure(self, copy: Copy, outcome: Outcome) -> Fault:
        how = f"had no effect in {title(outcome.agent)}" if self.live else "failed its self-test"
        problem = f"{outcome.recipe} {how}: {outcome.detail.rstrip('.')}."
        fix = "Fix the other findings first. If there are none, run: hookgen update --force"
        id = "live-failed" if self.live else "recipe-failed"
        return Fault("error", id, Place(copy.folder), problem, fix)


def examine(
    cwd: Path,
    claude: Path | None = None,
    *,
    fix: bool = False,
    live: bool = False,
    run_hooks: bool = False,
) -> Examination:
    """Everything but the probes, which take long enough to be shown one by one: see `prove`."""
    by_request = live or run_hooks
    if not by_request:
        caution.apply(cwd)
    claude_code = client.find(claude, cwd, by_request=by_request)
    fixed, unfixed = _repair(cwd) if fix else ([], [])
    result = Examination(setup.read(cwd), claude_code, live, fixed=fixed)
    if live:
        proofs.refuse_if_managed_account(result.setup)
    result.copies = find(result.setup, by_request=by_request)
    if live and not claude_code and not any(any(proofs.rehearsals(c, None)) for c in result.copies):
        raise HookgenError(
            "There is no claude on this PATH. Run: hookgen doctor --live --claude PATH"
        )
    of_plugin = list(integrity.thin_installation(result.setup))
    result.add([*unfixed, *checks.run(result.setup), *client.check(claude_code, result.setup)])
    result.add([*integrity.orphans(result.setup, result.copies), *of_plugin])
    for copy in result.copies:
        if copy.installation:
            result.add(generated.check(copy.installation))
        for module in (integrity, protection, interpreter, configuration, diagnoses):
            result.add(module.check(copy))
        # One damaged file explains why nothing is tried.
        if not any(map(_stops_all_recipes, result.findings)) and copy.runnable is None:
            result.add([Fault("warning", "not-tried", Place(copy.folder), *_NOT_OURS)])
    if run_hooks:
        result.add(trial.check(result.setup))
    if live and not result.copies:
        problem = "--live tries hookgen's recipes, and none is installed here."
        fix_it = of_plugin[0].fix if of_plugin else integrity.INIT
        result.add([Fault("error", "not-installed", Place(), problem, fix_it)])
    return result


def title(agent: str) -> str:
    return str(agents.module(agent).TITLE)


def _repair(cwd: Path) -> tuple[list[str], list[Fault]]:
    done, failures = [], []
    for installed in installation.every(cwd):
        try:
            done += repair.repair(installed)
        except HookgenError as error:
            fix = "Fix that, then run: hookgen doctor --fix"
            failures.append(Fault("error", "fix-failed", Place(installed.folder), str(error), fix))
    return done, failures


def _stops_all_recipes(finding: Fault) -> bool:
    return finding.level == "error" and finding.id in ("file-damaged", "interpreter-unusable")
