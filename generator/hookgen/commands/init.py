"""hookgen init: detects, asks, renders, and writes the hook settings."""

from pathlib import Path
from typing import Annotated

import typer

from hookgen import detection, git
from hookgen.agents import settings
from hookgen.bundle.catalogue import AnswersByName
from hookgen.doctor import hooks, similar
from hookgen.errors import UsageError
from hookgen.install import ignores, lifecycle, style
from hookgen.install.installation import Scope
from hookgen.install.plan import InstallPlan, carry_out
from hookgen.install.plugin_install import PluginInstall
from hookgen.install.scopes import Local, Project
from hookgen.interview import checks, flags, place
from hookgen.interview.fetching import Fetcher
from hookgen.interview.questions import Interview
from hookgen.interview.ways import ByPlugin, Folder
from hookgen.terminal import options, report, ui, welcome
from hookgen.terminal.prompts import Prompts, need_terminal

_SCOPES = "project: the team (the default). local: you, here. user: you, everywhere."
_MARKETPLACE = "Enable a plugin, and commit no hooks. A path, a git URL or OWNER/REPOSITORY."


def command(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="DIR", help="The project. The default is this repository."),
    ] = None,
    yes: options.Yes = False,
    recipes: options.Recipes = None,
    language: options.Languages = None,
    agents: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="The agents that run the hooks: claude, codex, gemini."),
    ] = None,
    data: options.Data = None,
    scope: Annotated[Scope | None, typer.Option(help=_SCOPES)] = None,
    marketplace: Annotated[str | None, typer.Option(metavar="SOURCE", help=_MARKETPLACE)] = None,
    plugin: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which plugin. The default is hookgen.")
    ] = None,
    vendor: Annotated[
        bool, typer.Option("--vendor", help="Commit the hooks, in place of the plugin.")
    ] = False,
    template: options.TemplateUrl = None,
    trust_template: options.TrustTemplate = False,
    git_init: Annotated[
        bool | None, typer.Option(help="Outside git, whether to run `git init`.")
    ] = None,
    unignore: Annotated[
        bool, typer.Option("--unignore", help="If git ignores .claude/, let it see the hooks.")
    ] = False,
    dry_run: options.DryRun = False,
) -> None:
    """Look at the project, ask what you need, and install the hooks."""
    if plugin and not marketplace:
        raise UsageError("--plugin needs --marketplace.")
    if marketplace and (vendor or template or scope not in (None, "project")):
        raise UsageError("--marketplace does not go with --vendor, --template or another scope.")
    if not yes:
        need_terminal()
    prompts = Prompts(silent=yes)
    target = place.existing_or_new(folder, "project" if marketplace else scope)
    where = place.in_git(target, prompts, unignore=unignore, git_init=git_init)
    target = where.target
    if target.settings_file:
        target.check(target.settings_file)
        settings.load(target.settings_file)
        hooks.require_loadable(target.settings_file)

    way: Folder | ByPlugin
    if target.is_shared and (
        marketplace or (isinstance(target, PluginInstall) and not (vendor or template))
    ):
        way = ByPlugin(target, marketplace, plugin)
    else:
        way = Folder(target, Fetcher(prompts, trust_template, dry_run), template)
        is_undecided = isinstance(target, Project) and not (target.exists() or vendor or agents)
        if is_undecided and (offered := place.offered_marketplace(way.template, prompts)):
            way = ByPlugin(target, offered, None)
    given = flags.given(way.template.catalogue, data, recipes, language, agents)
    found = _detect(way) if target.in_one_repository else None
    existing = similar.existing_hooks(target.root, way.catalogue)
    answers = way.ask(Interview(way.catalogue, prompts, found, given, way.start, existing))
    if found:
        answers.json_style = style.detect(target.root)

    def make() -> InstallPlan:
        plan = lifecycle.plan(way.target, way.template, answers, way.previous, leaving=way.leaving)
        if where.unignore:
            ignores.unignore(way.target, plan)
        return plan

    if dry_run:
        ui.heading("Files")
        report.preview(make())
        return
    plan = carry_out(make)
    if where.git_init:
        git.init(target.root)
    if plan.items:
        _report(plan, way, found, given, prompts)
        return
    ui.say(f"\nNothing is new in {target.scope} scope, so nothing changed.")
    if isinstance(target, Local) and not scope:
        ui.say("To install for the team as well, run: hookgen init --scope project")


def _detect(way: Folder | ByPlugin) -> detection.Detection:
    found = detection.detect(way.target.root, way.template.folder)
    for problem in found.problems:
        ui.note(problem)
    welcome.findings([(finding.kind, finding.value, finding.file) for finding in found.findings])
    return found


def _report(
    plan: InstallPlan,
    way: Folder | ByPlugin,
    found: detection.Detection | None,
    given: AnswersByName,
    prompts: Prompts,
) -> None:
    answers = plan.answers
    ui.heading(f"Installed {', '.join(answers.recipes) or 'no recipes'}")
    report.summary(plan)
    ui.say()
    report.notes(plan, way.catalogue, answers.recipes)
    welcome.interpreter(answers.python or "python3", was_typed="python" in given)
    packages = found.packages if found else []
    for note in welcome.for_the_team(plan, packages, is_personal=way.template.is_personal):
        ui.note(note)
    if found and "gate" in answers.recipes:
        checks.offer_trial(prompts, way.target.root, answers.checks)
    welcome.next_step(way.target)
