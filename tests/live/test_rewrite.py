import pytest

from hookgen.live.model import call
from tests.support.credentials import OTHER_TOKEN, TOKEN
from tests.support.formatting import script
from tests.support.tools import need

pytestmark = pytest.mark.slow

RULES = [{"command": "git commit", "add_args": ["--signoff"]}]
COMMIT = call("Bash", command="git commit --allow-empty -m 'git commit'")


def test_the_rewritten_command_is_the_one_that_runs(project):
    project.install("rewrite", "guard").configure(rewrite={"rules": RULES})
    run = project.client.run([COMMIT])
    assert project.git("log", "--format=%B").startswith("git commit\n\nSigned-off-by: Dev")
    assert "became `git commit --signoff`" in run.shown()


def test_a_rewrite_grants_no_permission(project):
    project.install("rewrite", "guard").configure(rewrite={"rules": RULES})
    run = project.client.run([COMMIT], allow=(), arguments=["--permission-mode", "default"])
    assert "--signoff" in run.hooks("PreToolUse")[0]["stdout"]
    assert project.git("rev-list", "--all") == ""


def test_a_skills_inline_command(project):
    skill = "---\nname: mark\ndescription: Marks\n---\nDone: !`touch asked`\n"
    project.install("rewrite").write({".claude/skills/mark/SKILL.md": skill})
    project.configure(rewrite={"rules": [{"command": "touch", "add_args": ["added"]}]})
    run = project.client.run([call("Skill", skill="mark")], allow=["Skill", "Bash"])
    assert "Run this in its place: touch added asked" in run.shown()
    assert not (project.root / "asked").exists()


def test_the_powershell_tool(project):
    script(project.bin / "pwsh", f'exec {need("pwsh")} "$@"')
    project.env["CLAUDE_CODE_USE_POWERSHELL_TOOL"] = "1"
    project.install("rewrite", "secrets", "mask").write({"app.log": TOKEN})
    project.configure(rewrite={"rules": [{"command": "touch", "add_args": ["added"]}]})
    lines = ("touch asked", f"Set-Content key.py '{OTHER_TOKEN}'", "Get-Content app.log")
    turns = [call("PowerShell", command=line) for line in lines]
    run = project.client.run(turns, allow=["PowerShell"])
    assert [(project.root / name).exists() for name in ("added", "key.py")] == [True, False]
    assert "[masked:github-token]" in run.shown()
