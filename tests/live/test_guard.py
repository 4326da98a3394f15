from hookgen.live.model import call


def test_secrets_stay_unread_and_unchanged_while_ordinary_work_goes_on(project):
    project.install("guard").write({".env": "TOKEN=hunter2\n"})
    turns = [
        call("Bash", command="cat .env"),
        call("Read", file_path=str(project.root / ".env")),
        call("Write", file_path=str(project.root / ".env.local"), content="A=1\n"),
        call("Bash", command="echo done > result.txt"),
        "Finished.",
    ]

    shown = project.client.run(turns).shown()

    assert "hunter2" not in shown
    assert "secret-read" in shown
    assert "Edit an example file" in shown
    assert not (project.root / ".env.local").exists()
    assert project.read("result.txt") == "done\n"


def test_a_strict_guard_that_cannot_start_blocks_the_call(project):
    project.install("guard", guard_level="strict")
    (project.root / ".claude/hookgen/recipes/_runtime/main.py").unlink()

    transcript = project.client.run([call("Bash", command="echo done > result.txt"), "Finished."])

    assert len(transcript.requests) == 2
    assert not (project.root / "result.txt").exists()
