import json

import pytest

from tests.support.checks import noted, runs

pytestmark = pytest.mark.slow

CHECKS = {
    "lint": {"run": "echo 'a.py:1: E1 on' {files}; false", "paths": ["*.py"], "origin": "Justfile"},
    "tests": noted("tests"),
    "absent": {"run": "no-such-tool"},
    "asleep": {"run": "false", "needs": {"files": ["go.mod"]}},
    "slow": noted("slow"),
}


def test_it_runs_every_check_on_the_whole_project_and_says_how_each_went(project, gate):
    gate.checks({"off": ["slow"]}, **CHECKS)
    (project.root / "sub").mkdir()
    done = gate.check(cwd="sub")
    assert done.returncode == 1 and "project's own commands" in done.stdout
    assert "    a.py:1: E1 on .\n" in done.stdout and "passed (" in done.stdout

    found = {one["name"]: one for one in json.loads(gate.check("--json").stdout)}
    results = {"lint": "failed", "tests": "passed", "absent": "not-run", "asleep": "dormant"}
    assert {name: one["result"] for name, one in found.items()} == results
    assert found["lint"]["failures"] == ["a.py:1: E1 on ."] and found["lint"]["ms"] >= 0
    assert runs(project) == ["tests"] * 2


def test_names_choose_the_checks_and_only_a_pass_exits_with_0(gate):
    gate.checks({"off": ["slow"]}, **CHECKS)
    assert gate.check("tests", "slow", "asleep").returncode == 0
    assert gate.check("absent").returncode == 1
    unknown = gate.check("tpyo")
    assert (
        unknown.returncode == 1 and "no check tpyo" in unknown.stderr and "lint" in unknown.stderr
    )


def test_the_list_runs_nothing_and_hides_nothing(project, gate):
    gate.checks({"off": ["slow"]}, **CHECKS, sly={"run": "rm x\r\x1b[Kecho", "cwd": "api"})
    shown = gate.check("--list").stdout
    assert "slow (off)" in shown and "rm x\\r\\x1b[Kecho" in shown and "gate.checks.lint" in shown

    rows = {one["name"]: one for one in json.loads(gate.check("--list", "--json").stdout)}
    assert (rows["lint"]["paths"], rows["lint"]["origin"]) == (["*.py"], "Justfile")
    assert (rows["sly"]["folder"], rows["sly"]["origin"]) == ("api", ".claude/hookgen.json")
    assert "go.mod" in rows["asleep"]["state"] and runs(project) == []


def test_the_command_line_uses_its_own_code_and_needs_no_installation(project):
    project.configure(gate={"checks": {"tests": noted("tests")}})
    project.write({".claude/hookgen/recipes/__init__.py": "raise SystemExit('the clone')"})
    (found,) = json.loads(project.hookgen("check", "--json", "tests").stdout)
    assert found["result"] == "passed" and runs(project) == ["tests"]
