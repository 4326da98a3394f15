"""An installation's set of recipes, being changed at the version that is installed."""

from dataclasses import dataclass

from hookgen import detection
from hookgen.bundle.catalogue import Answers, Catalogue, split
from hookgen.bundle.source import FOR_THIN, Template
from hookgen.errors import HookgenError
from hookgen.install import lifecycle, thin_plans
from hookgen.install.plan import InstallPlan
from hookgen.install.scopes import Installation
from hookgen.install.thin import Thin
from hookgen.interview import consent
from hookgen.interview.questions import Interview
from hookgen.paths import shown
from hookgen.terminal.prompts import Prompts


@dataclass(frozen=True)
class Selection:
    target: Installation
    template: Template
    previous: Answers
    prompts: Prompts

    @classmethod
    def of(
        cls, target: Installation, prompts: Prompts, *, trusted: bool, dry_run: bool
    ) -> "Selection":
        previous = lifecycle.recorded_answers(target)
        if isinstance(target, Thin):
            return cls(target, FOR_THIN, previous, prompts)
        template = consent.installed(target, prompts, trusted=trusted, dry_run=dry_run)
        return cls(target, template, previous, prompts)

    @property
    def catalogue(self) -> Catalogue:
        return self.template.catalogue

    @property
    def installed(self) -> set[str]:
        return set(self.previous.get("recipes", ()))

    @property
    def where(self) -> str:
        everywhere = not self.target.is_shared and not self.target.in_one_repository
        return f"in {self.target.scope} scope{', for every repository' if everywhere else ''}"

    def names(self, typed: list[str]) -> set[str]:
        """The recipes that were typed. An installed one, or the plugin's, need not be listed."""
        names = set(split(typed))
        for name in sorted(names - self.catalogue.recipes.keys()):
            if (folder := self.target.own_folder / name).is_dir():
                raise HookgenError(
                    f"{name} is your own recipe. To remove it, delete "
                    f"{shown(folder)} and run: hookgen doctor --fix"
                )
        valid = names & {*self.installed, *self.previous.get("marketplace", {}).get("recipes", ())}
        return {*valid, *self.catalogue.recipe_names(names - valid)}

    def answers(self, recipes: set[str], named: set[str], given: Answers) -> Answers:
        """The answers for these recipes. Only a new one's questions are asked."""
        found = None
        if recipes - self.installed and self.target.in_one_repository:
            found = detection.detect(self.target.root, self.template.folder)
        given = {**given, "recipes": sorted(recipes)}
        interview = Interview(self.catalogue, self.prompts, found, given, self.previous)
        interview.note_choice(named)
        return interview.follow_ups(again=False)

    def plan(self, answers: Answers) -> InstallPlan:
        answers = lifecycle.caught_up(self.target, self.previous, answers)
        if isinstance(self.target, Thin):
            return thin_plans.plan(self.target, answers)
        return lifecycle.plan(self.target, self.template, answers)
