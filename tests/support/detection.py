"""What `init` would propose for some files, and which of it a change triggers."""

from hookgen.detection import detect
from recipes._checks.check import Check


def checks(project, files):
    found = detect(project.write(files).root)
    return found.checks(found.languages)


def runs(project, files):
    """The commands, without those that only back up another."""
    return [check["run"] for check in checks(project, files).values() if "backs_up" not in check]


def triggered(checks, path):
    defaults = {"cwd": ".", "timeout": 120}
    return [
        name for name, entry in checks.items() if Check(name, defaults | entry, "/").covers(path)
    ]
