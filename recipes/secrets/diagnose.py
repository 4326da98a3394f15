"""What `hookgen doctor` says about `secrets`."""

from __future__ import annotations

from recipes import _credentials
from recipes._credentials.formats import FORMATS
from recipes._runtime import Event, Options


def report(event: Event, options: Options) -> list[dict[str, str]]:
    broken = [
        {
            "level": "error",
            "problem": f"secrets.patterns.{name} is ignored: {fault}.",
            "fix": "Write it as a Python regular expression, with each backslash doubled for JSON.",
        }
        for name, pattern in options["patterns"].items()
        if (fault := _credentials.pattern_fault(pattern))
    ]
    unknown = [
        {
            "level": "warning",
            "problem": f"secrets.off names {kind}, which is not a format.",
            "fix": f"Use one of: {', '.join(FORMATS)}",
        }
        for kind in options["off"]
        if kind not in FORMATS
    ]
    return broken + unknown
