"""Turns `--recipes`, `--language`, `--agents` and `--data` into answers."""

from collections.abc import Iterable
from typing import Any

import yaml

from hookgen.agents.known import NAMES
from hookgen.bundle.catalogue import Answers, Catalogue, known, split
from hookgen.errors import UsageError
from hookgen.install.answers import SCHEMA
from hookgen.schemas import violations

_CORE: dict[str, dict[str, Any]] = {
    **{name: {} for name in ("python", "recipes", "languages", "agents")},
    "packages": {"default": []},
}


def given(
    catalogue: Catalogue,
    data: list[str] | None,
    recipes: list[str] | None = None,
    languages: list[str] | None = None,
    agents: list[str] | None = None,
) -> Answers:
    questions = {**_CORE, **catalogue.questions}
    schemas = {"packages": SCHEMA["properties"]["packages"], **catalogue.answer_schemas}
    answers: Answers = {}
    for pair in data or ():
        name, equals, text = pair.partition("=")
        if not equals:
            raise UsageError(f"--data takes KEY=VALUE, not {pair!r}.")
        answers[name] = _parse(name, text, questions[known(name, questions, "question")])
        _check(name, answers[name], schemas.get(name, {}))
    for name, typed, resolve in (
        ("recipes", recipes, catalogue.recipe_names),
        ("languages", languages, catalogue.language_names),
        ("agents", agents, _agent_names),
    ):
        if name in answers:
            typed = [*(typed or ()), answers[name].translate(str.maketrans("[]\"'", "    "))]
        if typed is not None:
            answers[name] = list(dict.fromkeys(resolve(typed)))
    if unknown := sorted(answers.keys() & {"agents", "packages"} - catalogue.core.keys()):
        raise UsageError(f"The installed hooks are too old for {unknown[0]}. Run: hookgen update")
    return answers


def choices(question: dict[str, Any]) -> dict[Any, str]:
    """Return a question's values and their titles, from either of copier's two spellings."""
    listed = question.get("choices", [])
    if isinstance(listed, dict):
        return {value: title for title, value in listed.items()}
    return {value: str(value) for value in listed}


def _agent_names(typed: Iterable[str]) -> list[str]:
    names = {known(name.lower(), NAMES, "agent") for name in split(typed)}
    if not names:
        raise UsageError(f"Name at least one agent: {', '.join(NAMES)}.")
    return [name for name in NAMES if name in names]


def _check(name: str, value: object, schema: dict[str, Any]) -> None:
    if fault := next(violations(schema, value), None):
        raise UsageError(f"--data {name}: {fault.problem}. {fault.fix}")


def _parse(name: str, text: str, question: dict[str, Any]) -> object:
    default = question.get("default", "")
    if isinstance(default, str):
        if choices(question) and text not in choices(question):
            raise UsageError(f"{name} is one of {', '.join(choices(question))}, not {text!r}.")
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
