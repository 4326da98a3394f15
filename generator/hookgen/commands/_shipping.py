"""The steps of `hookgen plugin`."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hookgen import documents, git
from hookgen.agents import marketplace
from hookgen.bundle import source
from hookgen.bundle.catalogue import Answers, Catalogue
from hookgen.bundle.source import address
from hookgen.install import installation, lifecycle, own, style
from hookgen.install.installation import Installation
from hookgen.interview import flags
from hookgen.interview.questions import Interview
from hookgen.terminal import report, ui
from hookgen.terminal.prompts import Prompts

_FILE_KEYS = ("$schema", "version")


@dataclass(frozen=True)
class Request:
    folder: Path
    name: str
    template: str | None
    recipes: list[str] | None
    languages: list[str] | None
    data: list[str] | None
    author: str | None
    repository: str | None
    from_project: bool | None
    dry_run: bool


def ship(request: Request, prompts: Prompts) -> None:
    target = installation.at("plugin", request.folder, request.name)
    previous = {"python": "python3", **target.answers()}
    about = _about(request, previous.get("plugin", {}))
    project = _project(request, prompts)
    template = _template(request, previous, project)
    given = flags.given(template.catalogue, request.data, request.recipes, request.languages)
    if project:
        previous |= _portable_answers(project, template.catalogue)
        about["config"] = _portable_config(project, template.catalogue)
        about["own"] = [own.packed(recipe) for recipe in own.recipes(project)]
    answers = Interview(template.catalogue, prompts, None, given, previous).everything()
    answers |= {"plugin": about, "json_style": style.detect(request.folder)}

    plan = lifecycle.plan(target, template, answers)
    marketplace.add_entry(target, about, style.indent(answers), plan.changes)
    marketplace.add_readme(target, plan.changes)
    if request.dry_run:
        report.preview(plan)
        return
    plan.apply()
    if not plan.changes.items:
        ui.say(f"The plugin {request.name} is up to date.")
        return
    ui.say(f"Wrote the plugin {request.name}: {', '.join(answers['recipes'])}", "bold")
    report.summary(plan)
    report.edits(plan)
    report.notes(template.catalogue, answers["recipes"], answers)
    if about["repository"] == marketplace.PLACEHOLDER:
        ui.note(f"The README says {marketplace.PLACEHOLDER}. To fill that in, pass --repository.")
    ui.say("Next: commit and push it. To try it first, run:", "bold")
    ui.command(f"claude plugin marketplace add {shlex.quote(str(request.folder))}")
    ui.command(f"claude plugin install {request.name}@{about['marketplace']}")


def _about(request: Request, before: Answers) -> Answers:
    repository = request.repository or marketplace.repository_of(request.folder)
    if repository and ":" in repository:
        repository = address.public(repository)
    author = request.author or before.get("author") or git.ask(Path.cwd(), "config", "user.name")
    return before | {
        "name": request.name,
        "marketplace": marketplace.name_for(request.folder, request.name),
        "author": author or request.name,
        "repository": repository or before.get("repository", marketplace.PLACEHOLDER),
    }


def _project(request: Request, prompts: Prompts) -> Installation | None:
    nearby = (one for one in installation.discover(Path.cwd()) if one.scope in ("project", "local"))
    project, wanted = next(nearby, None), request.from_project
    if project and wanted is None:
        wanted = prompts.confirm("Take this project's recipes and configuration?")
    return project if wanted else None


def _template(request: Request, previous: Answers, project: Installation | None) -> source.Template:
    if request.template:
        return source.requested(request.template, dry_run=request.dry_run)
    if "_src_path" not in previous and not project:
        return source.own(dry_run=request.dry_run)
    answers = project.answers() if project and "_src_path" not in previous else previous
    template = source.newest(answers, dry_run=request.dry_run)
    if template.note:
        ui.note(template.note)
    return template


def _portable_answers(project: Installation, catalogue: Catalogue) -> Answers:
    """The project's recipes and their answers, except those that describe its own tools."""
    bound = {name for name, schema in catalogue.answer_schemas.items() if schema.get("x-project")}
    carried = {"recipes", *catalogue.questions} - bound
    return {name: value for name, value in project.answers().items() if name in carried}


def _portable_config(project: Installation, catalogue: Catalogue) -> dict[str, Any]:
    """The team's configuration, less the commands that another repository may not have."""
    config = documents.read_json(project.root / ".claude" / "hookgen.json")
    for name, recipe in catalogue.recipes.items():
        section = config.get(name)
        for option, schema in recipe.manifest.get("options", {}).items():
            stays = schema.get("x-project") or schema.get("x-personal")
            if not stays or not isinstance(section, dict) or option not in section:
                continue
            value = section.pop(option)
            if kept := _with_needs(value):
                section[option] = kept
            if value and kept != value:
                ui.note(f"The plugin leaves out what {name}.{option} says of this project alone.")
    return {key: value for key, value in config.items() if value and key not in _FILE_KEYS}


def _with_needs(value: object) -> dict[str, Any]:
    """The checks that say how to tell whether a repository has them."""
    entries = value.items() if isinstance(value, dict) else ()
    return {name: entry for name, entry in entries if isinstance(entry, dict) and "needs" in entry}
