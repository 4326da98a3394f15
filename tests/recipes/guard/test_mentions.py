import os
from unittest import mock

import pytest

from recipes import guard
from recipes._runtime import Event, config
from tests.support.mentions import NOT_READ, READ
from tests.support.template import ROOT


def is_held_back(shop, prompt, **options):
    event = Event("UserPromptSubmit", shop.payload("UserPromptSubmit", prompt=prompt))
    with mock.patch.dict(os.environ, shop.env, clear=True):
        answer = guard.run(event, config.completed(str(ROOT), "guard", options))
    return bool(answer) and answer.verdict == "block"


@pytest.mark.parametrize("form", [*READ, *NOT_READ])
def test_a_mention_counts_where_the_client_reads_it(shared_shop, form):
    assert is_held_back(shared_shop, f"see {form.format('.env')} please") == (form in READ)


@pytest.mark.parametrize(
    ("prompt", "options", "expected"),
    [
        ("@README.md and @~/.ssh/id_ed25519", {}, True),
        ("@.env", {"level": "relaxed"}, True),
        ("@.env.example @src/ @~/.ssh/id_ed25519.pub @.env.gone @a\0b", {}, False),
        ("@.env #send-anyway", {}, False),
        ("@.env", {"except": [".env"]}, False),
        ("@.env", {"off": ["secret-read"]}, False),
        ("@README.md", {"protect": ["*.md"], "rules": [{"tool": "*"}]}, False),
        ("<task-notification> @.env", {}, False),
        pytest.param('@" @' * 50_000, {}, False, id="long"),
    ],
)
def test_the_guards_path_rules_decide(shared_shop, prompt, options, expected):
    assert is_held_back(shared_shop, prompt, **options) == expected
