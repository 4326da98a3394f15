import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes._runtime.patterns import matches, selecting

names = st.sampled_from(["a", "b", "ab", "a.py", ".env", "b.lock", "a b", "[a]"])
segments = names | st.sampled_from(["*", "**", "*.py", "a*", "?", "[ab]", "[^a]", "*b*", r"\[a\]"])


@st.composite
def patterns(draw):
    body = "/".join(draw(st.lists(segments, min_size=1, max_size=3)))
    return draw(st.sampled_from(["", "/"])) + body + draw(st.sampled_from(["", "/"]))


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("patterns")
    subprocess.run(["git", "init", "-q", folder], check=True)
    return folder


@given(patterns(), st.lists(st.lists(names, min_size=1, max_size=4), min_size=10, max_size=10))
def test_a_pattern_selects_what_git_ignores(repository, pattern, paths):
    paths = {"/".join(path) for path in paths}
    (repository / ".gitignore").write_text(pattern + "\n")
    done = subprocess.run(
        ["git", "-c", "core.excludesFile=", "check-ignore", "--stdin", "-z"],
        cwd=repository,
        input="\0".join(paths),
        capture_output=True,
        text=True,
    )
    assert {path for path in paths if matches([pattern], path)} == {*done.stdout.split("\0")} - {""}


def test_the_last_pattern_decides():
    patterns = ["db/", "!db/seeds/", "*.lock"]
    assert selecting(patterns, "db/a.sql") == "db/"
    assert selecting(patterns, "db/seeds/a.sql") == ""
    assert selecting(patterns, "db/seeds/a.lock") == "*.lock"


def test_an_accent_matches_however_it_is_stored():
    assert matches(["donn\u00e9es/"], "donne\u0301es/a")
    assert matches(["donne\u0301es/"], "donn\u00e9es/a")


def test_two_stars_at_the_end_select_what_is_inside_and_an_escape_is_literal():
    assert (matches(["a/**"], "a/b"), matches(["a/**"], "a")) == (True, False)
    assert (matches([r"\*"], "*"), matches([r"\*"], "b")) == (True, False)
