"""The template as it stands in this checkout, and rendered copies of it that tests share."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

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
    """Plain `copier copy`, run once for each set of answers."""

    def __init__(self, folder):
        self.folder = folder
        self.template = copy_template(folder / "template")
        self.done = {}

    def of(self, answers):
        key = json.dumps(answers, sort_keys=True)
        if key not in self.done:
            target = self.folder / f"render-{len(self.done)}"
            data = self.folder / "data.json"
            data.write_text(json.dumps(answers))
            done = subprocess.run(
                [BIN / "copier", "copy", "-l", "-q", "--data-file", data, self.template, target],
                env={"HOME": str(self.folder), "PATH": "", "LANG": "C.UTF-8"},
                capture_output=True,
                text=True,
            )
            assert done.returncode == 0, done.stderr
            self.done[key] = target
        return self.done[key]
