"""Tells a run that failed only because there is nothing to check yet."""

from __future__ import annotations

import re

from recipes._checks import output

# pytest and unittest keep an exit status for a run that found no tests.
_NOTHING_COLLECTED = 5
_MAKES_STATUS = re.compile(r"(?m)^g?make\S* \*\*\* .* Error (\d+)$")
_SAYS_SO = re.compile(
    r"(?i)(?:error: |INFO +)?(?:no tests? (?:files |modules |were )?found|no test specified"
    r"|no tests executed|no packages to (?:test|vet)|there are no \.py\[i\] files|error TS18003)"
    r"(?!, exiting with code 0)"
)
# How the lines start that launchers and runners print around that. Any other line may be a fault.
_CHATTER = (
    # Launchers
    r"[>$] |npm (?:error|ERR!|warn|WARN|notice)|(?:yarn|bun) \w+ v\d|ELIFECYCLE\s|WARN\s",
    r"warning package\.json|info Visit |error Command failed|error: script \S+ exited",
    r"(?:Exit code|Command|Arguments|Directory|Output):|Script .* returned with error code",
    r"g?make\S* (?:\*\*\* \[|(?:Entering|Leaving) directory)|\(node:\d+\) |\(Use `node --trace",
    # jest
    r"Run with `--passWithNoTests`|In \S*[/\\]|\d+ files? checked|.* - \d+ match(?:es)?$",
    r"No files found in |Make sure Jest's |To set up Jest, |Jest Documentation: ",
    # vitest and bun
    r"RUN +v\d|(?:filter|projects|include|exclude|watch exclude): |Coverage enabled with ",
    r"The CJS build of Vite|Tests need \"\.test\"|Learn more about ",
    # go, PHPUnit, deno, CTest and Swift
    r"go: warning: .* matched no packages|PHPUnit \d|(?:Runtime|Configuration|Random Seed): ",
    r"Task \S+ deno |Test project |Internal ctest changing |Errors while running CTest",
    r"Building for |\[\d+/\d+\] |Compiling |Build complete",
)
# make repeats a command with nothing in front of it.
_COMMAND = (
    r"(?:\S*/)?(?:npm|npx|pnpm|yarn|bun|deno|node|uv|poetry|python[\d.]*|go|swift"
    r"|jest|vitest|mocha|playwright|tsc|mypy|phpunit|pest|ctest)(?: |$)"
)
_NPM_BANNER = re.compile(r"(?m)^(?=> .*\n> )")
_WORKSPACE_FAILED = re.compile(r"(?m)^npm (?:error|ERR!) +(?:in )?workspace")


def is_the_cause(command: str, status: int, text: str) -> bool:
    ends_in_make = re.match(r"g?make\b", text.rpartition("\n")[2])
    statuses = [int(one) for one in _MAKES_STATUS.findall(text)] if ends_in_make else [status]
    if statuses == [_NOTHING_COLLECTED]:
        return re.search(r"(?i)pytest|no tests ran", f"{command} {text}") is not None
    return all(_says_nothing_else(part) for part in _failed_parts(text))


def _failed_parts(text: str) -> list[str]:
    """npm runs every workspace's script, and says under each one whether it failed."""
    if not _WORKSPACE_FAILED.search(text):
        return [text]
    parts = _NPM_BANNER.split(text)
    return [part for part in parts if _WORKSPACE_FAILED.search(part) or output.any_fault(part)]


def _says_nothing_else(text: str) -> bool:
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    others = [line for line in lines if not _SAYS_SO.match(line)]
    chatter = re.compile(
        "|".join([*_CHATTER, _COMMAND] if _MAKES_STATUS.search(text) else _CHATTER)
    )
    return len(others) < len(lines) and all(map(chatter.match, others))
