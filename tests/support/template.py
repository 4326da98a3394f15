"""The template as it stands in this checkout, and rendered copies of it that tests share."""

import hashlib
import json
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from unittest import mock

import copier

from tests.support import hook_coverage

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
# The interpreter that runs generated hooks. CI sets it to the oldest and the newest Python.
HOOK_PYTHON = os.environ.get("HOOKGEN_TEST_PYTHON") or os.path.realpath(sys.executable)


def copy_template(target):
    """copier.yml, recipes/ and templates/, uncommitted changes included."""
    target.mkdir(parents=True)
    shutil.copy(ROOT / "copier.yml", target)
    for name in ("recipes", "templates"):
        shutil.copytree(ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
    return target


def copy_checkout(project):
    """This repository as a clone would hold it, with its uncommitted changes but not its tools."""
    copy = project.folder / "hookgen"
    names = project.git(
        "-c", "safe.directory=*", "ls-files", "-zco", "--exclude-standard", cwd=ROOT
    )
    files = [name for name in names.split("\0") if (ROOT / name).is_file()]
    project.write({copy / name: (ROOT / name).read_bytes() for name in files})
    return copy


class Renders:
    """One render for each set of answers, which parallel workers share."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(exist_ok=True)
        self.scratch = Path(tempfile.mkdtemp(dir=folder))
        self.template = copy_template(self.scratch / "template")
        if lines := os.environ.get("HOOKGEN_TEST_LINES"):
            hook_coverage.instrument(self.template, lines)

    def of(self, answers):
        key = hashlib.sha256(json.dumps(answers, sort_keys=True).encode()).hexdigest()
        target = self.folder / key[:16]
        if not target.exists():
            draft = Path(tempfile.mkdtemp(dir=self.scratch))
            env = {"HOME": str(self.scratch), "PATH": "", "LANG": "C.UTF-8"}
            with mock.patch.dict(os.environ, env, clear=True):
                copier.run_copy(str(self.template), draft, data=answers, defaults=True, quiet=True)
            # Another worker may have finished the same render first.
            with suppress(OSError):
                draft.rename(target)
        return target
