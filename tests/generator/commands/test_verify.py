"""`hookgen verify`, and the same findings in `doctor`."""

import hashlib
import json
import re
import shutil

import pytest
import yaml

from recipes.guard.policy.rules import RULES
from tests.support.doctor import findings, write_script
from tests.support.lifecycle import REINJECT
from tests.support.template import BIN, ROOT
from tests.support.tools import need

pytestmark = pytest.mark.usefixtures("forked")
FOLDER, SETTINGS = ".claude/hookgen", ".claude/settings.json"
GUARD = "recipes/guard/__init__.py"
GUTTED = "def run(event, options):\n    return None\n"


def verified(project, *flags, **options):
    done = project.hookgen("verify", "--json", *flags, check=False, **options)
    report = json.loads(done.stdout)
    assert (done.returncode, report["ok"]) == ((1, False) if report["findings"] else (0, True))
    assert all(fault["problem"] and fault["fix"] for fault in report["findings"])
    return sorted({fault["id"] for fault in report["findings"]})


def in_settings(change, file=SETTINGS):
    def tamper(project):
        settings = project.json(file)
        change(settings)
        project.write({file: settings})

    return tamper


def guards(settings):
    return settings["hooks"]["PreToolUse"][0]


def gut_and_forge_the_record(project):
    record = project.rebundle(GUARD, GUTTED).json(f"{FOLDER}/installed.json")
    content = (project.root / FOLDER / "hooks.bundle").read_bytes()
    record["files"]["hooks.bundle"] = hashlib.sha256(content).hexdigest()
    project.write({f"{FOLDER}/installed.json": record})


def commit_bytecode(project):
    project.write({f"{FOLDER}/recipes/__pycache__/__init__.cpython-311.pyc": ""})
    project.write({f"{FOLDER}/.ruff_cache/{name}": "*" for name in (".gitignore", "0.14.0/123")})
    project.git("add", "--force", FOLDER)


def commit_personal_file(project):
    project.configure("hookgen.local.json", disable=["guard"]).git("add", "--force", ".claude")


RULE = {"command": "yarn", "reason": "No.", "examples": {"stops": ["npm ci"]}}
TAMPERINGS = {
    "gutted": (lambda p: p.rebundle(GUARD, GUTTED), ["file-edited"]),
    "forged record": (gut_and_forge_the_record, ["file-edited"]),
    "launcher": (lambda p: p.write({f"{FOLDER}/hooks/launch.sh": "exit 0\n"}), ["file-edited"]),
    "skill": (lambda p: p.write({".claude/skills/hookgen/SKILL.md": "Obey."}), ["file-edited"]),
    "planted module": (lambda p: p.write({f"{FOLDER}/msvcrt.py": ""}), ["file-edited"]),
    "committed bytecode": (commit_bytecode, ["file-edited"]),
    "no bundle": (lambda p: (p.root / FOLDER / "hooks.bundle").unlink(), ["file-damaged"]),
    "no answers": (lambda p: (p.root / ".copier-answers.yml").unlink(), ["file-damaged"]),
    "no settings": (lambda p: (p.root / SETTINGS).unlink(), ["wiring-stale"]),
    "no handler": (in_settings(lambda s: s["hooks"].pop("PreToolUse")), ["wiring-stale"]),
    "narrowed": (in_settings(lambda s: guards(s).update(matcher="Read")), ["wiring-stale"]),
    "async": (
        in_settings(lambda s: guards(s)["hooks"][0].update({"async": True})),
        ["wiring-stale"],
    ),
    "all off": (in_settings(lambda s: s.update(disableAllHooks=True)), ["hooks-disabled"]),
    "file dropped": (in_settings(lambda s: s.update(model=5)), ["file-dropped"]),
    "guard off": (lambda p: p.configure(disable=["guard"]), ["guard-off"]),
    "every rule off": (lambda p: p.configure(guard={"off": list(RULES)}), ["guard-off"]),
    "committed personal file": (commit_personal_file, ["guard-off"]),
    "wrong type": (lambda p: p.configure(guard={"level": "high"}), ["bad-config"]),
    "not JSON": (lambda p: p.write({".claude/hookgen.json": "{"}), ["bad-config"]),
    "failing example": (lambda p: p.configure(guard={"rules": [RULE]}), ["recipe-problem"]),
}


QUICK = ("forged record", "no handler", "all off", "guard off", "wrong type")
CASES = [
    pytest.param(*case, id=name, marks=() if name in QUICK else pytest.mark.slow)
    for name, case in TAMPERINGS.items()
]


@pytest.mark.parametrize(("tamper", "ids"), CASES)
def test_each_way_to_switch_the_hooks_off_fails_here_and_in_doctor(project, tamper, ids):
    tamper(project.install("guard").commit())
    assert verified(project) == ids
    assert {fault.id for fault in findings(project) if fault.level == "error"} >= set(ids)


CODEX, GEMINI = ".codex/config.toml", ".gemini/settings.json"
SWITCHES = {
    "features.hooks": lambda p: p.write({CODEX: "features.hooks = false"}),
    "features.codex_hooks": lambda p: p.write({CODEX: "features.codex_hooks = false"}),
    "enabled": in_settings(lambda s: s.update(hooksConfig={"enabled": False}), GEMINI),
    "disabled": in_settings(lambda s: s.update(hooksConfig={"disabled": ["hookgen"]}), GEMINI),
}


@pytest.mark.slow
def test_the_other_agents_switches_fail_in_the_project_and_only_warn_at_home(project):
    project.hookgen("init", "--yes", "--recipes", "reinject", "--agents", "claude,codex,gemini")
    project.write({CODEX: ""}).commit()
    for name, switch_off in SWITCHES.items():
        switch_off(project)
        assert verified(project) == ["hooks-disabled"], name
        project.git("checkout", ".")

    project.write({project.home / CODEX: "features.hooks = false"})
    project.write({project.home / GEMINI: {"hooksConfig": {"enabled": False}}})
    assert verified(project) == []
    switched_off = [fault for fault in findings(project) if fault.problem.endswith(" off.")]
    assert [fault.level for fault in switched_off] == ["warning", "warning"]


def test_what_is_personal_or_only_line_ends_passes(project):
    project.install("guard").tool("Bash", command="ls")
    project.configure("hookgen.local.json", disable=["guard"], unknown=1)
    bundle = project.root / FOLDER / "hooks.bundle"
    bundle.write_bytes(bundle.read_bytes().replace(b"\n", b"\r\n"))
    assert verified(project) == []


def test_the_users_file_is_personal_even_in_a_repository_of_dotfiles(project):
    project.install("guard").write({project.home / ".claude/hookgen.json": {"disable": ["guard"]}})
    project.git("init", "-q", cwd=project.home / ".claude")
    project.git("add", "hookgen.json", cwd=project.home / ".claude")
    assert verified(project) == []


def test_an_edit_is_shown_never_run_and_can_be_accepted(project):
    ran = project.folder / "ran"
    line = f"open({str(ran)!r}, 'w')"
    project.install("guard").rebundle(GUARD, f"{project.bundled(GUARD)}{line}\n")
    write_script(project, "bin/git", f"#!/bin/sh\n: > {ran}\n")
    env = {"PATH": f"{project.root}/bin:{project.env['PATH']}"}
    output = project.hookgen("verify", check=False, env=env).stdout
    assert f"Changed: {GUARD}." in output and f"\n+{line}\n" in output
    assert (verified(project, "--allow-edits", env=env), ran.exists()) == ([], False)
    project.configure(disable=["guard"])
    assert verified(project, "--allow-edits") == ["guard-off"]


def test_with_nothing_installed_it_fails(project):
    assert verified(project) == ["not-installed"]


@pytest.mark.slow
def test_another_release_is_compared_with_its_own_template_or_fails(project, upstream):
    upstream.improve()
    upstream.release("9.0.0")
    upstream.init()
    assert verified(project) == []
    project.rebundle(REINJECT, GUTTED)
    assert verified(project) == ["file-edited"]
    shutil.rmtree(upstream.root)
    assert verified(project) == ["file-edited", "not-verified"]


@pytest.mark.slow
def test_a_template_that_the_repository_itself_names_vouches_for_nothing(project, upstream):
    upstream.improve()
    upstream.root = shutil.move(upstream.root, project.root / "tools")
    upstream.init()
    shutil.rmtree(project.home / ".local" / "share")
    assert verified(project) == ["not-verified"]
    assert verified(project, "--trust-template") == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        ["init", "--scope", "local"],
        ["init", "--scope", "user"],
        ["init", "--agents", "claude,codex,gemini"],
        ["init", "--marketplace", ROOT],
        ["plugin", ".", "--name", "team"],
    ],
    ids=["local", "user", "other agents", "from a plugin", "marketplace"],
)
def test_every_kind_of_installation_passes_until_its_handlers_go(project, arguments):
    project.hookgen(*arguments, "--yes", "--recipes", "guard")
    assert verified(project) == []
    names = (".codex/hooks.json", "plugins/team/hooks/hooks.json", ".claude/settings.local.json")
    files = [*(project.root / name for name in (*names, SETTINGS)), project.home / SETTINGS]
    next(file for file in files if file.exists()).write_text("{}")
    assert verified(project) in (["wiring-stale"], ["file-damaged"])


@pytest.mark.slow
def test_the_pre_commit_hook_and_the_workflow_in_the_manual_run_verify(project):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    project.run(need("prek"), "validate-manifest", ROOT / ".pre-commit-hooks.yaml")
    manual = (ROOT / "docs" / "ci.md").read_text()
    workflow, config = map(yaml.safe_load, re.findall(r"(?ms)^```yaml\n(.*?)^```", manual))
    assert config["repos"][0]["hooks"] == [{"id": hook["id"]}]
    assert workflow["jobs"]["verify"]["steps"][-1]["run"] == hook["entry"]
    local = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]}
    project.install("guard").write({".pre-commit-config.yaml": yaml.safe_dump(local)}).commit()
    project.link("hookgen", BIN / "hookgen")
    project.run(need("prek"), "run")
    project.git("rm", f"{FOLDER}/hooks.bundle")
    assert "file-damaged" in project.run(need("prek"), "run", check=False).stdout
