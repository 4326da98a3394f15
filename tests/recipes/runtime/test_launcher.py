"""hooks/launch.sh, and the handler's line that reads it."""

import json
import shutil

import pytest

from hookgen.agents import launcher
from tests.support import hooks
from tests.support.formatting import script
from tests.support.project import HOOK_PYTHON
from tests.support.tools import need

REFUSED = {"tool_name": "Bash", "tool_input": {"command": "rm -rf ~"}}
FOLDER = ".claude/hookgen"


def guarded(project, **options):
    return project.fire("PreToolUse", **REFUSED, **options)


def without_python(project):
    (project.bin / "python3").unlink()
    project.link("mkdir", shutil.which("mkdir"))
    project.env["PATH"] = str(project.bin)
    return project


def in_shell(project, shell, file=".claude/settings.json", **env):
    line = project.json(file)["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    handler = {"command": shell[0], "args": [*shell[1:], "-c", line]}
    stdin = json.dumps(project.payload("PreToolUse", **REFUSED)).encode()
    env = {**project.env, "CLAUDE_PROJECT_DIR": str(project.root), **env}
    return hooks.start(handler, stdin, project.root, env)


@pytest.mark.parametrize("shell", [["dash"], ["bash"], ["bash", "--posix"], ["zsh"]], ids=" ".join)
def test_each_shell_starts_the_hooks_in_any_folder_and_survives_a_damaged_script(
    new_project, shell
):
    project = new_project("""a 'b' "c" $HOME `d` \\ 项目""").install("guard")
    shell = [need(shell[0]), *shell[1:]]
    plugin = {"CLAUDE_PLUGIN_ROOT": str(project.root / FOLDER)}
    assert in_shell(project, shell, f"{FOLDER}/hooks/hooks.json", **plugin).decision == "deny"
    project.write({f"{FOLDER}/hooks/launch.sh": "<" * 7 + " ours\n"})
    answer = in_shell(project, shell, f"{FOLDER}/hooks/hooks.json", **plugin)
    assert (answer.status, "cannot start" in answer.message) == (0, True)


@pytest.mark.ci_only
@pytest.mark.parametrize(("level", "decision"), [("standard", ""), ("strict", "deny")])
def test_powershell_names_the_missing_shell_and_blocks_only_when_strict(project, level, decision):
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    shell = [need("pwsh"), "-NoProfile", "-NonInteractive"]
    project.install("guard", guard_level=level)
    project.env.update(quiet, DOTNET_SYSTEM_GLOBALIZATION_INVARIANT="1")
    for file in (".claude/settings.json", f"{FOLDER}/hooks/hooks.json"):
        answer = in_shell(project, shell, file)
        assert (answer.status, answer.decision) == (0, decision)
        assert "Install Git for Windows" in answer.message + answer.reason


@pytest.mark.parametrize("name", ["python", "py"])
def test_any_of_the_usual_names_will_do_and_a_stub_is_passed_over(project, name):
    without_python(project.install("guard")).link(name, HOOK_PYTHON)
    script(project.bin / "python3", "echo Python was not found; exit 49")
    assert guarded(project).decision == "deny"


def test_a_shim_is_started_once_and_again_when_its_interpreter_has_gone(project):
    calls = project.folder / "calls"
    script(project.install("guard").bin / "python3", f'echo >> {calls}; exec {HOOK_PYTHON} "$@"')
    before = project.snapshot()
    assert [guarded(project).decision for _ in range(3)] == ["deny"] * 3
    assert (calls.read_text(), project.snapshot()) == ("\n", before)

    [memory] = project.state.glob("python-*")
    memory.write_text(f"{project.folder}/uninstalled/python3\n")
    assert [guarded(project).decision for _ in range(2)] == ["deny"] * 2
    assert calls.read_text() == "\n\n"


def test_an_interpreter_inside_the_project_is_not_remembered(project):
    inside = project.install("guard").write({"env/python": f'#!/bin/sh\nexec {HOOK_PYTHON} "$@"'})
    (inside.root / "env" / "python").chmod(0o755)
    script(project.bin / "python3", f"printf %s {project.root}/env/python")
    assert guarded(project).decision == "deny"
    assert list(project.state.glob("python-*")) == []


def test_the_python_answer_overrides(project):
    project.install("guard")
    assert guarded(project).decision == "deny"
    project.install("guard", python="team's python")
    assert launcher.interpreters(project.root / FOLDER) == ["team's python"]
    assert "needs Python 3.9" in guarded(project).message
    project.link("team's python", HOOK_PYTHON)
    assert guarded(project).decision == "deny"


BREAKAGES = {
    "no Python": without_python,
    "no folder": lambda project: shutil.rmtree(project.root / FOLDER),
    "no bundle": lambda project: (project.root / FOLDER / "hooks.bundle").unlink(),
    "no loader": lambda project: shutil.rmtree(project.root / FOLDER / "recipes"),
}


@pytest.mark.parametrize("breakage", BREAKAGES.values(), ids=BREAKAGES)
def test_hooks_that_cannot_start_say_so_and_block_only_when_strict(new_project, breakage):
    project = new_project().install("guard")
    strict = new_project("strict").install("guard", guard_level="strict")
    breakage(project)
    if breakage is without_python:
        strict.env = project.env
    else:
        breakage(strict)

    answer = guarded(project)
    assert (answer.status, answer.decision, answer.message[:8]) == (0, "", "hookgen ")
    for one in (project, strict):
        answer = one.fire("SessionStart", source="startup")
        assert (answer.status, answer.message[:8], answer.json["type"]) == (
            0,
            "hookgen ",
            "progress",
        )
    answer = guarded(strict)
    assert (answer.status, "hookgen " in answer.stderr) == (2, True)


@pytest.mark.parametrize("kept", [0, 10, 40, 200])
def test_truncated_bytecode_is_compiled_again(project, kept):
    project.env["XDG_CACHE_HOME"] = str(project.folder / "cache")
    assert guarded(project.install("guard")).decision == "deny"
    cached = [*(project.root / FOLDER).rglob("*.pyc"), *project.folder.glob("cache/*/*/*")]
    sizes = [path.stat().st_size for path in cached]
    for path in cached:
        path.write_bytes(path.read_bytes()[:kept])
    assert [guarded(project).decision for _ in range(2)] == ["deny"] * 2
    assert [path.stat().st_size > kept for path in cached] == [size > kept for size in sizes]


def test_input_past_the_limit_is_refused_within_little_memory(project):
    handler = project.install("guard").json(".claude/settings.json")["hooks"]["PreToolUse"][0]
    env = {**project.env, "CLAUDE_PROJECT_DIR": str(project.root)}

    def answer(tool, **given):
        stdin = json.dumps(project.payload("PreToolUse", tool_name=tool, tool_input=given)).encode()
        limited = ["sh", "-c", 'ulimit -v 131072; exec "$@"', "sh"]
        return hooks.start(handler["hooks"][0], stdin, project.root, env, limited)

    refusal = answer("Bash", command="echo " + "x" * 50_000_000)
    assert (refusal.status, refusal.decision, "too large" in refusal.reason) == (0, "ask", True)
    assert answer("Write", file_path="data.txt", content="some text\n" * 1_000_000).silent


@pytest.mark.parametrize("level", ["standard", "strict"])
def test_with_no_project_variable_the_working_folder_serves(project, level):
    settings = project.install("guard", guard_level=level).json(".claude/settings.json")
    handler = settings["hooks"]["PreToolUse"][0]["hooks"][0]

    def answer(command):
        payload = project.payload("PreToolUse", tool_name="Bash", tool_input={"command": command})
        return hooks.start(handler, json.dumps(payload).encode(), project.root, project.env)

    assert (answer("ls").silent, answer("rm -rf ~").decision) == (True, "deny")


def test_a_package_starts_the_roots_installation_with_its_configuration(project):
    project.install("guard", packages=["apps/web"]).configure(guard={"protect": ["apps/web/old/"]})
    package = project.root / "apps" / "web"
    handler = project.json("apps/web/.claude/settings.json")["hooks"]["PreToolUse"][0]["hooks"][0]
    call = {"tool_name": "Write", "tool_input": {"file_path": "old/a.js", "content": ""}}
    stdin = json.dumps(project.payload("PreToolUse", cwd=str(package), **call)).encode()
    env = {**project.env, "CLAUDE_PROJECT_DIR": str(package)}
    assert "apps/web/old" in hooks.start(handler, stdin, package, env).reason
