"""Asks for the languages, the recipes, and then only what the chosen recipes need."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from hookgen import detection
from hookgen.agents import known
from hookgen.bundle.catalogue import Answers, Catalogue
from hookgen.errors import UsageError
from hookgen.interview import checks, flags, offers
from hookgen.terminal import ui
from hookgen.terminal.prompts import Prompts

# No recipe has this name, which starts with a space.
_MORE = " more"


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
        """Which packages' folders to wire to the same installation."""
        if self.found and "packages" in self.catalogue.core and "packages" not in self.given:
            ticked = self.previous.get("packages", [])
            titles = {name: name for name in (*ticked, *self.found.packages)}
            question = "Claude loads no hooks from above. Do you also start it in these folders?"
            self.answers["packages"] = self.prompts.several(question, titles, ticked)

    def new_recipes(self) -> list[str]:
        """The default recipes that the user has never been offered."""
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
        """The chosen recipes' questions: all of them, or only those never answered."""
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
            self._ask_offered(name, question)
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

    def _ask_offered(self, name: str, question: dict[str, Any]) -> None:
        if self.found is None:
            return
        offered = offers.for_question(name, self.catalogue, self.found, self.answers["languages"])
        cautions = self.found.cautions(self.answers["languages"]) if name == "checks" else {}
        ticked = self._ticked(name, offered, cautions)
        if name in self.given:
            return
        items, text = offered | ticked, question.get("help", name)
        if name == "checks":
            self.answers[name] = checks.choose(self.prompts, text, items, ticked, cautions)
            return
        titles = {key: offers.title(key, value) for key, value in items.items()}
        chosen = self.prompts.several(text, titles, ticked)
        is_list = isinstance(question["default"], list)
        self.answers[name] = chosen if is_list else {key: items[key] for key in sorted(chosen)}

    def _ticked(
        self, name: str, offered: offers.Items, risky: Collection[str] = ()
    ) -> offers.Items:
        before = self.previous.get(name, ())
        chosen = before if isinstance(before, dict) else dict.fromkeys(before)
        seen = self.answers["detected"].get(name, {})
        self.answers["detected"][name] = offers.fingerprints(offered, risky)
        return offers.ticked(offered, chosen, seen, risky)

    def _applies(self, question: dict[str, Any]) -> bool:
        # Slow to import, and `hookgen --help` loads this module.
        from jinja2.sandbox import SandboxedEnvironment

        condition = SandboxedEnvironment(variable_start_string="{{=")
        defaults = {name: q.get("default") for name, q in self.catalogue.questions.items()}
        text = condition.from_string(str(question.get("when", True))).render(
            defaults | self.answers
        )
        return text.strip().lower() not in ("", "false", "none")
