"""The thin way, in the real client."""

import pytest

from hookgen.live.model import call
from tests.support.template import copy_checkout

pytestmark = pytest.mark.usefixtures("forked")


def test_a_detected_check_runs_from_the_plugin(project):
    marketplace = copy_checkout(project)
    project.link("ruff")
    project.write({"pyproject.toml": "[tool.ruff]\n", "cart.py": "total = 1\n"})
    project.hookgen("init", "--yes", "--marketplace", marketplace)
    project.commit()
    for arguments in (
        ["marketplace", "add", str(marketplace)],
        ["install", "hookgen@hookgen", "--scope", "project"],
    ):
        done = project.client.command("plugin", *arguments)
        assert done.returncode == 0, done.stdout + done.stderr
    assert project.git("status", "--porcelain") == ""

    def write(text):
        return call("Bash", command=f"echo '{text}' > cart.py")

    seen = project.client.run([write("total = price"), "done", write("total = 2"), "repaired"])

    assert "F821" in seen.shown(2) and len(seen.requests) == 4
