from recipes._runtime import git


def test_a_hook_never_fetches_what_a_partial_clone_lacks(project, monkeypatch):
    project.write({"a.txt": "far away"}).commit().git("config", "uploadpack.allowFilter", "true")
    clone = project.folder / "partial"
    project.git("clone", "--filter=blob:none", "--no-checkout", project.root.as_uri(), clone)
    monkeypatch.setenv("HOME", str(project.home))

    assert git.run(str(clone), "cat-file", "blob", "HEAD:a.txt").status != 0
    assert "far away" in project.git("cat-file", "blob", "HEAD:a.txt", cwd=clone)
