"""Runs the checks of `hookgen doctor` and `hookgen verify`, and gathers what they find."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from hookgen import BUNDLE
from hookgen.doctor import (
    caution,
    check_answers,
    check_commands,
    check_config,
    check_handlers,
    check_installation,
    check_loading,
    check_recipes,
    copies,
)
from hookgen.doctor.check_installation import BY_REQUEST, INIT
from hookgen.doctor.check_recipes import Outcome
from hookgen.doctor.copies import Copy
from hookgen.doctor.findings import LEVELS, Fault, Place, dig
from hookgen.doctor.setup import Setup
from hookgen.errors import HookgenError
from hookgen.install import installation, repair
from hookgen.install.plugin_install import PluginInstall
from hookgen.install.scopes import Installation
from hookgen.live.drivers import TITLES

# What `verify --allow-edits` accepts.
EDITS = ("file-edited", "not-verified")


class Examination:
    """Runs all the checks except the probes. Those are slow, so `try_recipes` yields them."""

    def __init__(
        self,
        cwd: Path,
        claude: Path | None = None,
        *,
        fix: bool = False,
        live: bool = False,
        run_hooks: bool = False,
    ) -> None:
        self.live = live
        self.fixed: list[str] = []
        # The ids of the faults that are left out of `findings`.
        self.accepted: list[str] = []
        # Each fault once, in the order found.
        self._found: dict[Fault, None] = {}
        self.outcomes: list[Outcome] = []
        by_request = live or run_hooks
        if not by_request:
            caution.apply(cwd)
        self.client = check_loading.find_client(claude, cwd, by_request=by_request)
        if fix:
            self._repair(cwd)
        self.setup = Setup(cwd)
        self.copies = copies.find(self.setup, by_request=by_request)
        if live:
            self._require_safe_client()
        self._check_settings()
        for copy in self.copies:
            self._check_copy(copy)
        for hook, line in self.setup.lines.items():
            if run_hooks and not self.setup.off_because(hook):
                self._add(check_answers.check(line))

    @property
    def findings(self) -> list[Fault]:
        """The faults so far, with errors first."""
        faults = [fault for fault in self._found if fault.id not in self.accepted]
        return sorted(faults, key=lambda fault: LEVELS.index(fault.level))

    @property
    def ok(self) -> bool:
        return not any(fault.level == "error" for fault in self.findings)

    def try_recipes(self) -> Iterator[Outcome]:
        """Run each recipe's probes, and yield each outcome as soon as it is known."""
        claude = self.client.path if self.client else None
        for copy in self.copies:
            trials = check_recipes.live_trials(copy, claude) if self.live else [None]
            for live in trials:
                for outcome in check_recipes.outcomes(copy, live):
                    self.outcomes.append(outcome)
                    if outcome.status == "failed":
                        self._add(self._failure(copy, outcome))
                    yield outcome

    def _failure(self, copy: Copy, outcome: Outcome) -> Iterator[Fault]:
        if self.live:
            id, how = "live-failed", f"had no effect in {TITLES[outcome.agent]}"
        elif self._is_broken():
            return
        else:
            id, how = "recipe-failed", "failed its self-test"
        problem = f"{outcome.recipe} {how}: {outcome.detail.rstrip('.')}."
        fix = "Fix the other findings. If there are none, run: hookgen update --force"
        yield Fault("error", id, Place(copy.folder), problem, fix)

    def _add(self, faults: Iterable[Fault]) -> None:
        self._found |= dict.fromkeys(faults)

    def _is_broken(self) -> bool:
        """Return True if a fault that stops every recipe has been reported."""
        return any(fault.id in ("file-damaged", "interpreter-unusable") for fault in self._found)

    def _repair(self, cwd: Path) -> None:
        for installed in installation.every(cwd):
            try:
                self.fixed += repair.repair(installed)
            except HookgenError as error:
                fix = "Fix that, then run: hookgen doctor --fix"
                self._add([Fault("error", "fix-failed", Place(installed.folder), str(error), fix)])

    def _require_safe_client(self) -> None:
        # Managed settings apply in any HOME, and could send the probes to a real, paid model.
        for file in self.setup.settings:
            names = dig(file.value, "env")
            is_routed = any(name.startswith(("ANTHROPIC_", "CLAUDE_CODE_USE_")) for name in names)
            if is_routed and file.scope == "managed" and file.path.name != "remote-settings.json":
                raise HookgenError(f"{file.path} chooses the model's address: --live cannot run.")
        others = [live for copy in self.copies for live in check_recipes.live_trials(copy, None)]
        if not self.client and not others:
            raise HookgenError(
                "There is no claude on this PATH. Run: hookgen doctor --live --claude PATH"
            )

    def _check_settings(self) -> None:
        self._add(check_loading.check(self.setup, self.client))
        self._add(check_handlers.check(self.setup))
        for line in self.setup.lines.values():
            self._add(check_commands.check(line))
        self._add(check_installation.orphans(self.setup, self.copies))
        self._add(check_installation.plugins(self.setup))
        if self.live and not self.copies:
            problem = "--live tries hookgen's recipes, and none is installed here."
            fix = "Fix the other findings. If there are none, run: hookgen init"
            self._add([Fault("error", "not-installed", Place(), problem, fix)])

    def _check_copy(self, copy: Copy) -> None:
        if copy.scope != "plugin":
            self._add(check_installation.files(copy.installation))
        self._add(check_installation.hook_settings(copy))
        self._add(check_installation.repository(copy))
        self._add(check_config.protection(copy))
        self._add(check_installation.python(copy))
        self._add(check_config.mistakes(copy))
        self._add(check_config.diagnoses(copy))
        if copy.runnable is None and not self._is_broken():
            problem = (
                "These hooks are edited, or from another version or a fork. So no recipe was "
                "tried, and any diagnose.py of a fork's was left out."
            )
            fix = f"{BY_REQUEST}. For this version's hooks, run: hookgen update"
            self._add([Fault("warning", "not-tried", Place(copy.folder), problem, fix)])


def verify(cwd: Path, scope: installation.Scope | None, *, trusted: bool) -> list[Fault]:
    """Return every reason why the committed hooks may not be on, or not be what was released."""
    caution.apply(cwd)
    try:
        targets = installation.nearest(cwd, scope)
    except installation.NotInstalled:
        problem = "No hookgen hooks are installed here."
        return [Fault("error", "not-installed", Place(cwd), problem, INIT)]
    found = [fault for target in targets for fault in _verify(target, cwd, trusted)]
    return [fault for fault in dict.fromkeys(found) if fault.level == "error" or fault.id in EDITS]


def _verify(target: Installation, cwd: Path, trusted: bool) -> Iterator[Fault]:
    setup = Setup(target.root if target.in_one_repository else cwd)
    if isinstance(target, PluginInstall):
        # The plugin is not in the repository, so hookgen's own schema judges the configuration.
        copy = Copy(setup, copies.plugin_at(BUNDLE))
        yield from check_installation.plugin_settings(target)
    else:
        copy = Copy(setup, target)
        yield from check_installation.files(target, trusted=trusted)
    if target.settings_file is None:
        return
    yield from check_installation.hook_settings(copy)
    # A personal file can switch the team's hooks off too.
    yield from check_loading.disabled(setup)
    personal = [path for path in copy.personal_files if path != target.config_file]
    for fault in (*check_config.mistakes(copy), *check_config.guard_off(copy)):
        if fault.place.file not in personal:
            yield fault
    if copy.config and "guard" in copy.recipes:
        yield from check_config.diagnosis(copy, BUNDLE, "guard")
