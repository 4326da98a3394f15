"""Asks for the languages, the recipes, and then only what the chosen recipes need."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from hookgen import detection
from hookgen.agents import known
from hookgen.bundle.catalogue import AnswersByName, Catalogue
from hookgen.bundle.manifest import Question
from hookgen.errors import UsageError
from hookgen.install.answers import Answers
from hookgen.interview import checks
from hookgen.terminal import ui
from hookgen.terminal.prompts import Prompts

# No recipe has this name, which starts with a space.
_MORE = " more"
# The first letter of what the answer `detected` holds for each item that `init` has offered.
_RISKY, _SAFE = "r", "x"


@dataclass
class Interview:
    """`found` is None for an installation that serves many repositories."""

    catalogue: Catalogue
    prompts: Prompts
    found: detection.Detection | None
    given: AnswersByName
    previous: Answers
    # By recipe, a sentence that names an existing hook with the same job.
    similar: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._before = self.previous.written()
        self._values = {"detected": {}, **self.previous.written(), **self.given}

    @property
    def answers(self) -> Answers:
        return Answers.read(self._values, "The answers")

    def everything(self) -> None:
        self._languages()
        self._recipes()
        self.follow_ups(again=True)

    def agents(self, shown: list[str]) -> None:
        """Ask which agents run the hooks. The first time, those `shown` are ticked."""
        if "agents" not in self.given:
            titles = {name: agent.title for name, agent in known.AGENTS.items()}
            titles[known.DEFAULT] += " (and Copilot CLI, which reads its settings)"
            ticked = self.previous.agents or shown
            chosen = self.prompts.several("Which agents should run the hooks?", titles, ticked)
            self._values["agents"] = chosen or [known.DEFAULT]

    def packages(self) -> None:
        """Ask which packages' folders get hook settings for the same installation."""
        if self.found and "packages" not in self.given:
            ticked = self.previous.packages
            titles = {name: name for name in (*ticked, *self.found.packages)}
            question = "Claude loads no hooks from above. Do you also start it in these folders?"
            self._values["packages"] = self.prompts.several(question, titles, ticked)

    def new_recipes(self) -> list[str]:
        """Return the default recipes that the user has never been offered."""
        had = {*self._values.get("offered", self.catalogue.offered), *self.previous.recipes}
        return [name for name in self.catalogue.defaults if name not in had]

    def offer(self, names: list[str]) -> list[str]:
        """Ask which of these recipes to add, and return them."""
        chosen = self.prompts.several("Add these new recipes?", self._titles(names), names)
        self._values["recipes"] = [*self.previous.recipes, *chosen]
        self.note_choice(names)
        return chosen

    def note_choice(self, names: Iterable[str]) -> None:
        """Remember that the user has decided on these recipes, so `update` offers them no more."""
        had = self._values.get("offered", self.catalogue.offered)
        self._values["offered"] = sorted({*had, *set(names) & set(self.catalogue.defaults)})

    def follow_ups(self, *, again: bool) -> None:
        """Ask the chosen recipes' questions: all of them `again`, or those never answered."""
        for name, question in self.catalogue.questions.items():
            if not self._applies(question):
                if name in self.given:
                    raise UsageError(f"{name} is a question of a recipe that is not chosen.")
                self._values.pop(name, None)
                self._values["detected"].pop(name, None)
            elif again or name not in self._before:
                self._ask(name, question)

    def _languages(self) -> None:
        titles = {name: language.title for name, language in self.catalogue.languages.items()}
        if self.found is None:
            self._values.setdefault("languages", list(titles))
            return
        offered = dict.fromkeys(self.found.languages)
        ticked = self._ticked("languages", offered)
        if "languages" not in self.given:
            question = "Which languages does the project use?"
            # The ticked ones come first, where they can be seen.
            titles = dict(sorted(titles.items(), key=lambda item: item[0] not in ticked))
            self._values["languages"] = self.prompts.several(question, titles, ticked)

    def _recipes(self) -> None:
        recipes = self.catalogue.recipes
        ticked = self._values.get("recipes", self.catalogue.defaults)
        if "recipes" not in self.given:
            ticked = self._menu(ticked)
        if "recipes" in self.given or "recipes" not in self._before or not self.prompts.silent:
            self.note_choice(recipes)
        self._values["recipes"] = [name for name in sorted(ticked) if not self._is_left_out(name)]

    def _menu(self, ticked: Collection[str]) -> list[str]:
        """Show the defaults and what is installed, and the other recipes on request."""
        usual = {*self.catalogue.defaults, *ticked}
        titles = self._titles([name for name in self.catalogue.recipes if name in usual])
        others = [name for name in self.catalogue.recipes if name not in usual]
        if others:
            titles[_MORE] = f"(tick this to see {len(others)} more)"
        chosen = self.prompts.several("What should the hooks do?", titles, ticked)
        if _MORE in chosen:
            chosen.remove(_MORE)
            chosen += self.prompts.several("What else should they do?", self._titles(others), ())
        return chosen

    def _is_left_out(self, name: str) -> bool:
        """Offer to leave out a new recipe whose job an existing hook does."""
        if name not in self.similar or name in self.previous.recipes:
            return False
        if self.prompts.silent or "recipes" in self.given:
            ui.note(f"{self.similar[name]} To keep only that, run: hookgen remove {name}")
            return False
        ui.say(self.similar[name])
        return self.prompts.confirm(f"Leave {name} out?", default=False)

    def _titles(self, names: Collection[str]) -> dict[str, str]:
        width = max(map(len, names), default=0)
        return {name: f"{name:{width}} {self.catalogue.recipes[name].summary}" for name in names}

    def _ask(self, name: str, question: Question) -> None:
        text = question.help or name
        if isinstance(question.default, list | dict):
            if self.found and name == "checks":
                self._ask_checks(self.found, text)
            elif self.found and isinstance(question.default, list):
                self._ask_patterns(self.found, name, text)
        elif self.found and name in self.catalogue.presets:
            self._values.setdefault(name, self.catalogue.presets[name])
        elif name not in self.given and question.ask:
            default = self._values.get(name, question.default)
            if titles := question.titles:
                self._values[name] = self.prompts.one(text, titles, default)
            elif isinstance(default, bool):
                self._values[name] = self.prompts.confirm(text, default=default)
            else:
                self._values[name] = self.prompts.text(text, str(default))

    def _ask_checks(self, found: detection.Detection, text: str) -> None:
        offered = found.checks(self._values["languages"])
        cautions = found.cautions(self._values["languages"])
        ticked = self._ticked("checks", offered, cautions)
        if "checks" not in self.given:
            chosen = checks.choose(self.prompts, text, offered | ticked, ticked, cautions)
            self._values["checks"] = chosen

    def _ask_patterns(self, found: detection.Detection, name: str, text: str) -> None:
        """Offer the patterns that recipes suggest for a question, if the project has such files."""
        offered = {
            pattern: None
            for recipe in self.catalogue.recipes.values()
            for pattern in recipe.suggest.get(name, ())
            if found.has_file_matching(pattern)
        }
        ticked = self._ticked(name, offered)
        if name not in self.given:
            titles = {pattern: pattern for pattern in offered | ticked}
            self._values[name] = self.prompts.several(text, titles, ticked)

    def _ticked(
        self, question: str, offered: dict[str, Any], risky: Collection[str] = ()
    ) -> dict[str, Any]:
        """Return the items to tick: those chosen before that are still offered, and the new ones.

        A `risky` item is ticked only if the user chose it after being warned.
        """
        before = self._before.get(question, ())
        ticked = dict(before) if isinstance(before, dict) else dict.fromkeys(before)
        # Fingerprints are stored, so that a second `init` does not tick what was declined.
        seen = self._values["detected"].get(question, {})
        now = self._values["detected"][question] = {}
        for name in seen.keys() - offered.keys():
            ticked.pop(name, None)
        for name, value in offered.items():
            digest = hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
            now[name] = (_RISKY if name in risky else _SAFE) + digest[:6]
            if name not in seen or (name in ticked and now[name] != seen[name]):
                ticked[name] = value
                if name in risky:
                    del ticked[name]
        return ticked

    def _applies(self, question: Question) -> bool:
        # Slow to import, and `hookgen --help` loads this module.
        from jinja2.sandbox import SandboxedEnvironment

        condition = SandboxedEnvironment(variable_start_string="{{=")
        values = self.catalogue.default_answers | self._values
        text = condition.from_string(str(question.when)).render(values)
        return text.strip().lower() not in ("", "false", "none")


def was_offered_as_safe(answers: Answers, check: str) -> bool:
    """Return whether `init` proposed this check without a warning."""
    return answers.detected.get("checks", {}).get(check, "").startswith(_SAFE)
