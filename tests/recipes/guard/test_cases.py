"""Model-labelled tool calls: each accident is stopped, and each harmless call passes."""

import json
from collections import defaultdict

import pytest

from tests.support.template import ROOT

FAMILIES = defaultdict(list)
for file in sorted((ROOT / "tests" / "data" / "guard-cases").glob("*.jsonl")):
    for line in file.read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        FAMILIES[f"{file.stem}-{case['want']}-{case['kind']}"].append(case)


@pytest.mark.parametrize("family", FAMILIES)
def test_family(shared_shop, family):
    wrong = []
    for case in FAMILIES[family]:
        text = json.dumps(case["input"]).replace("{project}", str(shared_shop.root))
        tool_input = json.loads(text.replace("{home}", str(shared_shop.home)))
        answer = shared_shop.judge(case["tool"], tool_input)
        expected = ("ask", "deny") if case["want"] == "stop" else ("",)
        if answer.verdict not in expected or answer.rule == "unreadable":
            wrong.append((case["input"], answer.reason))
    assert wrong == []
