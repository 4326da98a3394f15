import pytest

from recipes._paths import is_secret, protecting


@pytest.mark.parametrize(
    "path",
    [".env", "api/.env.local", "prod.env", "a/id_rsa", "tls.key", "C:\\me\\.aws\\credentials"],
)
def test_secret(path):
    assert is_secret(path)


@pytest.mark.parametrize(
    "path", [".env.example", "env.ts", ".ssh/id_rsa.pub", ".ssh/config", "ca.pem", "key", ".npmrc"]
)
def test_not_secret(path):
    assert not is_secret(path)


def test_protecting_selects_a_path_unless_excepted():
    options = {"protect": ["db/", "*.lock"], "except": ["db/seed.sql"]}
    found = [protecting(options, path) for path in ("db/a.sql", "a/b.lock", "db/seed.sql", "a")]
    assert found == [True, True, False, False]
