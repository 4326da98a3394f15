"""What `hookgen doctor` says about `secrets`."""

from __future__ import annotations

from recipes._credentials import FORMATS, pattern_fault
from recipes._credentials.diagnose import is_slow
from recipes._runtime import Event, Options
from recipes._runtime.diagnose import Diagnosis, diagnosis


def report(event: Event, options: Options) -> list[Diagnosis]:
    found = []
    for name, pattern in options["patterns"].items():
        if fault := pattern_fault(pattern):
            fix = "Write it as a Python regular expression, with each backslash doubled for JSON."
            found.append(diagnosis("error", f"secrets.patterns.{name} is ignored: {fault}.", fix))
        elif is_slow(pattern):
            problem = f"secrets.patterns.{name} can take too long, and is then skipped."
            fix = "Avoid a repeat inside a repeat, as in (a+)+."
            found.append(diagnosis("error", problem, fix))
    for kind in options["off"]:
        if kind not in FORMATS:
            problem = f"secrets.off names {kind}, which is not a format."
            found.append(diagnosis("warning", problem, f"Use one of: {', '.join(FORMATS)}"))
    return found
