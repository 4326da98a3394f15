"""Real programs that tests use, which `.ci/run` installs."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support.template import BIN, ROOT

TOOLS = os.environ.get("HOOKGEN_TEST_TOOLS") or str(ROOT / ".tools")
_INSTALLED = [*Path(TOOLS).glob("conda*/bin"), *Path(TOOLS).glob("npm*/node_modules/.bin")]
FOLDERS = [str(folder) for folder in (BIN, *sorted(_INSTALLED))]


def need(name):
    """The path of a program. Without it a test is skipped, which fails under CI."""
    found = shutil.which(name, path=os.pathsep.join([*FOLDERS, os.environ.get("PATH", "")]))
    if not found:
        pytest.skip(f"{name} is not installed; .ci/run installs it")
    return found
