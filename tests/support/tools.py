"""Real programs that tests use, which `.ci/run` installs."""

import os
import shutil

import pytest

from tests.support.template import BIN, ROOT

TOOLS = os.environ.get("HOOKGEN_TEST_TOOLS") or str(ROOT / ".tools")
FOLDERS = [str(BIN), f"{TOOLS}/conda/bin", f"{TOOLS}/npm/node_modules/.bin"]


def need(name):
    """The path of a program. Without it a test is skipped, which fails under CI."""
    found = shutil.which(name, path=os.pathsep.join([*FOLDERS, os.environ.get("PATH", "")]))
    if not found:
        pytest.skip(f"{name} is not installed; .ci/run installs it")
    return found
