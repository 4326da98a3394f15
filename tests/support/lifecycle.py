"""A template repository that tests can move forward, and plain copier to update from it."""

import pytest

from tests.support.template import BIN, ROOT, copy_template

# One small recipe keeps these tests quick; nothing in them depends on which.
SMALL = ("--recipes", "reinject")
REINJECT = "recipes/reinject/__init__.py"
INSTALLED_BUNDLE = ".claude/hookgen/hooks.bundle"


class Upstream:
    def __init__(self, project, name="upstream"):
        self.project = project
        self.root = copy_template(project.home / name)
        self.git("init", "-b", "main")
        self.commit()

    def git(self, *arguments):
        return self.project.git(*arguments, cwd=self.root)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-qm", "Change")

    def edit(self, name, old, new, commit=True):
        path = self.root / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))
        if commit:
            self.commit()

    def improve(self, commit=True):
        """Change what `reinject` says, so that a test can tell which version runs."""
        self.edit(REINJECT, "still hold.", "still hold, version two.", commit)

    def release(self, version):
        text = (self.root / "copier.yml").read_text()
        line = next(line for line in text.splitlines() if line.startswith("hookgen_version"))
        new = f'hookgen_version: {{type: str, when: false, default: "{version}"}}'
        self.edit("copier.yml", line, new)

    def init(self, *arguments, project=None):
        project = project or self.project
        return project.hookgen("init", "--yes", "--template", self.root, *(arguments or SMALL))


def require_in_history(project, commit):
    arguments = ["git", "-c", "safe.directory=*", "cat-file", "-e", commit]
    if project.run(*arguments, cwd=ROOT, check=False).returncode:
        pytest.skip(f"This checkout lacks the release's commit {commit}. Use a full clone.")


def copier(project, *arguments, **options):
    return project.run(BIN / "copier", *arguments, **options)


def after_compaction(project):
    project.fire("UserPromptSubmit")
    return project.fire("SessionStart", source="compact")


def runs_version_two(project):
    return "version two" in after_compaction(project).context
