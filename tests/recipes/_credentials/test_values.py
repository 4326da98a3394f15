import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes._credentials import values

RANDOM = "q7Rk2vXw9LmZ4tYb8NcD"


def found(text, file=".env"):
    return {secret.value for secret in values.in_text(text, file)}


@pytest.mark.parametrize(
    "line",
    [
        "API_KEY=@",
        "export API_KEY='@' # the real one",
        'API_KEY = "@"\r\n',
        "API_KEY=@\rPORT=1\r",
        "API_KEY=@ # the real one",
        "DATABASE_URL=postgres://shop:@\0localhost/shop",
        "HOOK=https://example.com/a?page=1&token=@",
        "CONNECTION=Server=db;Password=@;Pooling=true",
        "S3_SECRET_KEY=@",
        "database:\n  password: @\n",
        '{"a": {"b": 1, "clientSecret": "@"}}',
        '{"args": ["--api-key",\n  "@"]}',
        '{"headers": {"X": "Bearer @"}}',
        'env = { GITHUB_TOKEN = "@" }',
        "machine example.com login ana password @",
        "@\n",
    ],
)
@pytest.mark.parametrize("secret", [RANDOM, "SuperSecret99!", "hunter2", "пароль-дом"])
def test_a_secret_is_found_however_it_is_written(line, secret):
    assert secret in found(line.replace("@", secret).replace("\0", "@"))


@pytest.mark.parametrize(
    "line",
    [
        "PORT=3000",
        "SMTP_AUTH=true",
        "HOST=localhost",
        "NODE_ENV=development",
        "MODEL=claude-3-5-sonnet-20241022",
        "BUCKET=ShopProductionAssets",
        "POSTGRES_PASSWORD=postgres",
        "SECRET_KEY=changethis",
        "API_KEY=your-api-key-here",
        "API_KEY=<from the console>",
        "API_KEY=${OTHER_KEY}",
        "API_KEY=$OTHER_KEY",
        "API_KEY=",
        "TOKEN_LIMIT=40000000",
        "SSH_KEY=~/.ssh/id_ed25519",
        "GIT_CONFIG_KEY_0=safe.bareRepository",
        "DATABASE_URL=postgres://localhost:5432/shop",
        "DATABASE_URL=postgres://postgres:postgres@db/shop",
        f"API_URL=https://{RANDOM}.example.net/v1",
        f"NEXT_PUBLIC_API_KEY={RANDOM}",
        f"PRICE_ID={RANDOM}",
    ],
)
def test_a_harmless_value_is_no_secret(line):
    assert found(line) == set()


def test_a_random_value_counts_under_any_name_only_in_an_env_file():
    assert found(f"STRIPE={RANDOM}") == {RANDOM}
    assert found(json.dumps({"lineage": RANDOM}), "terraform.tfstate") == set()
    assert found(f"STRIPE_TOKEN_EU={RANDOM}", "") == {RANDOM}


@given(st.lists(st.sampled_from([*"\"'\\=:#@/ \n$<", "://", "KEY", "_TOKEN", "--pass", "a1"])))
def test_nothing_on_an_earlier_line_hides_a_secret(pieces):
    assert RANDOM in found(f"# {''.join(pieces)}\n\nAPI_KEY='{RANDOM}'\n")
