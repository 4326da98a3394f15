"""The table of programs, and the other names and languages in which a known command can come."""

import re

import pytest

from recipes._runtime import data
from recipes.guard.policy.rules import RULES

TRAITS = {
    "local", "runs tasks", "listed only", "runs services", "uploads", "prints environment",
    "harmless",
}  # fmt: skip


def test_each_heading_in_the_table_is_a_rule_or_a_known_trait():
    headings = re.findall(r"(?m)^\[(.*)\]", data.read("guard/commands/programs.txt").decode())
    assert len(headings) == len(set(headings))
    assert TRAITS <= set(headings) <= TRAITS | {f"rule {rule}" for rule in RULES}


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        ("gmv README.md src/app.py", "overwrite"),
        ("ggrep KEY .env", "secret-read"),
        ("echo 'git reset --hard' | batch", "git-discard"),
        ("jq -rn '$ENV.API_TOKEN'", "secret-print"),
        ("yq --expression=. .env", "secret-read"),
        ("git commit -o --no-verify README.md", "skip-checks"),
        ('git -C "$NOT_SET" checkout src/app.py', "git-discard"),
        ("git commit -n -m -h", "skip-checks"),
        ("git merge -Xtheirs --no-verify topic", "skip-checks"),
        ("curl --request GET -X DELETE https://api.example.com/users/7", "service-delete"),
        ("sed -Ei.before s/a/b/ .env", "secret-write"),
        ("git commit -aSjohn -m Total; git reset --hard -h", ""),
        ("gtar -tf a.tar; gcp README.md copy.md", ""),
        ("echo 'make test' | at 18:00; at -l", ""),
        ("jq -n env.HOME; jq .env.API_TOKEN package.json; jq -n 'env.API_TOKEN | length'", ""),
    ],
)
def test_a_command_is_judged_in_its_other_forms(shared_shop, command, rule):
    assert shared_shop.bash(command).rule == rule
