"""hookgen plugin: writes a plugin and its marketplace entry."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from hookgen import git
from hookgen.bundle import address
from hookgen.bundle.catalogue import Catalogue
from hookgen.install import installation, lifecycle, marketplace, own, style
from hookgen.install.answers import Answers, PluginDetails
from hookgen.install.plan import InstallPlan, carry_out
from hookgen.install.scopes import Installation
from hookgen.interview import flags
from hookgen.interview.fetching import Fetcher
from hookgen.interview.questions import Interview
from hookgen.terminal import options, report, ui
from hookgen.terminal.prompts import Prompts, need_terminal

_PLACEHOLDER = "OWNER/REPOSITORY"


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The marketplace's folder.")],
    name: Annotated[str, typer.Option(help="The plugin's name, such as team-hooks.")],
    yes: options.Yes = False,
    recipes: options.Recipes = None,
    language: options.Languages = None,
    data: options.Data = None,
    template: options.TemplateUrl = None,
    author: Annotated[str | None, typer.Option(help="The default is git's user.name.")] = None,
    repository: Annotated[
        str | None, typer.Option(help="Where DIR is pushed: OWNER/REPOSITORY or a git URL.")
    ] = None,
    from_project: Annotated[
        bool | None,
        typer.Option(help="Whether to take this project's recipes and configuration."),
    ] = None,
    trust_template: options.TrustTemplate = False,
    dry_run: options.DryRun = False,
) -> None:
    """Write a plugin and a marketplace that is ready to push."""
    marketplace.check_name(name)
    if not yes:
        need_terminal()
    prompts = Prompts(silent=yes)
    target = installation.at("plugin", folder.resolve(), name)
    previous = target.answers()
    about = _about(target, previous.plugin, author, repository)
    project = _project(from_project, prompts)
    fetcher = Fetcher(prompts, trust_template, dry_run)
    model = target if previous else project
    chosen = fetcher.requested(template) if template else fetcher.newest(model)
    given = flags.given(chosen.catalogue, data, recipes, language)
    start = previous.written()
    if project:
        start |= marketplace.portable_answers(project, chosen.catalogue)
        _take_from(project, chosen.catalogue, about)
    interview = Interview(chosen.catalogue, prompts, None, given, Answers.model_validate(start))
    interview.everything()
    answers = interview.answers
    answers.plugin, answers.json_style = about, style.detect(target.root)
    make = partial(lifecycle.plan, target, chosen, answers, previous)
    if dry_run:
        report.preview(make())
    else:
        _report(carry_out(make), chosen.catalogue)


def _about(
    target: Installation, before: PluginDetails, author: str | None, repository: str | None
) -> PluginDetails:
    is_repository = (target.root / ".git").exists()
    origin = git.setting(target.root, "remote.origin.url") if is_repository else ""
    if repository and ":" in repository:
        repository = address.public(repository)
    elif not repository and origin and not address.local_path(origin):
        repository = address.for_marketplace(origin)
    about = before.model_copy()
    about.name = target.folder.name
    about.marketplace = marketplace.name_for(target.root, about.name)
    about.author = author or before.author or git.setting(Path.cwd(), "user.name") or about.name
    about.repository = repository or before.repository or _PLACEHOLDER
    return about


def _project(wanted: bool | None, prompts: Prompts) -> Installation | None:
    project = next(
        (found for found in installation.every(Path.cwd()) if found.in_one_repository), None
    )
    if project and wanted is None:
        wanted = prompts.confirm("Take this project's recipes and configuration?")
    return project if wanted else None


def _take_from(project: Installation, catalogue: Catalogue, about: PluginDetails) -> None:
    """Put the project's configuration and own recipes into `about`."""
    about.config, left_out = marketplace.portable_config(project, catalogue)
    for option in left_out:
        ui.note(f"The plugin leaves out the parts of {option} that work only in this project.")
    recipes = own.recipes(project.own_folder)
    about.own = [marketplace.portable_recipe(project, recipe) for recipe in recipes]


def _report(plan: InstallPlan, catalogue: Catalogue) -> None:
    about, recipes = plan.answers.plugin, plan.answers.recipes
    if not plan.items:
        ui.say(f"The plugin {about.name} is up to date.")
        return
    ui.say(f"Wrote the plugin {about.name}: {', '.join(recipes)}", "bold")
    report.summary(plan)
    report.notes(plan, catalogue, recipes)
    if about.repository == _PLACEHOLDER:
        ui.note(f"The README says {_PLACEHOLDER}. To fill that in, pass --repository.")
    ui.say("Next: commit and push it. To try it first, run:", "bold")
    ui.command(f"claude plugin marketplace add {ui.quoted(plan.installation.root)}")
    ui.command(f"claude plugin install {about.name}@{about.marketplace}")
