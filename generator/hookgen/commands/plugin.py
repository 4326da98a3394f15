"""hookgen plugin: writes a plugin and its marketplace entry."""

from pathlib import Path
from typing import Annotated

import typer

from hookgen import git
from hookgen.agents import marketplace
from hookgen.bundle import source
from hookgen.bundle.catalogue import Answers, Catalogue
from hookgen.bundle.source import Template, address, trust
from hookgen.install import installation, lifecycle, own, portable, style
from hookgen.install.plan import InstallPlan, carry_out
from hookgen.install.scopes import Installation
from hookgen.interview import consent, flags
from hookgen.interview.questions import Interview
from hookgen.terminal import options, report, ui
from hookgen.terminal.prompts import Prompts, need_terminal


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
    about = _about(target, previous.get("plugin", {}), author, repository)
    project = _project(from_project, prompts)
    if template:
        chosen = consent.requested(template, dry_run=dry_run)
    else:
        chosen = _newest(target if previous else project, prompts, trust_template, dry_run)
    given = flags.given(chosen.catalogue, data, recipes, language)
    start = dict(previous)
    if project:
        start |= portable.answers(project, chosen.catalogue)
        about |= _shipped(project, chosen.catalogue)
    answers = Interview(chosen.catalogue, prompts, None, given, start).everything()
    answers |= {"plugin": about, "json_style": style.detect(target.root)}

    def make() -> InstallPlan:
        return lifecycle.plan(target, chosen, lifecycle.caught_up(target, previous, answers))

    if dry_run:
        report.preview(make())
    else:
        _report(carry_out(make), chosen.catalogue)


def _about(
    target: Installation, before: Answers, author: str | None, repository: str | None
) -> Answers:
    name = target.folder.name
    repository = repository or marketplace.repository_of(target.root)
    if repository and ":" in repository:
        repository = address.public(repository)
    return before | {
        "name": name,
        "marketplace": marketplace.name_for(target.root, name),
        "author": author or before.get("author") or git.setting(Path.cwd(), "user.name") or name,
        "repository": repository or before.get("repository", marketplace.PLACEHOLDER),
    }


def _project(wanted: bool | None, prompts: Prompts) -> Installation | None:
    project = next(
        (found for found in installation.every(Path.cwd()) if found.in_one_repository), None
    )
    if project and wanted is None:
        wanted = prompts.confirm("Take this project's recipes and configuration?")
    return project if wanted else None


def _newest(model: Installation | None, prompts: Prompts, trusted: bool, dry_run: bool) -> Template:
    """The newest version of the template that `model` came from."""
    answers = model.answers() if model else {}
    if model is None or "_src_path" not in answers:
        return source.bundled(dry_run=dry_run)
    if not trusted and not lifecycle.trusts(model, answers):
        consent.confirm(trust.Untrusted(answers["_src_path"], model.answers_file), prompts)
    template = source.newest(answers, dry_run=dry_run)
    if template.note:
        ui.note(template.note)
    return template


def _shipped(project: Installation, catalogue: Catalogue) -> Answers:
    config, left_out = portable.config(project, catalogue)
    for option in left_out:
        ui.note(f"The plugin leaves out what {option} says of this project alone.")
    packed = [own.packed(recipe, project.check) for recipe in own.recipes(project.own_folder)]
    return {"config": config, "own": packed}


def _report(plan: InstallPlan, catalogue: Catalogue) -> None:
    about, recipes = plan.answers["plugin"], plan.answers["recipes"]
    if not plan.changes.items:
        ui.say(f"The plugin {about['name']} is up to date.")
        return
    ui.say(f"Wrote the plugin {about['name']}: {', '.join(recipes)}", "bold")
    report.summary(plan)
    report.aftermath(plan)
    report.notes(catalogue, recipes, plan.answers)
    if about["repository"] == marketplace.PLACEHOLDER:
        ui.note(f"The README says {marketplace.PLACEHOLDER}. To fill that in, pass --repository.")
    ui.say("Next: commit and push it. To try it first, run:", "bold")
    ui.command(f"claude plugin marketplace add {ui.quoted(plan.installation.root)}")
    ui.command(f"claude plugin install {about['name']}@{about['marketplace']}")
