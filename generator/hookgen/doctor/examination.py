"""Runs the checks, and gathers what they find."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from hookgen.doctor import caution, checks, client, setup, trial
from hookgen.doctor.client import ClaudeCode
from hookgen.doctor.findings import LEVELS, Fault, Place
from hookgen.doctor.hook import Hook
from hookgen.doctor.installed import (
    code,
    configuration,
    diagnoses,
    generated,
    integrity,
    interpreter,
    proofs,
    protection,
)
from hookgen.doctor.installed.copy import Copy, find
from hookgen.doctor.setup import Setup
from hookgen.errors import HookgenError
from hookgen.install import installation, repair
from hookgen.live.probes import Outcome
from recipes._runtime.agents import known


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
        fix = "Mend the other findings first. If there are none, run: hookgen update --force"
        place = Place(copy.folder)
        id = "live-failed" if self.live else "recipe-failed"
        return Fault("error", id, place, problem, fix)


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
    result.add([*unfixed, *checks.run(result.setup), *client.check(claude_code, result.setup)])
    result.add(integrity.orphans(result.setup, result.copies))
    if thin := list(integrity.thin_installation(result.setup, result.copies)):
        # It says more than the general note about a missing plugin.
        result.findings = [one for one in result.findings if one.id != thin[0].id]
        result.add(thin)
    for copy in result.copies:
        if copy.installation:
            result.add(generated.check(copy.installation))
        for module in (integrity, protection, interpreter, configuration, diagnoses):
            result.add(module.check(copy))
        # One damaged file explains why nothing is tried.
        if not any(map(_stops_all_recipes, result.findings)):
            result.add(code.check(copy))
    if run_hooks:
        result.add(trial.check(result.setup))
    if live and not result.copies:
        problem = "--live tries hookgen's recipes, and none is installed here."
        fix_it = thin[0].fix if thin else "Run: hookgen init"
        result.add([Fault("error", "not-installed", Place(), problem, fix_it)])
    return result


def title(agent: str) -> str:
    return str(known.module(agent).TITLE)


def _repair(cwd: Path) -> tuple[list[str], list[Fault]]:
    done, failures = [], []
    for one in installation.every(cwd):
        try:
            done += repair.repair(one)
        except HookgenError as error:
            fix = "Mend that, then run: hookgen doctor --fix"
            failures.append(Fault("error", "fix-failed", Place(one.folder), str(error), fix))
    return done, failures


def _stops_all_recipes(finding: Fault) -> bool:
    return finding.level == "error" and finding.id in ("file-damaged", "interpreter-unusable")
