"""What `init` would propose for some files, and which of it a change triggers."""

import os
from unittest import mock

from hookgen.detection import detect
from recipes._checks.check import Check
from tests.support.formatting import provide


def detected(project, files):
    """Detection in a project with these files. A justfile is read by the real `just`."""
    project.write(files)
    if (project.root / "justfile").exists():
        provide(project, "just")
    with mock.patch.dict(os.environ, PATH=f"{project.bin}{os.pathsep}{os.environ['PATH']}"):
        return detect(project.root)


def checks(project, files):
    found = detected(project, files)
    return found.checks(found.languages)


def runs(project, files):
    """The commands, without those that only back up another."""
    return [check["run"] for check in checks(project, files).values() if "backs_up" not in check]


def triggered(checks, path):
    defaults = {"cwd": ".", "timeout": 120}
    return [
        name for name, entry in checks.items() if Check(name, defaults | entry, "/").covers(path)
    ]
