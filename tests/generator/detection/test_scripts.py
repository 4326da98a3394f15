import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookgen.detection import scripts


def picked(own, *members):
    own, *members = (json.dumps({"scripts": one}) for one in (own, *members))
    return [f"{name} {flag}".strip() for _, name, flag in scripts.from_manifest(own, members)]


@pytest.mark.parametrize(
    "script",
    [
        "jest --watch",
        "jest --watchAll",
        "jest -u",
        "jest --updateSnapshot",
        "vitest watch",
        "vitest --ui",
        "vitest && tsc",
        "tsc -w",
        "nodemon --exec mocha",
        "eslint . --fix",
        "prettier --write .",
        "standard --fix",
        "cypress open",
        "karma start",
        "npx some-runner",
        "npm ci && mocha",
        "docker compose run test",
        'echo "Error: no test specified" && exit 1',
        " ",
    ],
)
def test_a_script_that_watches_rewrites_or_installs_is_not_proposed(script):
    assert picked({"test": script}) == []


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("vitest run", "test"),
        ("vitest", "test --run"),
        ("cross-env A=1 vitest --coverage", "test --run"),
        ("react-scripts test", "test --watchAll=false"),
        ("ng test", "test --watch=false"),
        ("jest --watchAll=false", "test"),
        ("jest --watchman=false", "test"),
        ("mocha -u tdd test/install.js", "test"),
        ("node --test test/watch.js", "test"),
        ("prettier --check . && mocha", "test"),
    ],
)
def test_a_script_that_ends_is_proposed(script, expected):
    assert picked({"test": script}) == [expected]


@pytest.mark.parametrize(
    "others",
    [
        {"lint": "npm run a", "a": "yarn b", "b": "eslint --fix"},
        {"lint": "run-p lint:*", "lint:js": "eslint --fix"},
        {"lint": "eslint", "prelint": "prettier --write ."},
        {"lint": ["@a"], "a": "php-cs-fixer fix"},
    ],
)
def test_what_a_script_starts_counts_too(others):
    assert picked(others) == []


@pytest.mark.parametrize("script", ["turbo run lint", "pnpm -r lint", "cd web && npm run lint"])
def test_so_do_the_scripts_of_a_workspaces_members(script):
    assert picked({"lint": script}, {"lint": "eslint"}) == ["lint"]
    assert picked({"lint": script}, {"lint": "eslint"}, {"lint": "eslint --fix"}) == []


def test_an_unfit_script_gives_way_to_its_sibling():
    assert picked({"test": "jest --watch", "test:ci": "jest", "check": "tsc"}) == [
        "check",
        "test:ci",
    ]


@pytest.mark.parametrize(
    ("makefile", "expected"),
    [
        ("lint:\n\tblack --check .\n\ntest: all\n\t./run\nall:\n\tcc a.c\n", ["lint", "test"]),
        ("lint:\n\tblack .\n", []),
        ("test: deps\n\t./run\ndeps:\n\tpip install -r a\n", []),
        ("test:\n\t$(MAKE) deps\ndeps:\n\tgo get a\n", []),
        ("RUN = docker run a\ntest:\n\t$(RUN) test\n", []),
        (".PHONY: test\ntest := 1\n", []),
    ],
)
def test_make_targets(makefile, expected):
    assert [name for _, name in scripts.from_makefile(makefile)] == expected


WORDS = st.sampled_from(["test", "lint", "pretest", "npm run", "pnpm -r", "*", "[", "&&", "vitest"])
BODIES = st.lists(WORDS).map(" ".join) | st.none() | st.lists(st.integers()) | st.text()


@given(st.dictionaries(WORDS, BODIES))
def test_any_scripts_even_circular_ones_give_only_their_own_names(own):
    assert {choice.split()[0] for choice in picked(own, own)} <= own.keys()
