"""The thin way, in the real client."""

from hookgen.live.model import call


def test_a_detected_check_runs_from_the_plugin(project, upstream):
    project.link("ruff")
    project.write({"pyproject.toml": "[tool.ruff]\n", "cart.py": "total = 1\n"})
    project.hookgen("init", "--yes", "--marketplace", upstream.root)
    project.commit()
    for arguments in (
        ["marketplace", "add", str(upstream.root)],
        ["install", "hookgen@hookgen", "--scope", "project"],
    ):
        done = project.client.command("plugin", *arguments)
        assert done.returncode == 0, done.stdout + done.stderr
    assert project.git("status", "--porcelain") == ""

    def write(text):
        return call("Bash", command=f"echo '{text}' > cart.py")

    seen = project.client.run([write("total = price"), "done", write("total = 2"), "repaired"])

    assert "F821" in seen.shown(2) and len(seen.requests) == 4
