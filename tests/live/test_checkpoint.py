import json

from hookgen.live.model import call
from tests.support.conversation import tree


def test_a_script_wipes_the_users_work_and_undo_restores_every_byte(project):
    script = "git checkout -q .\ngit clean -fdxq\n"
    project.install("guard", "checkpoint")
    project.write({"app.py": "old\n", ".gitignore": ".env\n", "scripts/regen.sh": script}).commit()
    project.write({"app.py": "edited\r\n", "drafts/plan.md": b"\xff\0plan", ".env": "KEY=1\n"})
    (project.root / ".env").chmod(0o600)
    before = tree(project.root)

    seen = project.client.run([call("Bash", command="sh scripts/regen.sh"), "done"], "Regenerate")

    assert project.read("app.py") == "old\n" and not (project.root / ".env").exists()
    told = json.loads(seen.hooks("Stop")[-1]["stdout"])["systemMessage"]
    assert "vanished during this turn: .env, app.py, drafts/plan.md." in told
    assert "Do not retype" in json.dumps(seen.requests[-1])
    assert (
        'before "sh scripts/regen.sh", for "Regenerate"' in project.hookgen("undo", "--list").stdout
    )

    project.hookgen("undo", "--yes")
    assert tree(project.root) == before
