import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes._credentials.formats import FORMATS
from recipes.audit.redaction import MAX_CHARACTERS, Redactor
from tests.support.credentials import TOKEN, samples


def redacted(value):
    return Redactor({}).value("tool_input", value)


@pytest.mark.parametrize("kind", FORMATS)
def test_known_formats(kind):
    secret = samples()[kind]
    kept = redacted(f"use {secret} now")
    assert kept.startswith("use ")
    assert secret.partition("@")[0][-12:] not in kept
    assert all(line[-12:] not in kept for line in secret.split("\n")[1:])


@pytest.mark.parametrize(
    "line",
    [
        "DB_PASSWORD=§ make",
        "PGPASSWORD='a § b' psql",
        'export API_KEY="a \\" §"',
        "export SECRET_KEY_BASE=§",
        "deploy --token §",
        "deploy --client-secret=§",
        "npm config set //host/:_authToken §",
        "aws configure set aws_secret_access_key §",
        "curl -H 'Authorization: Basic §' $URL",
        "curl -H 'X-Api-Key: §' $URL",
        "curl -H 'Cookie: a=1; b=§' $URL",
        "curl -su ana:§ $URL",
        'curl "$URL?page=2&access_token=§"',
        'curl -d \'{"password": "a §"}\' $URL',
        'curl -d "{\\"password\\":\\"§\\"}" $URL',
        "git clone https://ana:a@§@host/repo",
        "mysql -uroot -p§",
        "docker login -u ana -p §",
        "echo § | docker login --password-stdin",
        "psql -c \"alter user ana password '§'\"",
    ],
)
def test_a_secret_of_no_known_format_is_known_by_its_place(line):
    assert "hunter2" not in redacted(line.replace("§", "hunter2"))


@pytest.mark.parametrize(
    "line",
    [
        "git log --author=ana -p src/tokenizer.py",
        "mkdir -p build && git push -u origin main",
        "pytest -k password tests/test_secret.py",
        "curl https://host:8443/a?page=2",
    ],
)
def test_ordinary_commands_stay_readable(line):
    assert redacted(line) == line


def test_fields_are_judged_by_name_at_any_depth():
    value = {"content": "abc", "auth": {"a": 1}, "rows": [{"apiKey": "k", "max_tokens": 5}]}
    assert redacted(value) == {
        "content": "[3 characters]",
        "auth": "[redacted]",
        "rows": [{"apiKey": "[redacted]", "max_tokens": 5}],
    }


@given(st.integers(MAX_CHARACTERS - 60, MAX_CHARACTERS + 10))
def test_the_cut_never_leaves_part_of_a_token(offset):
    assert "ghp_" not in redacted(" " * offset + TOKEN)


def test_a_huge_or_deep_value_is_bounded():
    deep = []
    for _ in range(900):
        deep = [deep]
    kept = redacted({"deep": deep, "wide": list(range(9999)), "long": "x" * 1_000_000})
    assert len(json.dumps(kept)) < 3000
