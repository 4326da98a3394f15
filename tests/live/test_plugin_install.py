"""A project whose hooks come from a plugin, in the real client."""

import json
import shlex

import pytest

from hookgen.live.model import call
from tests.support.template import copy_checkout

pytestmark = [pytest.mark.usefixtures("forked"), pytest.mark.slow]


def test_a_detected_check_runs_from_the_plugin(project):
    marketplace = copy_checkout(project)
    project.link("ruff")
    project.write({"pyproject.toml": "[tool.ruff]\n", "cart.py": "total = 1\n"})
    project.hookgen("init", "--yes", "--marketplace", marketplace)
    project.commit()
    told = [hook["output"] for hook in project.client.run(["done"]).hooks("SessionStart")]
    command = json.loads(told[0])["systemMessage"].partition("To install them: ")[2]
    for part in command.split(" && "):
        done = project.client.command(*shlex.split(part)[1:])
        assert done.returncode == 0, done.stdout + done.stderr
    assert project.git("status", "--porcelain") == ""

    def write(text):
        return call("Bash", command=f"echo '{text}' > cart.py")

    seen = project.client.run([write("total = price"), "done", write("total = 2"), "repaired"])

    assert "hooks are off" not in json.dumps(seen.hooks("SessionStart"))
    assert "F821" in seen.shown(2) and len(seen.requests) == 4
