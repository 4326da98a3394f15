"""Picks checks from a project's own scripts and make targets, where they only look and then end."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from fnmatch import filter as matching

# The usual names for each cost: lint, types, tests.
NAMES = {
    1: ["lint:check", "lint:ci", "check:lint", "lint"],
    2: ["typecheck", "type-check", "check-types", "check:types", "test:types", "types", "tsc"],
    3: ["test", "test:unit", "test:run", "test:ci", "tests"],
}
_UNFIT = re.compile(
    r"""
      --(?:watch(?:All)?|fix|write|apply|ui|open|interactive|inspect|pdb|looponfail|update)
        (?![\w]|[= ]false|-dry-run)
    | (?<!\S)-[wu](?!\S) | (?<![\w-])(?:watch|nodemon|ptw|onchange|chokidar|serve)(?![\w/.-])
    | \b(?:npx(?!\s+--no\b)|bunx|pnpx|dlx|uvx|pipx|curl|wget|docker|sudo|tox|nox|pre-commit)\b
    | \b(?:install|(?:npm|pnpm)\s+(?:ci|i)|go\s+get|mod\s+(?:tidy|download)|uv\s+sync)\b
    | \buv\s+run\b(?!.*--no-sync) | \bgo\s+run\s+\S+@
    | \b(?:cypress\s+open|cypress\s+run|playwright|vitest\s+dev|karma\s+start(?!.*--single-run))
    | \b(?:black|isort|ruff\s+format|(?:cargo|deno|go)\s+fmt|dprint\s+fmt|pint|rector|phpcbf
        |php-cs-fixer\s+fix)\b(?![^\n&;]*--(?:check|diff|test|dry-run))
    | \brubocop\b.*\s(?:-[aAx]|--auto-?correct)\b
    | \bread\s+-[pr] | no\ test\ specified
    """,
    re.VERBOSE,
)
# Runners that watch unless they are told not to, and the flag that tells them.
_WATCHERS = {
    r"\bvitest\b(?![./-]|.*(?:\brun\b|--watch=false|--no-watch))": "--run",
    r"\b(?:react-scripts|craco|react-app-rewired) test\b(?!.*--watchAll=false)": "--watchAll=false",
    r"\bng test\b(?!.*(?:--watch=false|--no-watch))": "--watch=false",
}
_CALLER = re.compile(r"\b(?:npm|pnpm|yarn|bun|run-[sp]|npm-run-all|composer|concurrently)\b|^@")
_RULE = re.compile(r"^([\w./ -]+):(?!=)(.*(?:\n(?:\t.*|#.*|$))*)", re.M)


def from_manifest(text: str) -> Iterator[tuple[int, str, str]]:
    """The cost, the name and any flag to add, for package.json's or composer.json's scripts."""
    scripts = _scripts(text)
    for cost, names in NAMES.items():
        for name in (one for one in names if scripts.get(one, "").strip()):
            flag = _flag_that_ends_it(scripts, name)
            if flag is not None:
                yield cost, name, flag
                break


def from_makefile(text: str) -> Iterator[tuple[int, str]]:
    """The cost and the name of each target that is a check."""
    rules = {name: body for names, body in _RULE.findall(text) for name in names.split()}
    variables = dict(re.findall(r"^(\w+)\s*[:?]?=(.*)", text, re.M))
    for cost, names in NAMES.items():
        for name in (one for one in names if one in rules):
            reached = [name]
            for target in reached:
                words = re.findall(r"[\w./-]+", _made_first(rules[target]))
                reached += {word for word in words if word in rules} - set(reached)
            body = "\n".join(rules[target] for target in reached)
            body = re.sub(r"\$[({](\w+)[)}]", lambda used: variables.get(used[1], ""), body)
            if not _UNFIT.search(body) and not any(re.search(one, body) for one in _WATCHERS):
                yield cost, name
                break


def _made_first(rule: str) -> str:
    """A rule's prerequisites, and the lines that call make again."""
    first, *commands = rule.split("\n")
    return " ".join([first.partition("#")[0], *(one for one in commands if "make" in one.lower())])


def _scripts(text: str) -> dict[str, str]:
    try:
        scripts = json.loads(text)["scripts"].items()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
    return {
        name: " && ".join(map(str, body)) if isinstance(body, list) else body
        for name, body in scripts
        if isinstance(body, str | list)
    }


def _flag_that_ends_it(scripts: dict[str, str], name: str) -> str | None:
    """An empty string for a script that needs none, and None for one that is unfit."""
    reached = [name]
    for script in reached:
        called = {f"pre{script}", f"post{script}"} & scripts.keys()
        for command in _commands(scripts[script]):
            if _CALLER.search(command):
                for word in re.findall(r"[\w:*.-]+", command.replace("npm:", "")):
                    called.update(matching(scripts, word))
        reached += called - set(reached)
    commands = [command for script in reversed(reached) for command in _commands(scripts[script])]
    flags = [
        next((flag for regex, flag in _WATCHERS.items() if re.search(regex, command)), "")
        for command in commands
    ]
    # A flag reaches only the last command of the script itself.
    return None if any(map(_UNFIT.search, commands)) or any(flags[:-1]) else flags[-1]


def _commands(script: str) -> list[str]:
    return [command.strip() for command in re.split(r"&&|\|\||;", script)]
