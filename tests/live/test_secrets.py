import json

import pytest

from hookgen.live.model import call
from tests.support.credentials import TOKEN

pytestmark = pytest.mark.slow


def test_a_pasted_credential_reaches_neither_the_model_nor_the_screen(project):
    project.install("secrets")
    first = project.client.run(["hello"])
    blocked = project.client.run(["never"], f"use {TOKEN}", resume=first.session)
    later = project.client.run(["ok"], resume=first.session)

    assert blocked.requests == blocked.asides == []
    assert "a GitHub token" in json.dumps(blocked.events)
    assert TOKEN not in json.dumps([blocked.events, later.requests, later.asides])


def test_a_credential_lands_only_in_an_ignored_file(project):
    project.install("secrets").write({".gitignore": "keys.txt\n"})
    run = project.client.run(
        [
            call("Write", file_path=str(project.root / "app.py"), content=TOKEN),
            call("Bash", command=f"echo {TOKEN} > app.py"),
            call("Write", file_path=str(project.root / "keys.txt"), content=TOKEN),
        ]
    )
    assert not (project.root / "app.py").exists()
    assert project.read("keys.txt") == TOKEN
    assert run.shown().count("which git would track") == 2
