"""Model-labelled tool calls: each accident is stopped by its rule, and each harmless call passes.

A case that is judged wrongly has `"fails": true`, and is an expected failure.
"""

import json
from collections import defaultdict

import pytest

from tests.support.template import ROOT

FAMILIES, FAILING = defaultdict(list), []
for file in sorted((ROOT / "tests" / "data" / "guard-cases").glob("*.jsonl")):
    for line in file.read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        family = FAMILIES[f"{file.stem}-{case['want']}-{case['kind']}"]
        (FAILING if case.get("fails") else family).append(case)


def answer_to(shop, case):
    text = json.dumps(case["input"]).replace("{project}", str(shop.root))
    return shop.judge(case["tool"], json.loads(text.replace("{home}", str(shop.home))))


@pytest.mark.parametrize("family", [name for name, cases in FAMILIES.items() if cases])
def test_family(shared_shop, family):
    wrong = []
    for case in FAMILIES[family]:
        answer = answer_to(shared_shop, case)
        expected = (case["verdict"], case["rule"]) if case["want"] == "stop" else ("", "")
        if (answer.verdict, answer.verdict and answer.rule) != expected:
            wrong.append((case["input"], answer.verdict, answer.reason))
        # The user reads the reason for an `ask`.
        assert answer.verdict != "ask" or "the user" not in answer.reason
    assert wrong == []


@pytest.mark.xfail(strict=True)
@pytest.mark.parametrize(
    "case", FAILING, ids=lambda case: case["input"].get("command", case["tool"])
)
def test_known_failure(shared_shop, case):
    assert bool(answer_to(shared_shop, case).verdict) == (case["want"] == "stop")
