"""Real programs that tests use, which `.ci/run` installs."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support.template import BIN, ROOT

TOOLS = os.environ.get("HOOKGEN_TEST_TOOLS") or str(ROOT / ".tools")
_INSTALLED = [*Path(TOOLS).glob("conda*/bin"), *Path(TOOLS).glob("npm*/node_modules/.bin")]
# Not the developer's PATH: a version manager's shim there does not work under a scratch HOME.
FOLDERS = [*(str(folder) for folder in (BIN, *sorted(_INSTALLED))), "/usr/bin", "/bin"]


def newest_git():
    """One that can keep its refs in a reftable."""
    git = Path(TOOLS, "git-newest", "bin", "git")
    if not git.exists():
        pytest.skip("a git with reftable is not installed; .ci/run installs it")
    return git


def need(name):
    """The path of a program. Without it a test is skipped, which fails under CI."""
    found = shutil.which(name, path=os.pathsep.join(FOLDERS))
    if not found:
        pytest.skip(f"{name} is not installed; .ci/run installs it")
    return found
