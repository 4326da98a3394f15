"""Checks of anyone's hooks. Each module's `check(setup)` yields findings, and runs no hook."""

from collections.abc import Iterator

from hookgen.doctor.checks import (
    bashisms,
    duplicates,
    files,
    handlers,
    http,
    loading,
    matchers,
    variables,
)
from hookgen.doctor.findings import Finding
from hookgen.doctor.setup import Setup


def run(setup: Setup) -> Iterator[Finding]:
    for module in (loading, matchers, handlers, http, files, bashisms, variables, duplicates):
        yield from module.check(setup)
