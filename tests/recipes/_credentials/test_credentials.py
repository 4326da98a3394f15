import base64
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes import _credentials
from recipes._credentials import FORMATS
from tests.support.credentials import TOKEN, samples
from tests.support.template import ROOT

BEGIN = "-----BEGIN RSA PRIVATE " + "KEY-----"
STARTS = [start for _, starts, _ in FORMATS.values() for start in starts]


def kinds(text, **options):
    return {found.kind for found in _credentials.Finder(options).find(text)}


@pytest.mark.parametrize("kind", FORMATS)
def test_each_format_is_found_wherever_people_put_it(kind):
    for seed in range(10):
        secret = samples(seed)[kind]
        for text in (
            secret,
            f"use {secret}.",
            f'KEY="{secret}"\r\n',
            f"${{KEY:-{secret}}}",
            f"clé：{secret}です",
            json.dumps({"key": f"first\n{secret}"}),
        ):
            assert kind in kinds(text), text


def test_a_private_key_is_found_indented_encrypted_or_cut_off():
    begin, *lines = samples()["private-key"].split("\n")
    headers = ["Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,0F1E2D3C", ""]
    assert kinds("\n    ".join([begin, *lines])) == {"private-key"}
    assert kinds("\n".join([begin, *headers, *lines])) == {"private-key"}
    assert kinds('\\n" +\n"'.join([begin, *lines])) == {"private-key"}
    assert kinds(f"{begin} {lines[0]}") == {"private-key"}


@pytest.mark.parametrize(
    "text",
    [
        "ghp_" + "x" * 36,
        "ghp_" + "0" * 36,
        "ghp_" + "1234567890abcdefghijklmnopqrstuvwxyz",
        "ghp_<your token>",
        "AKIA" + "IOSFODNN7EXAMPLE",
        "aws_secret_access_key = " + "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
        "sk-ant-api03-" + "put-the-key-from-the-console-in-this-place",
        "sk-proj-" + "YOUR_OPENAI_KEY_GOES_IN_THIS_VERY_PLACE",
        "xoxb-" + "0000000000-0000000000-" + "X" * 24,
        f"{BEGIN}\nMIIEpAIBAAKCAQEA...\n",
        f'if line == "{BEGIN}":',
        "postgres://shop:${PASSWORD}@db.shop.invalid/orders",
        "postgres://shop:password123@db.shop.invalid/orders",
        "postgres://shop:k3j4h5g6f7@localhost/orders",
        "postgres://shop:k3j4h5g6f7@db:5432/orders",
        "postgres://shop:k3j4h5g6f7@db.example.com/orders",
        "task-" + "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b",
        "npm_config_registry hf_hub_download sk-learn-compatible-estimators-for-large-data",
        "ASIAPACIFICREGIONOFFICES",
    ],
)
def test_placeholders_and_lookalikes_pass(text):
    assert kinds(text) == set()


def test_a_placeholder_does_not_hide_the_credential_after_it():
    assert kinds(f"ghp_{'x' * 36} {TOKEN}") == {"github-token"}


def test_embedded_binary_data_passes():
    assert kinds(base64.b64encode(random.Random(0).randbytes(1_000_000)).decode()) == set()


def test_the_recipes_own_source_passes():
    assert kinds("".join(file.read_text() for file in ROOT.glob("recipes/*/*.py"))) == set()


def test_formats_can_be_switched_off_and_added():
    assert kinds(TOKEN, off=["github-token"]) == set()
    assert kinds("acme-1234", patterns={"broken": "(", "empty": "a*", "Acme": r"acme-\d+"}) == {
        "own-pattern"
    }


@given(st.lists(st.sampled_from([*STARTS, *"-_.:/@\\\n \"'aZ9é"]), max_size=40).map("".join))
def test_no_surrounding_text_hides_a_token(text):
    found = _credentials.Finder({}).find(f"{text} {TOKEN} {text}")
    assert TOKEN in [one.text for one in found]


@pytest.mark.parametrize(
    "unit", ["eyJ-", "SG.", "://a:", f"{BEGIN}{' ' * 79}Version:{' ' * 100}", f"{BEGIN}{'+' * 30}"]
)
def test_text_made_to_cause_backtracking_still_ends(unit):
    assert kinds(unit * (1_000_000 // len(unit))) == set()
