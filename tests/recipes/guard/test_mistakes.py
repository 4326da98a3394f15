"""A mistake in the configuration never loses a house rule in silence."""

import pytest

NPM = '{"command": "npm install"}'
YARN = '{"command": "yarn"}'


def with_rules(rules):
    return '{"guard": {"rules": [' + rules + "]}}"


@pytest.fixture
def project(project):
    return project.install("guard")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (with_rules(NPM + ",\n"), "trailing comma"),
        ('// Ours, "really"\n' + with_rules(NPM + ", /* ], */"), "line 1: JSON allows no comment"),
        (with_rules(NPM + ",").encode("utf-16"), "trailing comma"),
        (with_rules('{"command": "npm install", "comment": "a // b,]"}'), "read as a comment"),
        (
            with_rules('{"comand": "npm install"}'),
            "comand is not an option, and is read as command",
        ),
        (f'{{"gaurd": {{"rules": [{NPM}]}}}}', "read as guard"),
        (f'{{"guard": {{"rules": [{NPM}], "rules": [{YARN}]}}}}', "guard.rules is given twice"),
        (f'{{"guard": {{"rules": [{NPM}]}}, "guard": {{"off": []}}}}', "guard is given twice"),
        (with_rules(NPM + ', {"paths": "gen/"}'), "list of one"),
        (with_rules('{"command": "npm install", "decision": "Deny",}'), "trailing comma"),
    ],
)
def test_a_clear_meaning_is_followed_and_the_mistake_is_told(project, text, told):
    project.write({".claude/hookgen.json": text})
    first = project.tool("Bash", command="npm install")
    assert (first.decision, told in first.message) == ("deny", True)
    assert project.tool("Bash", command="ls").silent


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (with_rules(f"{NPM}\n{YARN}"), "line 2: not JSON"),
        (with_rules('{"command": "npm install", "on": "fridays"}'), "on is not an option"),
        (with_rules('{"command": "npm install", "command": "yarn"}'), "different values"),
        (with_rules('{"command": "npm install", "decision": "maybe"}'), "is not one of"),
    ],
)
def test_an_unclear_meaning_asks_until_it_is_fixed(project, text, told):
    project.write({".claude/hookgen.json": text})
    for command in ("npm install", "ls"):
        answer = project.tool("Bash", command=command)
        assert (answer.decision, told in answer.reason) == ("ask", True)
    assert project.tool("Bash", command="rm -rf ~").decision == "deny"
    project.write({".claude/hookgen.json": with_rules(NPM)})
    assert project.tool("Bash", command="ls").silent


def test_a_mistake_outside_the_guard_asks_nothing(project):
    project.write({".claude/hookgen.json": '{"disabel": ["guard"], "gate": {"max_retries": "3"}}'})
    assert project.tool("Bash", command="ls").decision == ""
    assert project.tool("Bash", command="rm -rf ~").decision == "deny"
