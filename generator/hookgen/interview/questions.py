"""Asks for the languages, the recipes, and then only what the chosen recipes need."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from hookgen import detection
from hookgen.agents import known
from hookgen.bundle.catalogue import Answers, Catalogue
from hookgen.errors import UsageError
from hookgen.interview import checks, flags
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
    given: Answers
    previous: Answers
    # By recipe, a sentence that names an existing hook with the same job.
    similar: Mapping[str, str] = field(default_factory=dict)
    answers: Answers = field(init=False)

    def __post_init__(self) -> None:
        self.answers = {**self.previous, **self.given}
        self.answers["detected"] = dict(self.previous.get("detected", {}))

    def everything(self) -> Answers:
        self._languages()
        self._recipes()
        return self.follow_ups(again=True)

    def agents(self, shown: list[str]) -> None:
        """Ask which agents run the hooks. The first time, those `shown` are ticked."""
        if "agents" in self.catalogue.core and "agents" not in self.given:
            titles = {name: agent.title for name, agent in known.AGENTS.items()}
            titles[known.DEFAULT] += " (and Copilot CLI, which reads its settings)"
            ticked = self.previous.get("agents", shown)
            chosen = self.prompts.several("Which agents should run the hooks?", titles, ticked)
            self.answers["agents"] = chosen or [known.DEFAULT]

    def packages(self) -> None:
        """Ask which packages' folders get hook settings for the same installation."""
        if self.found and "packages" in self.catalogue.core and "packages" not in self.given:
            ticked = self.previous.get("packages", [])
            titles = {name: name for name in (*ticked, *self.found.packages)}
            question = "Claude loads no hooks from above. Do you also start it in these folders?"
            self.answers["packages"] = self.prompts.several(question, titles, ticked)

    def new_recipes(self) -> list[str]:
        """Return the default recipes that the user has never been offered."""
        offered = self.previous.get("offered", self.catalogue.core.get("offered"))
        if offered is None:
            return []
        had = {*offered, *self.previous.get("recipes", ())}
        return [name for name in self.catalogue.defaults if name not in had]

    def offer(self, names: list[str]) -> None:
        chosen = self.prompts.several("Add these new recipes?", self._titles(names), names)
        self.answers["recipes"] = [*self.answers.get("recipes", ()), *chosen]
        self.note_choice(names)

    def note_choice(self, names: Iterable[str]) -> None:
        """Remember that the user has decided on these recipes, so `update` offers them no more."""
        had = self.answers.get("offered", self.catalogue.core.get("offered")) or ()
        self.answers["offered"] = sorted({*had, *set(names) & set(self.catalogue.defaults)})

    def follow_ups(self, *, again: bool) -> Answers:
        """Ask the chosen recipes' questions: all of them `again`, or those never answered."""
        for name, question in self.catalogue.questions.items():
            if not self._applies(question):
                if name in self.given:
                    raise UsageError(f"{name} is a question of a recipe that is not chosen.")
                self.answers.pop(name, None)
                self.answers["detected"].pop(name, None)
            elif again or name not in self.previous:
                self._ask(name, question)
        return self.answers

    def _languages(self) -> None:
        titles = {name: about["title"] for name, about in self.catalogue.languages.items()}
        if self.found is None:
            self.answers.setdefault("languages", list(titles))
            return
        offered = dict.fromkeys(self.found.languages)
        ticked = self._ticked("languages", offered)
        if "languages" not in self.given:
            question = "Which languages does the project use?"
            # The ticked ones come first, where they can be seen.
            titles = dict(sorted(titles.items(), key=lambda item: item[0] not in ticked))
            self.answers["languages"] = self.prompts.several(question, titles, ticked)

    def _recipes(self) -> None:
        recipes = self.catalogue.recipes
        ticked = self.answers.get("recipes", self.catalogue.defaults)
        if "recipes" not in self.given:
            ticked = self._menu(ticked)
        if "recipes" in self.given or "recipes" not in self.previous or not self.prompts.silent:
            self.note_choice(recipes)
        self.answers["recipes"] = [name for name in sorted(ticked) if not self._is_left_out(name)]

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
        if name not in self.similar or name in self.previous.get("recipes", ()):
            return False
        if self.prompts.silent or "recipes" in self.given:
            ui.note(f"{self.similar[name]} To keep only that, run: hookgen remove {name}")
            return False
        ui.say(self.similar[name])
        return self.prompts.confirm(f"Leave {name} out?", default=False)

    def _titles(self, names: Collection[str]) -> dict[str, str]:
        width = max(map(len, names), default=0)
        return {name: f"{name:{width}} {self.catalogue.recipes[name].summary}" for name in names}

    def _ask(self, name: str, question: dict[str, Any]) -> None:
        if isinstance(question.get("default"), list | dict):
            if self.found and name == "checks":
                self._ask_checks(self.found, question["help"])
            elif self.found and isinstance(question["default"], list):
                self._ask_patterns(self.found, name, question.get("help", name))
        elif self.found and name in self.catalogue.presets:
            self.answers.setdefault(name, self.catalogue.presets[name])
        elif name not in self.given and question.get("ask", True):
            text, default = question["help"], self.answers.get(name, question["default"])
            if titles := flags.choices(question):
                self.answers[name] = self.prompts.one(text, titles, default)
            elif isinstance(default, bool):
                self.answers[name] = self.prompts.confirm(text, default=default)
            else:
                self.answers[name] = self.prompts.text(text, str(default))

    def _ask_checks(self, found: detection.Detection, text: str) -> None:
        offered = found.checks(self.answers["languages"])
        cautions = found.cautions(self.answers["languages"])
        ticked = self._ticked("checks", offered, cautions)
        if "checks" not in self.given:
            chosen = checks.choose(self.prompts, text, offered | ticked, ticked, cautions)
            self.answers["checks"] = chosen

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
            self.answers[name] = self.prompts.several(text, titles, ticked)

    def _ticked(
        self, question: str, offered: dict[str, Any], risky: Collection[str] = ()
    ) -> dict[str, Any]:
        """Return the earlier choice, less what the project has lost, plus what is new or changed.

        One of the `risky` items stays ticked only if the user chose it when it was already risky.
        """
        before = self.previous.get(question, ())
        ticked = dict(before) if isinstance(before, dict) else dict.fromkeys(before)
        # Fingerprints are stored, so that a second `init` does not tick what was declined.
        seen = self.answers["detected"].get(question, {})
        now = self.answers["detected"][question] = {}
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

    def _applies(self, question: dict[str, Any]) -> bool:
        # Slow to import, and `hookgen --help` loads this module.
        from jinja2.sandbox import SandboxedEnvironment

        condition = SandboxedEnvironment(variable_start_string="{{=")
        defaults = {name: q.get("default") for name, q in self.catalogue.questions.items()}
        text = condition.from_string(str(question.get("when", True))).render(
            defaults | self.answers
        )
        return text.strip().lower() not in ("", "false", "none")


def was_offered_as_safe(answers: Answers, check: str) -> bool:
    """Return whether `init` proposed this check without a warning."""
    return str(answers.get("detected", {}).get("checks", {}).get(check)).startswith(_SAFE)
