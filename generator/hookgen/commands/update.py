"""hookgen update: brings the newest recipes, and updates the hook settings."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from hookgen import BUNDLE, detection
from hookgen.bundle import address
from hookgen.bundle.catalogue import Catalogue, is_older
from hookgen.bundle.template import Template
from hookgen.errors import HookgenError
from hookgen.install import installation, lifecycle, release
from hookgen.install.answers import Answers
from hookgen.install.plan import InstallPlan, carry_out
from hookgen.install.plugin_install import PluginInstall
from hookgen.install.scopes import Installation
from hookgen.interview.fetching import Fetcher
from hookgen.interview.questions import Interview, was_offered_as_safe
from hookgen.paths import shown
from hookgen.terminal import options, report, ui
from hookgen.terminal.prompts import Prompts, has_terminal, require_yes
from recipes.gate import services

_COST_OF_TESTS = 3


def command(
    yes: options.Yes = False,
    dry_run: options.DryRun = False,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; exit 1 if anything is out of date.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace edited files, and save the old copies.")
    ] = False,
    scope: options.WhichScope = None,
    trust_template: options.TrustTemplate = False,
) -> None:
    """Bring the newest recipes, and update the hook settings."""
    writes, confirm = not (dry_run or check), not (yes or force)
    prompts = Prompts(silent=not (confirm and writes and has_terminal()))
    update = _Update(Fetcher(prompts, trust_template, not writes), dry_run, check, confirm, force)
    for target in installation.nearest(Path.cwd(), scope):
        if isinstance(target, PluginInstall):
            update.apply(partial(lifecycle.settings_plan, target))
            ui.say(f"The hooks are the plugin {target.plugin.id}, which Claude Code updates. Run:")
            ui.command(f"claude plugin marketplace update {target.plugin.name}")
            ui.command(f"claude plugin update {target.plugin.id}")
        else:
            update.generated_folder(target)
        _name_risky_checks(target)


@dataclass(frozen=True)
class _Update:
    fetcher: Fetcher
    dry_run: bool
    check: bool
    confirm: bool
    force: bool

    def generated_folder(self, target: Installation) -> None:
        previous = target.required_answers()
        template = self.fetcher.newest(target, fetch_unasked=True)
        offered, mine = template.catalogue.version, Catalogue.bundled().version
        if is_older(offered, mine):
            url = address.public(template.url)
            ui.note(
                f"This hookgen is {mine}, but the recorded template ({url}) has only {offered}. "
                "Bring that up to date or, to switch to hookgen's own, "
                f"run: hookgen init --template {ui.quoted(BUNDLE)}"
            )
        answers, not_offered = _with_new_recipes(target, template, previous, self.fetcher.prompts)
        name, version = shown(target.folder), target.record().version or "unknown"

        def make() -> InstallPlan:
            overwrite = target.damage() if self.force else ()
            return lifecycle.plan(target, template, answers, previous, overwrite=overwrite)

        plan = make()
        if all(change.path == target.answers_file for change in plan.items):
            if template.note:
                # The recorded source is unreachable. Keep it: teammates cannot reach our own.
                template = release.as_recorded(template, previous)
            ui.say(f"{name} is up to date ({version}).")
            report.notes(plan if self.fetcher.dry_run else carry_out(make))
        else:
            ui.say(f"{name}: {version} to {offered} ({template.commit})", "bold")
            self.apply(make)
        if not_offered and not self.check:
            ui.heading("New recipes, not added")
            ui.table((new, template.catalogue.recipes[new].summary) for new in not_offered)
            ui.say(f"To add them, run: hookgen add {' '.join(not_offered)}")
            ui.say(f"To decline them, run: hookgen remove {' '.join(not_offered)}")

    def apply(self, make: Callable[[], InstallPlan]) -> None:
        if not (plan := make()).items:
            return
        if self.dry_run:
            report.preview(plan, generated_too=True)
        else:
            report.summary(plan)
        if self.check:
            raise HookgenError("The hooks or their settings are out of date. Run: hookgen update")
        if not self.dry_run:
            if self.confirm:
                require_yes("Apply these changes?", default=True)
            report.notes(carry_out(make))
            ui.say("Updated.")


def _with_new_recipes(
    target: Installation, template: Template, previous: Answers, prompts: Prompts
) -> tuple[Answers, list[str]]:
    """Offer the new default recipes. Return the answers, and those that could not be offered."""
    interview = Interview(template.catalogue, prompts, None, {}, previous)
    names = interview.new_recipes()
    not_offered = []
    if prompts.silent:
        # A recipe that extends an installed one is added without a question.
        recipes = template.catalogue.recipes
        not_offered = [name for name in names if recipes[name].joins not in previous.recipes]
        names = [name for name in names if name not in not_offered]
    if not names:
        return previous, not_offered
    if interview.offer(names) and not prompts.silent:
        if target.in_one_repository:
            interview.found = detection.detect(target.root, template.folder)
        interview.follow_ups(again=False)
    return interview.answers, not_offered


def _name_risky_checks(target: Installation) -> None:
    """Warn about tests that reach a service, which an older `init` turned on without a warning."""
    answers = target.answers()
    if not target.in_one_repository or "gate" not in answers.recipes:
        return
    languages = answers.languages
    for name, check in answers.checks.items():
        if check.get("cost") != _COST_OF_TESTS or not was_offered_as_safe(answers, name):
            continue
        if not (reason := services.sign(str(target.root), check.get("cwd", ""))):
            continue
        found = detection.detect(target.root)
        if name in found.cautions(languages) or found.checks(languages).get(name) != check:
            ui.note(
                f"The check {name} could change real data: {reason}. It is still on. "
                "To turn it off, or to confirm it, run: hookgen init"
            )
