import pytest

from tests.support.diagnosis import diagnose

SIGN = {"command": "git commit", "add_args": ["-S"]}


@pytest.fixture
def shop(project):
    return project.install("rewrite", "guard")


def test_the_other_fields_stay_and_no_permission_is_granted(shop):
    shop.configure(rewrite={"rules": [SIGN]})
    answer = shop.tool("Bash", command="git commit -m x", timeout=5, description="Save")
    expected = {"command": "git commit -S -m x", "timeout": 5, "description": "Save"}
    assert answer.specific["updatedInput"] == expected
    assert answer.decision == ""
    assert "`git commit` became `git commit -S`" in answer.context
    assert shop.tool("Bash", command="git status").silent
    assert diagnose(shop, "rewrite") == []


def test_with_no_rules_it_does_nothing(shop):
    assert shop.tool("Bash", command="git commit").silent
    assert diagnose(shop, "rewrite") == ["note: rewrite has no rules yet."]


def test_the_guard_judges_the_result(shop):
    denied = {"command": "pnpm publish", "decision": "deny", "reason": "Releases come from CI."}
    shop.configure(
        rewrite={"rules": [{"command": "npm", "replace": "pnpm"}]}, guard={"rules": [denied]}
    )
    answer = shop.tool("Bash", command="npm publish")
    assert answer.decision == "deny"
    assert "updatedInput" not in answer.specific


def test_a_bad_rule_is_reported_once_and_the_others_apply_in_order(shop):
    rules = [{"command": "ls"}, {"command": "save", "replace": "git commit"}, SIGN]
    shop.configure(rewrite={"rules": [*rules, {"command": "a", "replace": "no-such-tool"}]})
    answer = shop.tool("Bash", command="save")
    assert answer.specific["updatedInput"] == {"command": "git commit -S"}
    assert "neither add_args nor replace" in answer.message
    assert shop.tool("Bash", command="ls").silent
    assert [line.split(":")[0] for line in diagnose(shop, "rewrite")] == ["error", "warning"]


def test_powershell_keeps_its_own_quoting(project):
    rules = [{"command": "git commit", "add_args": ["-S"]}, {"command": "ls", "add_args": ["a,b"]}]
    project.install("rewrite").configure(rewrite={"rules": rules})
    line = "cd C:\\; ls; & git commit§ -m @'\nit's; git commit\n'@; echo \"`\"; git commit\""
    answer = project.tool("PowerShell", command=line.replace("§", ""))
    assert answer.specific["updatedInput"]["command"] == line.replace("§", " -S")
