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

from hookgen.bundle.worker import ScratchWorker
from tests.support import hook_coverage

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent


def copy_template(target):
    """copier.yml, recipes/ and templates/, uncommitted changes included."""
    target.mkdir(parents=True)
    shutil.copy(ROOT / "copier.yml", target)
    for name in ("recipes", "templates"):
        shutil.copytree(ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
    return target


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
            with (
                mock.patch.dict(os.environ, env, clear=True),
                ScratchWorker(
                    str(self.template), draft, data=answers, defaults=True, quiet=True
                ) as worker,
            ):
                worker.run_copy()
            # Another worker may have finished the same render first.
            with suppress(OSError):
                draft.rename(target)
        return target
