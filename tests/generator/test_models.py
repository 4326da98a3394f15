"""A wrong value in a file that people edit is refused in plain words, and never converted."""

from pathlib import Path

import pytest

from hookgen.errors import HookgenError
from hookgen.install import own
from hookgen.install.answers import Answers


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("python: 3.12", 'at python: "python" must be a string, not 3.12. Make it a string'),
        ("recipes:", '"recipes" must be a list, not null'),
        ("recipes: [yes]", 'An item of "recipes" must be a string, not true'),
        ("json_style: 3", '"json_style" must be an object, not 3'),
        ("json_style: {}", 'at json_style: "indent" is missing'),
        ("json_style: {indent: yes}", '"indent" must be a whole number, not true'),
        ("json_style: {indent: 101}", '"indent" must be at most 100, not 101'),
        ("packages: [../a]", "must be a path inside the project"),
        ("checks: {1: {}}", "at checks: The key 1 must be a string. Put it in quotes."),
        ("2024: a", "answers.yml: The key 2024 must be a string"),
    ],
)
def test_a_wrong_answer_is_named(text, message):
    with pytest.raises(HookgenError, match=r"^answers\.yml") as raised:
        Answers.parse(text, Path("answers.yml"))
    assert message in str(raised.value)


def test_answers_keep_unknown_keys_and_a_commit_of_only_digits():
    answers = Answers.parse("\ufeff_commit: 1234567\nforks: {a: [yes]}", Path("answers.yml"))
    assert answers.written() == {"_commit": "1234567", "forks": {"a": [True]}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("events: [{event: Stop, timeout: yes}]", '"timeout" must be a number, not true'),
        ("events: [{event: Stop, timeout: 30s}]", 'at events.0.timeout: "timeout" must be a'),
        ("events: [{event: Stop, order: first}]", '"order" must be a number'),
        ("events: [Stop]", 'An item of "events" must be an object, not a string'),
        ("events: [{matcher: Bash}]", 'at events.0: "event" is missing'),
        ("handlers: [{event: Stop, handler: {type: http}, answers: 5}]", "must be an object"),
    ],
)
def test_a_wrong_value_in_an_own_manifest_is_named(tmp_path, text, message):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/recipe.yml").write_text(f"name: a\n{text}")
    with pytest.raises(HookgenError, match=r"recipe\.yml") as raised:
        own.recipes(tmp_path)
    assert message in str(raised.value)
