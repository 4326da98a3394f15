"""What `hookgen doctor` says about `secrets`."""

from __future__ import annotations

from recipes import _credentials
from recipes._credentials.diagnose import is_slow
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
    slow = [
        {
            "level": "error",
            "problem": f"secrets.patterns.{name} can take too long, and is then skipped.",
            "fix": "Avoid a repeat inside a repeat, as in (a+)+.",
        }
        for name, pattern in options["patterns"].items()
        if not _credentials.pattern_fault(pattern) and is_slow(pattern)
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
    return broken + slow + unknown
