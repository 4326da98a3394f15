import pytest

from hookgen.live.model import call
from tests.support.formatting import provide


@pytest.mark.slow
def test_the_model_hears_of_its_own_fault_and_of_nothing_else(project):
    provide(project.install("format", "lint"), "ruff")
    project.write({"ruff.toml": '[lint]\nselect = ["F"]\n', "a.py": "print(old)\nx = 1\n"}).commit()
    path = str(project.root / "a.py")

    transcript = project.client.run(
        [
            call("Read", file_path=path),
            call("Edit", file_path=path, old_string="x = 1", new_string="import os;x = new"),
            "done",
        ]
    )

    last_line = len(project.read("a.py").splitlines())
    assert last_line > 2
    assert f"a.py:{last_line}: F821 Undefined name `new`" in transcript.shown()
    assert "`old`" not in transcript.shown() and "F401" not in transcript.shown()
