"""House rules before a call, judged in this process, and the page that teaches them."""

import json
import re

import pytest

from recipes.guard import house
from tests.support.diagnosis import diagnose
from tests.support.template import ROOT

PAGE = (ROOT / "docs" / "guard.md").read_text(encoding="utf-8")
MANUALS_RULES = [
    rule
    for block in re.findall(r"(?s)```json\n(.*?)```", PAGE)
    for rule in json.loads(block)["guard"].get("rules", [])
]
LOGGER = {"paths": ["src/"], "content": r"console\.log\(", "reason": "Use the logger."}
CENTS = {"paths": ["billing/"], "decision": "warn", "reason": "Prices are kept in cents."}
SLOW = {"content": "(a+)+$"}


def edit(shop, path, old, new, *rules):
    given = {"file_path": path, "old_string": old, "new_string": new}
    return shop.judge("Edit", given, rules=[{**rule} for rule in rules])


def test_the_manuals_rules_get_their_examples_right(project):
    assert MANUALS_RULES and all(rule["examples"]["stops"] for rule in MANUALS_RULES)
    project.install("guard").configure(guard={"rules": MANUALS_RULES})
    assert diagnose(project, "guard") == []


@pytest.mark.parametrize(
    ("phrase", "command", "applies"),
    [
        ("git commit -n", "git commit -nm fix", True),
        ("git commit -n", "git -C . commit -qsvanm'fix it'", True),
        ("git commit -n", "git commit -mnew", False),
        ("git commit -n", "git commit -m -n", False),
        ("git commit -n", "git commit -- -n", False),
        ("git commit -n", "git log -n 3", False),
        ("ls -la", "ls -hal", True),
        ("ls -la", "ls -a -l", True),
        ("ls -la", "ls -l", False),
        ("curl -k", "curl -fsSLk localhost", True),
        ("curl -O", "curl -XPOST localhost", False),
        ("go test -v", "go test -cover", False),
        ("go test -race", "go test -race ./...", True),
        ("make -k|--keep-going", "make --keep-going", True),
        ("make -k|--keep-going", "make all", False),
    ],
)
def test_short_options_count_however_they_are_bundled(shared_shop, phrase, command, applies):
    answer = shared_shop.bash(command, rules=[{"command": phrase, "id": "mine"}])
    assert (answer.rule == "mine") == applies


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("run()", "run()\nconsole.log(2)", "deny"),
        ("console.log(1)", "console.log(1)\nconsole.log(1)", "deny"),
        ("info", "log", "deny"),
        ("run()", "walk()", ""),
        ("console.log(1)\nrun()", "if (a) {\n  console.log(1)\n}\nrun()", ""),
        ("console.log(1)", "", ""),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_content_is_looked_for_in_added_lines(shop, old, new, verdict, line_end):
    text = "console.log(1)\nrun()\nconsole.info(3)\n"
    shop.write({"src/a.js": "\ufeff" + text.replace("\n", line_end)})
    assert edit(shop, "src/a.js", old, new, LOGGER).verdict == verdict
    whole = "\ufeff" + text.replace(old, new).replace("\n", line_end)
    assert shop.put("src/a.js", whole, rules=[{**LOGGER}]).verdict == verdict


def test_content_stays_within_its_paths_and_the_project(shop):
    (shop.root / "link").symlink_to("src")
    rules = [{"content": "console"}]
    assert shop.put("link/a.js", "console.log(1)", rules=[{**LOGGER}]).verdict == "deny"
    assert shop.put("tests/a.js", "console.log(1)", rules=[{**LOGGER}]).verdict == ""
    assert shop.put(str(shop.home / "a.js"), "console.log(1)", rules=rules).verdict == ""
    assert shop.bash("echo ok > src/new.js", rules=[{**LOGGER}]).verdict == ""
    cell = {"notebook_path": "a.ipynb", "new_source": "x\nconsole"}
    assert shop.judge("NotebookEdit", cell, rules=[{"content": "^console$"}]).verdict == "deny"


@pytest.mark.parametrize(
    ("rule", "verdict"),
    [
        ({"tool": "Wr?te"}, "deny"),
        ({"tool": "Writ"}, ""),
        ({"tool": "Write", "paths": ["docs/"]}, ""),
        ({"tool": "Write", "content": "draft"}, "deny"),
        ({"tool": "Write", "command": "git"}, ""),
        ({"tool": "*", "branch": "main"}, "deny"),
        ({"tool": "*", "branch": "release/*"}, ""),
        ({"content": "draft", "branch": "release/*"}, ""),
        ({"branch": "main"}, ""),
        ({"command": " "}, ""),
    ],
)
def test_all_of_a_rules_keys_must_hold(shared_shop, rule, verdict):
    assert shared_shop.put("src/new.py", "draft", rules=[rule]).verdict == verdict


def test_a_warning_stops_nothing_and_is_not_spent_on_a_refused_call(shop):
    refused = shop.put("billing/a.py", rules=[{**CENTS}, {"tool": "Write"}])
    assert (refused.verdict, refused.context) == ("deny", "")
    asked = shop.put("billing/a.py", rules=[{**CENTS}, {"tool": "Write", "decision": "ask"}])
    assert asked.verdict == "ask"
    assert "cents" in asked.context


def test_a_house_rule_refuses_what_the_guard_would_only_ask_about(shared_shop):
    rules = [{"command": "git reset", "id": "mine"}]
    assert shared_shop.bash("git reset --hard", rules=rules).rule == "mine"


@pytest.mark.parametrize("bad", [SLOW, {"content": "("}, {"content": "a{99999999999}"}])
def test_a_bad_expression_costs_no_other_answer_and_is_told_once(shop, monkeypatch, bad):
    monkeypatch.setattr(house, "RULE_SECONDS", 0.2)
    text = "a" * 60 + "!\nconsole.log(1)"
    first, second = (shop.put("src/a.js", text, rules=[{**bad}, {**LOGGER}]) for _ in range(2))
    assert (first.verdict, second.verdict) == ("deny", "deny")
    assert "guard.rules[0].content" in first.message
    assert "guard.rules[0]" not in second.message
    assert shop.put(".env", text, rules=[{**bad}]).rule == "secret-write"


def test_doctor_names_each_rule_that_cannot_work(project):
    rules = [SLOW, {"content": "("}, {"content": "\bprint"}, {"tool": "mcp__a__.*"}]
    rules += [{"command": "sed", "content": "a"}, {"reason": "?"}]
    found = diagnose(project.install("guard").configure(guard={"rules": rules}), "guard")
    signs = ["slow", "not a regular", "backspace", "wildcards", "never applies", "never applies"]
    for index, (line, sign) in enumerate(zip(found, signs, strict=True)):
        assert f"guard.rules[{index}]" in line
        assert sign in line


def test_a_rule_with_no_condition_is_named_once(shop):
    rules = [{"reason": "Open a pull request.", "branch": "main"}]
    first, second = (shop.bash("git push", rules=rules) for _ in range(2))
    assert "guard.rules[0] has no command, paths" in first.message
    assert (first.verdict, second.message) == ("", "")
