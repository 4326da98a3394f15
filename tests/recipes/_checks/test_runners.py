import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes._checks import outcome, steps

SCRIPTS = {"test": "eslint . && c8 mocha", "jest": "echo none", "piped": "ava | tap-diff"}


@pytest.mark.parametrize(
    ("command", "first"),
    [
        ("cd api && A=1 uv run --frozen python -m pytest -x", ["--junitxml=r"]),
        (".venv/bin/pytest", ["--junitxml=r"]),
        ("npm test", ["--"]),
        ("pnpm run test", ["--reporter=tap"]),
        ("make lint test", ["-k"]),
        ("cargo test --all", ["--no-fail-fast"]),
        *((line, []) for line in ("tox -e pytest", "eslint jest", "npm run jest", "npm run piped")),
        *((line, []) for line in ("pytest | tail", "pytest --junitxml=a", "cargo test -- --exact")),
    ],
)
def test_flags_go_only_to_a_runner_that_they_reach(command, first):
    assert steps.flags(command, SCRIPTS, "r")[:1] == first


PIECES = b'{ "testResults": [ ] } 1 <testcase> </testcase> <error/>'.split()


@given(st.lists(st.binary(max_size=3) | st.sampled_from(PIECES)))
def test_a_damaged_report_has_only_tests_or_nothing(tmp_path_factory, pieces):
    file = tmp_path_factory.getbasetemp() / "report"
    file.write_bytes(b"".join(pieces))
    assert all(found.rule == "test" for found in outcome.failed_tests(str(file), ()))
