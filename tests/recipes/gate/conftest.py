import pytest


class Gated:
    """A project with the gate wired to every event that it can take."""

    def __init__(self, project):
        self.project = project.install("gate", gate_commit=True, gate_subagents=True)
        project.write({"app.py": "good\n", ".gitignore": ".env\n"})

    def checks(self, options=None, **checks):
        self.project.configure(gate={"checks": checks, **(options or {})})
        if (self.project.root / ".git").exists():
            self.project.commit()

    def turn(self, files):
        assert self.project.fire("UserPromptSubmit").silent
        return self.project.write(files).fire("Stop")

    def again(self, files):
        return self.project.write(files).fire("Stop", stop_hook_active=True)


@pytest.fixture
def gated():
    return Gated


@pytest.fixture
def gate(project):
    return Gated(project)
