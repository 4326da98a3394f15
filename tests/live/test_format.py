import pytest

from hookgen.live.model import call
from tests.support.formatting import RUFF, provide


def test_an_import_survives_until_its_use_and_a_shell_write_is_formatted(project):
    provide(project.install("format"), "ruff")
    project.write({**RUFF, "pyproject.toml": "[tool.ruff]\nfix = true\n", "a.py": "x = 1\n"})
    project.commit().write({"draft.py": "mine=1\n"})
    path = str(project.root / "a.py")

    transcript = project.client.run(
        [
            call("Read", file_path=path),
            call("Edit", file_path=path, old_string="x = 1", new_string="import  os\nx = 1"),
            call("Edit", file_path=path, old_string="x = 1", new_string="x=os.sep"),
            call("Bash", command="cat > b.py <<'END'\ny=[1,2 ]\nEND"),
            "done",
        ]
    )

    assert project.read("a.py") == "import os\n\nx = os.sep\n"
    assert project.read("b.py") == "y = [1, 2]\n"
    assert project.read("draft.py") == "mine=1\n"
    assert {hook["stdout"] for hook in transcript.hooks()} == {""}


@pytest.mark.slow
def test_a_syntax_error_reaches_the_model_and_old_code_is_spared(project):
    provide(project.install("format"), "ruff")
    project.write({**RUFF, "old.py": "a=1\nb=2\n"})
    old = str(project.root / "old.py")

    transcript = project.client.run(
        [
            call("Read", file_path=old),
            call("Edit", file_path=old, old_string="b=2", new_string="b=3"),
            call("Write", file_path=str(project.root / "a.py"), content="def (\n"),
            "done",
        ]
    )

    assert project.read("old.py") == "a=1\nb=3\n"
    assert "ruff could not format a.py" in transcript.shown()
    assert len(transcript.requests) == 4


def test_a_file_that_the_user_saves_while_claude_answers_is_left_alone(project):
    checks = {"ruff": {"run": "ruff check {files}", "fix": "ruff format {files}"}}
    provide(project.install("format", "lint", "gate"), "ruff").configure(gate={"checks": checks})
    project.write(RUFF).commit()
    saved = {"notes.py": "a=1\n", "draft.py": "import  os\n"}

    def save_and_answer(request):
        project.write(saved)
        return "It is a shop."

    transcript = project.client.run([save_and_answer])

    assert {name: project.read(name) for name in saved} == saved
    assert len(transcript.requests) == 1
    assert {hook["stdout"] for hook in transcript.hooks()} == {""}
