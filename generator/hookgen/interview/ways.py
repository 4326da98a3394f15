"""The two ways in which `init` installs: a generated folder, or a plugin that it enables."""

from dataclasses import replace

from hookgen import BUNDLE
from hookgen.agents import known
from hookgen.bundle.catalogue import AnswersByName
from hookgen.bundle.template import Template
from hookgen.errors import UsageError
from hookgen.install import installation, lookup
from hookgen.install.answers import Answers
from hookgen.install.plugin_install import PluginInstall
from hookgen.install.scopes import Installation, Local, Project
from hookgen.interview.fetching import Fetcher
from hookgen.interview.questions import Interview
from hookgen.terminal import ui

# The answers that only a generated folder can follow, with the values that a plugin has in effect.
_FIXED_IN_A_PLUGIN = {"agents": [known.DEFAULT], "packages": [], "python": "python3"}


class Folder:
    """Installs a generated folder. `leaving` is the plugin install that it replaces, if any."""

    def __init__(self, target: Installation, fetcher: Fetcher, url: str | None) -> None:
        self.target = installation.at("project", target.root) if target.is_shared else target
        self.template = fetcher.requested(url) if url else fetcher.installed(self.target)
        self.catalogue = self.template.catalogue
        self.start = self.previous = self.target.answers()
        other = PluginInstall.at(target.root)
        self.leaving = other if target.is_shared and other.exists() else None
        if self.leaving and not self.previous:
            self.start = other.answers()
            self.start.offered = sorted({*self.catalogue.defaults} & {*other.plugin.recipes})

    def ask(self, interview: Interview) -> Answers:
        is_project = isinstance(self.target, Project)
        if "packages" in interview.given and not is_project:
            raise UsageError("Only project scope needs packages: the others load in every folder.")
        for name in interview.given.get("packages", ()):
            if not (self.target.root / name).is_dir():
                raise UsageError(f"--data packages: {self.target.root} has no folder {name}.")
        if lost := sorted({*self.start.recipes} - self.catalogue.recipes.keys()):
            ui.note(f"The template has no recipe {', '.join(lost)}, which will be left out.")
        interview.everything()
        if not isinstance(self.target, Local):
            interview.agents(known.shown_in(self.target.root) if is_project else [known.DEFAULT])
        if is_project:
            interview.packages()
        return interview.answers


class ByPlugin:
    """Enables the plugin at `source`, or keeps the present one. `leaving` has committed hooks."""

    def __init__(self, project: Installation, source: str | None, name: str | None) -> None:
        self.target, self.template = PluginInstall.at(project.root), Template(BUNDLE)
        if source:
            self.plugin, note = lookup.look_up(source, name or "hookgen", project.root)
            if note:
                ui.note(note)
        else:
            self.plugin = self.target.plugin
        recipes = self.template.catalogue.recipes.items()
        offered = {name: recipe for name, recipe in recipes if name in self.plugin.recipes}
        self.catalogue = replace(self.template.catalogue, recipes=offered)
        self.previous = self.target.answers()
        other = installation.at("project", project.root)
        self.leaving = other if other.exists() else None
        if self.leaving:
            answers = other.answers()
            names = [*answers.recipes, *(recipe.name for recipe in other.own_recipes())]
        else:
            answers, names = self.previous, self.plugin.recipes
        self.start = self.target.configured(self.plugin, answers, names)

    def ask(self, interview: Interview) -> Answers:
        if refused := _beyond_a_plugin(interview.given):
            raise UsageError(
                f"A plugin brings its own hook settings, so {refused[0]} cannot be set here. "
                "To keep the hooks in the project, run: hookgen init --vendor"
            )
        if dropped := _beyond_a_plugin(self.start.written()):
            ui.note(f"A plugin brings its own hook settings, so it ignores: {', '.join(dropped)}")
        interview.everything()
        answers = interview.answers
        # Keep the recipes that the user had no way to choose, such as the plugin's own.
        choices = self.template.catalogue if "recipes" in interview.given else self.catalogue
        unlisted = set(self.start.recipes) - set(choices.recipes)
        answers.recipes = sorted(unlisted.union(answers.recipes))
        answers.marketplace = self.plugin
        return answers


def _beyond_a_plugin(answers: AnswersByName) -> list[str]:
    return [name for name, usual in _FIXED_IN_A_PLUGIN.items() if answers.get(name, usual) != usual]
