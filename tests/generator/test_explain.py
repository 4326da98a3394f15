import json


def test_it_shows_each_stage_and_runs_nothing(project):
    screen = project.install("guard").hookgen("explain", "sudo touch made; cat .env").stdout
    for expected in ("touch made", "read", "deny", '"off": ["secret-read"]'):
        assert expected in screen
    assert not (project.root / "made").exists()


def test_it_uses_the_configuration_around_the_folder(project):
    project.install("guard").configure(guard={"protect": ["api/"]}).write({"api/a": ""})
    report = json.loads(project.hookgen("explain", "--json", "tee a", cwd="api").stdout)
    assert (report["decision"], report["rule"]) == ("ask", "protected-path")
    assert report["commands"] == [["tee", "a"]]
    assert report["effects"][0]["paths"] == [str(project.root / "api" / "a")]


def test_it_works_before_anything_is_installed(project):
    screen = project.hookgen("explain", "ls").stdout
    assert "no objection" in screen
    assert "not installed" in screen
