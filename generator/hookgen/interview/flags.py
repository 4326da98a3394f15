"""Turns `--recipes`, `--language`, `--agents` and `--data` into answers."""

import re
from collections.abc import Iterable

import yaml

from hookgen.agents.known import NAMES
from hookgen.bundle.catalogue import AnswersByName, Catalogue, known, split
from hookgen.bundle.manifest import Question
from hookgen.errors import HookgenError, UsageError
from hookgen.install.answers import Answers
from hookgen.schemas import violations

# The questions of copier.yml itself that `--data` may answer.
_CORE = dict.fromkeys(("python", "recipes", "languages", "agents"), Question())
_CORE["packages"] = Question(default=[])


def given(
    catalogue: Catalogue,
    data: list[str] | None,
    recipes: list[str] | None = None,
    languages: list[str] | None = None,
    agents: list[str] | None = None,
) -> AnswersByName:
    questions = {**_CORE, **catalogue.questions}
    options = catalogue.options_by_answer
    answers: AnswersByName = {}
    for pair in data or ():
        name, equals, text = pair.partition("=")
        if not equals:
            raise UsageError(f"--data takes KEY=VALUE, not {pair!r}.")
        answers[name] = _parse(name, text, questions[known(name, questions, "question")])
        schema = options[name].schema if name in options else {}
        if fault := next(violations(schema, answers[name]), None):
            raise UsageError(f"--data {name}: {fault.problem}. {fault.fix}")
    for name, typed, resolve in (
        ("recipes", recipes, catalogue.recipe_names),
        ("languages", languages, catalogue.language_names),
        ("agents", agents, _agent_names),
    ):
        if name in answers:
            # A JSON list of names becomes the names, separated by commas.
            typed = [*(typed or ()), re.sub(r"""[]["']""", "", answers[name])]
        if typed is not None:
            answers[name] = list(dict.fromkeys(resolve(typed)))
    try:
        Answers.read(answers, "--data")
    except HookgenError as error:
        raise UsageError(str(error)) from None
    return answers


def _agent_names(typed: Iterable[str]) -> list[str]:
    names = {known(name.lower(), NAMES, "agent") for name in split(typed)}
    if not names:
        raise UsageError(f"Name at least one agent: {', '.join(NAMES)}.")
    return [name for name in NAMES if name in names]


def _parse(name: str, text: str, question: Question) -> object:
    default = question.default
    if isinstance(default, str):
        if question.titles and text not in question.titles:
            raise UsageError(f"{name} is one of {', '.join(question.titles)}, not {text!r}.")
        return text
    try:
        value = yaml.safe_load(text)
    except yaml.YAMLError:
        value = text
    if isinstance(default, list) and not text.lstrip().startswith("["):
        return [item.strip() for item in text.split(",") if item.strip()]
    if type(value) is not type(default):
        kinds = {bool: "true or false", int: "a number", list: "a list", dict: "a JSON object"}
        raise UsageError(f"{name} takes {kinds.get(type(default), 'text')}, not {text!r}.")
    return value
