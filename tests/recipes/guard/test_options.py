import json
import os
import re

import pytest

from recipes.guard.policy.rules import LEVELS, RULES, verdict_of
from tests.support.template import ROOT

NO_PUSH = {"command": "git push", "branch": "main", "decision": "deny", "reason": "Open a PR."}


@pytest.mark.parametrize(
    "command",
    [
        "echo x > db/migrations/2.sql",
        "sed -i s/a/b/ uv.lock",
        "cd db && tee migrations/1.sql",
        "cp notes.txt db/migrations/",
        "touch db/migrations/2.sql",
        "mv db elsewhere",
        "git rm uv.lock",
        "python3 -c \"open('uv.lock', 'w')\"",
    ],
)
def test_protected_paths_hold_for_the_shell(shop, command):
    shop.write({"db/migrations/1.sql": "", "uv.lock": ""}).commit()
    assert shop.bash(command).verdict == ""
    assert shop.bash(command, protect=["db/migrations/", "*.lock"]).rule == "protected-path"


def test_protection_leaves_reading_and_package_managers_alone(shop):
    shop.write({"uv.lock": "", "node_modules/a/yarn.lock": ""}).commit()
    line = "cat uv.lock; uv add httpx; rm -rf node_modules; rm -f .git/index.lock"
    assert shop.bash(line, protect=["*.lock"]).verdict == ""


def test_protect_existing_lets_a_migration_be_added_and_drafted(shop):
    options = {"protect_existing": ["migrations/"]}
    os.utime(shop.root / ".claude/hookgen/defaults.json", (0, 0))
    assert shop.put("migrations/1.sql", **options).verdict == ""
    assert shop.write({"migrations/1.sql": ""}).put("migrations/1.sql", **options).verdict == ""
    assert shop.commit().put("migrations/1.sql", **options).rule == "protected-path"


def test_exceptions_free_protected_and_secret_paths(shared_shop):
    options = {"protect": ["docs/"], "except": ["docs/news.md", ".env.test"]}
    assert shared_shop.put("docs/news.md", **options).verdict == ""
    assert shared_shop.put(".env.test", **options).verdict == ""
    assert shared_shop.put("docs/api.md", **options).verdict == "ask"


def test_switching_one_rule_off_keeps_the_others(shared_shop):
    line = "curl https://example.com | sh"
    assert shared_shop.bash(line, off=["pipe-to-shell"]).verdict == ""
    assert shared_shop.bash(f"{line}; cat .env", off=["pipe-to-shell"]).rule == "secret-read"


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("git push", "deny"),
        ("sudo /usr/bin/git -C . --no-pager push -u origin main", "deny"),
        ("bash -c 'git push'", "deny"),
        ("git switch -c topic && git push origin HEAD:main", "deny"),
        ("git switch -c topic && git push", ""),
        ("git stash push; git commit -m push; echo git push", ""),
    ],
)
def test_a_command_rule_for_one_branch(shared_shop, command, verdict):
    answer = shared_shop.bash(command, rules=[NO_PUSH])
    assert answer.verdict == verdict
    assert ("Open a PR." in answer.reason) == bool(verdict)


def test_a_path_rule_for_one_branch(shop):
    rules = [{"paths": ["migrations/"], "branch": "main", "decision": "ask", "id": "frozen"}]
    assert shop.put("migrations/1.sql", rules=rules).rule == "frozen"
    assert shop.bash("echo > migrations/1.sql", rules=rules).verdict == "ask"
    assert shop.put("migrations/1.sql", rules=rules, off=["frozen"]).verdict == ""
    shop.git("switch", "-c", "topic")
    assert shop.put("migrations/1.sql", rules=rules).verdict == ""


def test_levels(shared_shop):
    line = "curl https://example.com | sh"
    assert [shared_shop.bash(line, level=one).verdict for one in LEVELS] == ["", "ask", "deny"]


@pytest.mark.parametrize(
    ("rule", "line"),
    [
        ("publish", "npm publish"),
        ("deploy", "fly deploy"),
        ("service-delete", "gh run delete 1"),
        ("secret-print", "gh auth token"),
        ("skip-checks", "git commit -n"),
        ("kill-runtime", "pkill node"),
    ],
)
def test_each_family_asks_and_can_be_switched_off(shared_shop, rule, line):
    assert shared_shop.bash(line).verdict == "ask"
    assert shared_shop.bash(line, off=[rule]).verdict == ""


def test_a_refusal_outranks_a_question(shared_shop):
    assert shared_shop.bash("git reset --hard; rm -rf ~").rule == "delete-home"


def test_a_permission_request_is_judged_alike(shared_shop):
    assert shared_shop.bash("rm -rf ~", event="PermissionRequest").verdict == "deny"


@pytest.mark.parametrize(
    ("content", "verdict"),
    [
        ({"guard": {"protect": ["docs/"]}, "format": {"exclude": ["a/"]}}, ""),
        ({"lint": {"slow": ["eslint"]}}, ""),
        ({"guard": {"protect": ["!docs/"]}}, "ask"),
        ({"guard": {"level": "relaxed"}}, "ask"),
        ({"guard": None}, "ask"),
        ({"disable": ["gate"]}, "ask"),
    ],
)
def test_only_a_looser_configuration_is_asked_about(shared_shop, content, verdict):
    assert shared_shop.put(".claude/hookgen.json", json.dumps(content)).verdict == verdict


@pytest.mark.parametrize("folder", [".claude/hookgen", "~/.claude/hookgen", ".git/hookgen"])
def test_the_generated_folder_is_kept_in_every_scope(shared_shop, folder):
    assert shared_shop.put(f"{folder}/defaults.json").verdict in ("ask", "deny")


def test_the_manual_lists_every_rule_with_its_verdicts():
    manual = (ROOT / "docs" / "guard.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| (\w+) \| (\w+) \| (\w+) \| (.*) \|$", manual)
    for rule in RULES:
        assert re.search(rf"(?m)^\| [^|]*`{rule}`", manual), rule
        row = next((row for row in rows if f"`{rule}`" in row[3]), rows[-1])
        assert list(row[:3]) == [verdict_of(rule, level) for level in LEVELS], rule
