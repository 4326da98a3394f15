"""Checks of hookgen's own installations, which it is free to run."""

from collections.abc import Iterator

from hookgen.doctor.findings import Finding
from hookgen.doctor.installed import configuration, diagnoses, integrity, interpreter
from hookgen.doctor.installed.copy import Copy


def run(copy: Copy) -> Iterator[Finding]:
    for module in (integrity, interpreter, configuration, diagnoses):
        yield from module.check(copy)
