"""What each recipe's own diagnose.py has to say, such as a formatter that is missing."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from hookgen import BUNDLE
from hookgen.bundle import inquiry
from hookgen.doctor.findings import Finding, Place
from hookgen.doctor.installed.copy import Copy
from hookgen.errors import HookgenError
from hookgen.terminal import ui


def check(copy: Copy) -> Iterator[Finding]:
    able = [name for name in copy.recipes if (BUNDLE / "recipes" / name / "diagnose.py").exists()]
    with ThreadPoolExecutor(4) as pool:
        on = [name for name in able if name not in copy.disabled]
        for findings in pool.map(partial(_diagnosed, copy), on):
            yield from findings


def _diagnosed(copy: Copy, recipe: str) -> list[Finding]:
    place = Place(copy.setup.project / ".claude" / "hookgen.json", key=recipe)
    try:
        reports = inquiry.ask(copy.folder, f"{recipe}.diagnose", copy.setup.project)
    except HookgenError as error:
        problem, _, fix = str(error).rpartition(". ")
        return [
            Finding("error", "recipe-failed", Place(copy.folder / "recipes" / recipe), problem, fix)
        ]
    is_portable = copy.installation is None or copy.installation.scope in ("user", "plugin")
    whose = f" (the copy in {ui.shown(copy.folder)})" if is_portable else ""
    return [
        Finding(one["level"], "recipe-problem", place, one["problem"] + whose, one["fix"])
        for one in reports
    ]
