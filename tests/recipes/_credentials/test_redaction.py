import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes import _credentials
from recipes._credentials import FORMATS, diagnose
from recipes._credentials.redaction import MAX_CHARACTERS
from recipes._credentials.redaction import text as redacted
from tests.support.credentials import TOKEN, samples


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
        "curl -d @a.json hooks.slack.com/services/T1/B2/§",
        "could not reach discord.com/api/webhooks/1/§",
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
        "curl https://host:8443",
        "cat .claude/hooks/a.sh src/webhooks/stripe.py",
    ],
)
def test_ordinary_commands_stay_readable(line):
    assert redacted(line) == line


@given(st.integers(MAX_CHARACTERS - 60, MAX_CHARACTERS + 10))
def test_the_cut_never_leaves_part_of_a_token(offset):
    assert "ghp_" not in redacted(" " * offset + TOKEN)


@pytest.fixture
def short_limit(monkeypatch):
    monkeypatch.setattr(_credentials, "PATTERN_SECONDS", 0.3)
    monkeypatch.setattr(diagnose, "PATTERN_SECONDS", 0.3)


def test_a_slow_pattern_is_named_and_costs_no_other_its_finding(short_limit):
    patterns = {"slow": "(a+)+$", "Acme": r"acme_\d+"}
    text = f"{'a' * 60}! acme_1"
    finder = _credentials.Finder({"patterns": patterns})
    assert [found.text for found in finder.find(text)] == ["acme_1"]
    assert finder.too_slow == {"slow"}
    assert redacted(text, patterns) == "[redacted]"


@pytest.mark.parametrize("pattern", [r"(a+)+$", r"\bkey\.v1=(\w+\s?)+;", r"(?i)id_(\d|\d\d)+x"])
def test_a_pattern_that_backtracks_is_found_slow(short_limit, pattern):
    assert diagnose.is_slow(pattern)


@pytest.mark.parametrize("pattern", [r"acme_[A-Za-z0-9]{32}", r"\w+@corp\.com", r"(?:ab)+c"])
def test_an_ordinary_pattern_is_not(pattern):
    assert not diagnose.is_slow(pattern)
