"""hookgen update: brings the newest recipes, and updates the hook settings."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from hookgen import BUNDLE, detection
from hookgen.bundle import source
from hookgen.bundle.catalogue import Answers, Catalogue, is_older
from hookgen.bundle.source import Template, address, trust
from hookgen.errors import HookgenError
from hookgen.install import installation, lifecycle
from hookgen.install.plan import InstallPlan, carry_out
from hookgen.install.scopes import Installation
from hookgen.install.thin import Thin
from hookgen.interview import consent
from hookgen.interview.questions import Interview
from hookgen.paths import shown
from hookgen.terminal import options, report, ui
from hookgen.terminal.prompts import Prompts, has_terminal, need_terminal


@dataclass(frozen=True)
class Request:
    confirm: bool
    dry_run: bool
    check: bool
    force: bool
    trusted: bool

    @property
    def writes(self) -> bool:
        return not (self.dry_run or self.check)

    @property
    def prompts(self) -> Prompts:
        return Prompts(silent=not (self.confirm and self.writes and has_terminal()))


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
    for target in installation.nearest(Path.cwd(), scope):
        request = Request(not (yes or force), dry_run, check, force, trust_template)
        if isinstance(target, Thin):
            _apply(partial(_settings_plan, target), request)
            ui.say(f"The hooks are the plugin {target.plugin_id}, which Claude Code updates. Run:")
            ui.command(f"claude plugin marketplace update {target.plugin_id.partition('@')[2]}")
            ui.command(f"claude plugin update {target.plugin_id}")
        else:
            _update(target, request)


def _update(target: Installation, request: Request) -> None:
    previous = lifecycle.recorded_answers(target)
    for path in lifecycle.edits_deleted_by_copier(target):
        command = f"git show {ui.quoted(f'HEAD:./{os.path.relpath(path)}')}"
        ui.note(f"Copier deleted {shown(path)}, which had your edits. To see it, run: {command}")
    template = _newest(target, previous, request)
    answers, not_offered = _with_new_recipes(target, template, previous, request.prompts)
    name, version = shown(target.folder), target.record().version or "unknown"

    def make() -> InstallPlan:
        joined = lifecycle.caught_up(target, previous, answers)
        return lifecycle.plan(target, template, joined, target.damage() if request.force else ())

    plan = make()
    if all(change.path == target.answers_file for change in plan.changes.items):
        if template.note:
            # Recording a commit that only this machine has would be churn for the rest of the team.
            template = lifecycle.as_recorded(template, previous)
        ui.say(f"{name} is up to date ({version}).")
        report.aftermath(carry_out(make) if request.writes else plan)
    else:
        ui.say(f"{name}: {version} to {template.catalogue.version} ({template.commit})", "bold")
        _apply(make, request)
    if not_offered and not request.check:
        ui.heading("New recipes, not added")
        ui.table((new, template.catalogue.recipes[new].summary) for new in not_offered)
        ui.say(f"To add them, run: hookgen add {' '.join(not_offered)}")
        ui.say(f"To decline them, run: hookgen remove {' '.join(not_offered)}")


def _newest(target: Installation, answers: Answers, request: Request) -> Template:
    """`update --yes` permits fetching the recorded template, but not one inside the clone."""
    url = answers.get("_src_path", "")
    if not lifecycle.trusts(target, answers):
        if not request.trusted and (address.local_path(url) or not request.prompts.silent):
            consent.confirm(trust.Untrusted(url, target.answers_file), request.prompts)
        ui.say(f"Fetching the template that the answers name: {address.public(url)}")
        if request.writes and (request.trusted or not request.prompts.silent):
            trust.remember(url)
    template = source.newest(answers, dry_run=not request.writes)
    if template.note:
        ui.note(template.note)
    mine = Catalogue.bundled().version
    if is_older(template.catalogue.version, mine):
        ui.note(
            f"This hookgen is {mine}, but the recorded template ({address.public(url)}) has only "
            f"{template.catalogue.version}. Bring that up to date or, to switch to hookgen's own, "
            f"run: hookgen init --template {ui.quoted(BUNDLE)}"
        )
    return template


def _with_new_recipes(
    target: Installation, template: Template, previous: Answers, prompts: Prompts
) -> tuple[Answers, list[str]]:
    """Offer the new default recipes. Returns the answers, and the recipes if nobody was asked."""
    interview = Interview(template.catalogue, prompts, None, {}, previous)
    names = interview.new_recipes()
    if not names or prompts.silent:
        # Some new recipes extend one that is installed, and need no question.
        had, recipes = previous.get("recipes", []), template.catalogue.recipes
        joining = [name for name in names if recipes[name].manifest.get("joins") in had]
        if not joining:
            return previous, names
        interview.note_choice(joining)
        answers = {**previous, "recipes": [*had, *joining], "offered": interview.answers["offered"]}
        return answers, [name for name in names if name not in joining]
    interview.offer(names)
    if interview.answers["recipes"] == previous.get("recipes"):
        return interview.answers, []
    if target.in_one_repository:
        interview.found = detection.detect(target.root, template.folder)
    return interview.follow_ups(again=False), []


def _settings_plan(target: Thin) -> InstallPlan:
    plan = InstallPlan(target, {})
    plan.wire(target, target.stored(), {})
    return plan


def _apply(make: Callable[[], InstallPlan], request: Request) -> None:
    plan = make()
    if not plan.changes.items:
        return
    if request.dry_run:
        report.preview(plan, generated_too=True)
    else:
        report.summary(plan)
    if request.check:
        raise HookgenError("The hooks or their settings are out of date. Run: hookgen update")
    if request.dry_run:
        return
    if request.confirm:
        need_terminal()
        if not request.prompts.confirm("Apply these changes?"):
            raise HookgenError("Nothing was written.")
    report.aftermath(carry_out(make))
    ui.say("Updated.")
