"""The journal with all the default recipes on it, through the hooks' own processes."""

import shutil

from tests.support import agents, calls

COUNTING_GIT = '#!/bin/sh\necho "$*" >> "$HOME/git-calls"\nexec {} "$@"\n'


def test_a_stop_that_formats_and_checks_runs_git_status_once(project):
    project.link("ruff")
    project.install().configure(gate={"checks": {"tests": {"run": "true"}}})
    project.write({"pyproject.toml": "[tool.ruff.format]\n"}).commit().fire("UserPromptSubmit")
    calls.script(project, {"new.py": "a=1\n"})
    (project.bin / "git").write_text(COUNTING_GIT.format(shutil.which("git")))
    (project.bin / "git").chmod(0o755)

    assert project.fire("Stop").silent
    assert project.read("new.py") == "a = 1\n" and "passed" in str(project.log()[-1])
    assert (project.home / "git-calls").read_text().count(" status ") == 1


def test_a_wipe_just_after_init_is_warned_of_and_can_be_undone(project):
    project.write({"a.py": "a\n"}).commit().write({"draft.md": "mine\n"})
    assert "Until the hooks are committed" in project.hookgen("init", "--yes").stdout
    before = project.snapshot()
    project.fire("UserPromptSubmit")
    calls.Call(project, "Bash", {"command": "sh wipe.sh"})
    project.git("clean", "-fdxq")

    project.hookgen("undo", "--yes")
    assert project.snapshot() == before


def test_a_file_that_the_user_creates_while_geminis_write_waits_can_be_had_back(project):
    project.install("checkpoint", agents=["claude", "gemini"]).commit()
    agents.fire(project, "gemini", "BeforeAgent")
    agents.fire(project, "gemini", "BeforeTool-write")
    project.write({"b.py": "y = 2\n"})
    response = {"llmContent": "Written.", "returnDisplay": {"originalContent": "mine\n"}}
    agents.fire(project, "gemini", "AfterTool-write", tool_response=response)

    project.hookgen("undo", "--yes")
    assert project.read("b.py") == "mine\n"
