"""Asks an installed recipe what it would tell `doctor`, in the project's own environment."""

import json
import sys

_ASK = (
    "import json, pathlib, sys; from hookgen.bundle.inquiry import ask; here = pathlib.Path.cwd(); "
    "print(json.dumps(ask(here / '.claude/hookgen', sys.argv[1] + '.diagnose', here)))"
)


def diagnose(project, recipe):
    """Each finding as `level: problem`."""
    found = json.loads(project.run(sys.executable, "-c", _ASK, recipe).stdout)
    assert all(finding["fix"] for finding in found)
    return [f"{finding['level']}: {finding['problem']}" for finding in found]
