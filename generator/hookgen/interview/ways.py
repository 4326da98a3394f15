"""The two ways in which `init` installs: a generated folder, or a plugin that it enables."""

from dataclasses import dataclass, replace

from hookgen.agents import known, published
from hookgen.bundle.catalogue import Answers, Catalogue
from hookgen.bundle.source import FOR_THIN, Template
from hookgen.errors import UsageError
from hookgen.install import installation, lifecycle, thin, thin_plans
from hookgen.install.plan import InstallPlan
from hookgen.install.scopes import Installation, Local, Project
from hookgen.install.thin import Thin
from hookgen.interview.questions import Interview
from hookgen.terminal import ui

# The answers that only a generated folder can follow, with the values that a plugin has in effect.
_PLUGINS_WIRING = {"agents": [known.DEFAULT], "packages": [], "python": "python3"}


@dataclass
class Folder:
    """`leaving` is the thin installation whose place it takes."""

    target: Installation
    template: Template
    leaving: Thin | None = None

    def __post_init__(self) -> None:
        self.previous = self.target.answers()

    @property
    def catalogue(self) -> Catalogue:
        return self.template.catalogue

    def start(self) -> Answers:
        if self.previous or not self.leaving:
            return self.previous
        answers = self.leaving.answers()
        answers.pop("written_once", None)
        had = answers.pop("marketplace")["recipes"]
        return answers | {"offered": [name for name in self.catalogue.defaults if name in had]}

    def ask(self, interview: Interview) -> Answers:
        is_project = isinstance(self.target, Project)
        if "packages" in interview.given and not is_project:
            raise UsageError("Only project scope needs packages: the others load in every folder.")
        for name in interview.given.get("packages", ()):
            if not (self.target.root / name).is_dir():
                raise UsageError(f"--data packages: {self.target.root} has no folder {name}.")
        if lost := sorted({*interview.previous.get("recipes", ())} - self.catalogue.recipes.keys()):
            ui.note(f"The template has no recipe {', '.join(lost)}, which will be left out.")
        interview.everything()
        if not isinstance(self.target, Local):
            interview.agents(known.shown_in(self.target.root) if is_project else [known.DEFAULT])
        if is_project:
            interview.packages()
        return interview.answers

    def plan(self, answers: Answers) -> InstallPlan:
        answers = lifecycle.caught_up(self.target, self.previous, answers)
        if self.leaving:
            return thin_plans.vendoring(self.leaving, self.target, self.template, answers)
        return lifecycle.plan(self.target, self.template, answers)


class ByPlugin:
    """With no `source`, the plugin that is in use stays."""

    template = FOR_THIN

    def __init__(self, project: Installation, source: str | None, plugin: str | None) -> None:
        self.target = thin.at(project.root)
        self.previous = self.target.answers()
        folder = installation.at("project", project.root)
        self.leaving = folder if folder.exists() else None
        self.about: Answers = self.previous.get("marketplace", {})
        if source:
            plugin = plugin or "hookgen"
            found = published.look_up(source, plugin, project.root)
            self.about = thin_plans.about(found, plugin)
            if found.note:
                ui.note(found.note)

    @property
    def catalogue(self) -> Catalogue:
        """Only the recipes that the plugin has."""
        recipes = Catalogue.bundled().recipes.items()
        offered = {name: recipe for name, recipe in recipes if name in self.about["recipes"]}
        return replace(Catalogue.bundled(), recipes=offered)

    def start(self) -> Answers:
        if self.leaving:
            answers = self.leaving.answers()
            own = [recipe.name for recipe in self.leaving.own_recipes()]
            answers["recipes"] = [*answers.get("recipes", ()), *own]
        else:
            answers = {**self.previous, "recipes": self.about["recipes"]}
        return self.target.configured({**self.about["answers"], **answers})

    def ask(self, interview: Interview) -> Answers:
        if refused := _beyond_a_plugin(interview.given):
            raise UsageError(
                f"A plugin brings its own hook settings, so {refused[0]} cannot be set here. "
                "To keep the hooks in the project, run: hookgen init --vendor"
            )
        before = interview.previous
        if dropped := _beyond_a_plugin(before):
            ui.note(f"A plugin brings its own hook settings, so it ignores: {', '.join(dropped)}")
        answers = interview.everything()
        # A recipe that neither the flag nor the prompt could name has not been declined.
        nameable = Catalogue.bundled() if "recipes" in interview.given else self.catalogue
        wanted = {*answers["recipes"], *{*before["recipes"]} - nameable.recipes.keys()}
        return answers | {"recipes": sorted(wanted), "marketplace": self.about}

    def plan(self, answers: Answers) -> InstallPlan:
        answers = lifecycle.caught_up(self.target, self.previous, answers)
        return thin_plans.plan(self.target, answers, self.leaving)


def _beyond_a_plugin(answers: Answers) -> list[str]:
    return [name for name, usual in _PLUGINS_WIRING.items() if answers.get(name, usual) != usual]
