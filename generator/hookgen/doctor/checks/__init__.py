"""Checks of anyone's hooks. Each module's `check` yields faults, and runs no hook."""

from collections.abc import Iterator

from hookgen.doctor.checks import (
    bashisms,
    duplicates,
    files,
    handlers,
    http,
    loading,
    matchers,
    other_agents,
    variables,
)
from hookgen.doctor.findings import Fault
from hookgen.doctor.setup import Setup


def run(setup: Setup) -> Iterator[Fault]:
    for module in (loading, matchers, handlers, http, other_agents):
        yield from module.check(setup)
    for line in setup.lines.values():
        for check in (files.check, bashisms.check, variables.check):
            yield from check(line)
    yield from duplicates.check(setup)
