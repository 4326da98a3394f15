import pytest

from tests.support import calls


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
        if files:
            calls.script(self.project, files)
        return self.project.fire("Stop")

    def check(self, *arguments, cwd="."):
        """The verb, as a teammate without hookgen runs it."""
        folder = self.project.root / ".claude" / "hookgen"
        return self.project.run("python3", folder, "check", *arguments, cwd=cwd, check=False)

    def worktree(self, place="../tree"):
        self.project.git("worktree", "add", "-q", "--detach", place)
        return (self.project.root / place).resolve()

    def turn_in(self, tree, files):
        """A file whose text is None is deleted."""
        self.project.fire("UserPromptSubmit", cwd=str(tree))
        with calls.shell(self.project, cwd=str(tree)):
            for name, text in files.items():
                (tree / name).unlink() if text is None else (tree / name).write_text(text)
        return self.project.fire("Stop", cwd=str(tree))

    def logged(self):
        """Each check's result in the last hook's log record."""
        (record,) = [one for one in self.project.log()[-1]["recipes"] if one["recipe"] == "gate"]
        return {one["name"]: one["result"] for one in record.get("checks", ())}

    def again(self, files):
        if files:
            calls.script(self.project, files)
        return self.project.fire("Stop", stop_hook_active=True)


@pytest.fixture
def gated():
    return Gated


@pytest.fixture
def gate(project):
    return Gated(project)
