from hookgen.live.model import call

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
