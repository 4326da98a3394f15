import pytest

from recipes.gate.commit import commit_folders
from tests.support import calls
from tests.support.checks import noted, runs


@pytest.mark.parametrize(
    ("line", "folders"),
    [
        ("git commit -m x", ["/p"]),
        ("git add -A && A=1 /usr/bin/git -c a=b --no-pager commit", ["/p"]),
        ("git commit -m \"$(cat <<'EOF'\nText\nEOF\n)\"", ["/p"]),
        ("cd api && git -C .. -C web commit", ["/p/web"]),
        ("env A=1 bash -lc 'cd /q; git commit'", ["/q"]),
        ("sudo -u ci git commit", ["/p"]),
        ("uv run --directory api git commit", ["/p/api"]),
        ("echo git commit", []),
        ("git log --grep commit", []),
        ("git commit-tree x", []),
        ("git commit --dry-run", []),
        ("cat <<EOF\ngit commit\nEOF", []),
        ("git commit 'unclosed", []),
    ],
)
def test_where_a_line_commits(line, folders):
    assert commit_folders(line, "/p") == folders


def test_the_chosen_checks_stand_before_a_commit(project, new_project, gate):
    gate.checks({"before_commit": ["lint"]}, lint=noted("lint", "grep good app.py"), x=noted("x"))
    project.fire("UserPromptSubmit")
    calls.write(project, "app.py", "bad\n")
    with calls.shell(project, f"git -C {new_project('other').root} commit") as call:
        assert call.before.silent

    first = project.tool("Bash", command="git commit -am Work")
    assert first.decision == "deny" and "grep good app.py" in first.reason
    assert project.tool("Bash", command="git commit -am Work").decision == "ask"

    calls.write(project, "app.py", "good now\n")
    with calls.shell(project, "git commit -am Work") as call:
        project.commit()
    assert call.before.silent and project.fire("Stop").silent
    assert runs(project) == ["lint", "lint", "lint", "x"]
