"""doctor does not call a project healthy while it is unprotected."""

import pytest

from hookgen.doctor import report
from recipes.guard.policy.rules import RULES
from tests.support.doctor import faults, findings

pytestmark = pytest.mark.usefixtures("forked")

HOOKS = ".claude/hookgen"


def warnings(project, **options):
    return [fault for fault in faults(project, **options) if not fault.startswith("note")]


@pytest.mark.slow
def test_a_guard_that_is_switched_off(project, capsys):
    assert warnings(project.install("guard")) == []
    project.configure("hookgen.local.json", disable=["notify", "guard"])

    [found] = [one for one in findings(project) if one.id == "guard-off"]

    assert (found.level, found.place.file.name) == ("warning", "hookgen.local.json")
    assert found.place.key == "disable[1]"
    report.show_findings(findings(project))
    assert capsys.readouterr().out.endswith("\n1 warning.\n")


@pytest.mark.slow
def test_a_guard_that_was_edited_out(project):
    defaults = project.install("guard").json(f"{HOOKS}/defaults.json")
    project.write({f"{HOOKS}/defaults.json": {**defaults, "dispatch": {"Stop": []}}})
    assert "error guard-off" in warnings(project)


def test_a_guard_whose_every_rule_is_off(project):
    project.install("guard").configure(guard={"off": list(RULES)})
    assert warnings(project) == ["error guard-off", "warning recipe-problem"]


def test_a_repository_that_git_refuses(project):
    env = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    [found] = [one for one in findings(project.install("guard"), env=env) if one.level != "note"]
    assert found.id == "git-refuses"
    project.git(*found.fix.partition("run: git ")[2].split())
    assert warnings(project, env=env) == []


@pytest.mark.slow
def test_how_a_personal_guard_trusts_a_repository(project):
    project.hookgen("init", "--yes", "--scope", "user", "--recipes", "guard")
    project.configure(guard={"level": "relaxed"})
    [weakened] = findings(project)
    assert (weakened.level, weakened.id) == ("warning", "guard-weakened")
    assert "guard.level" in weakened.problem

    project.configure(disable=["guard"])
    assert faults(project) == ["error guard-off", "warning guard-weakened"]
    project.write({project.home / ".claude/hookgen.json": {"trusted_folders": ["~/work"]}})
    assert faults(project) == ["note repository-untrusted"]


@pytest.mark.slow
def test_a_thin_installation_needs_its_plugin(project):
    project.hookgen("init", "--yes", "--marketplace", "example/hooks")
    [found] = findings(project)
    assert (found.level, found.id) == ("warning", "plugin-missing")
    assert "marketplace add example/hooks" in found.fix

    assert faults(project, {}) == ["error wiring-stale"]
    assert faults(project, fix=True) == ["warning plugin-missing"]


@pytest.mark.slow
def test_a_package_that_is_wired_to_the_roots_installation(project):
    project.write({"web/package.json": {}}).install("guard", packages=["web"])
    assert faults(project, cwd="web") == faults(project)
    assert "note subfolder" not in faults(project)
    project.configure(disable=["guard"])
    assert "error guard-off" in faults(project, cwd="web")


@pytest.mark.slow
def test_init_and_doctor_name_the_packages_that_get_no_hooks_and_the_fix_works(project):
    project.write({"web/package.json": {}, "api/pyproject.toml": "[project]\nname = 'api'\n"})
    said = project.hookgen(
        "init", "--yes", "--recipes", "reinject", "--data", "packages=web"
    ).stdout

    [found] = findings(project)

    assert (found.level, found.id) == ("note", "subfolder")
    assert "subfolder (api)" in found.problem
    assert f"{found.problem} {found.fix}" in said
    assert "subfolder" not in project.hookgen(*found.fix.partition("hookgen ")[2].split()).stdout
    assert findings(project) == []
    assert all(project.json(f"{name}/.claude/settings.json")["hooks"] for name in ("api", "web"))
