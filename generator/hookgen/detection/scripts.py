"""Picks checks from a project's own scripts and make targets, where they only look and then end."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from fnmatch import filter as matching

Scripts = dict[str, str]

# The usual names for each cost: lint, types, tests.
NAMES = {
    1: ["lint:check", "lint:ci", "check:lint", "lint"],
    2: ["typecheck", "type-check", "check-types", "check:types", "test:types", "types", "tsc"],
    3: ["test:unit", "test-unit", "test", "test:run", "test:ci", "tests"],
}
_UNFIT = re.compile(
    r"""
      --(?:watch(?:All)?|fix|write|apply|ui|open|interactive|inspect|pdb|looponfail|update)
        (?:Snapshot)?(?![\w]|[= ]false|-dry-run)
    | (?<!npm)\s-w(?!\S) | \b(?:jest|vitest|ava)\b.*\s-u\b
    | (?<![\w-])(?:watch|nodemon|ptw|onchange|chokidar|serve)(?![\w/.-])
    | \b(?:npx(?!\s+--no\b)|bunx|pnpx|dlx|uvx|pipx|curl|wget|docker|sudo|tox|nox|pre-commit)\b
    | (?<![\w/-])(?:install(?![./-])|p?npm\s+c?i|uv\s+sync)\b
    | \bgo\s+(?:get|mod\s+tidy|mod\s+download)\b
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
_CALLER = re.compile(r"^@|\b(?:p?npm|yarn|bun|run-[sp]|composer|concurrently|turbo|lerna|nx)\b")
_FAN_OUT = re.compile(
    r"\b(?:turbo|lerna|nx|workspaces?|cd)\b|\s(?:-[rFC]|-ws|--(?:recursive|filter|prefix|cwd|dir))\b"
)
_TYPE_CHECKER = re.compile(r"\b(?:tsc|tsgo|svelte-check|astro check)\b")
_RULE = re.compile(r"^([\w./ -]+):(?!=)(.*(?:\n(?:\t.*|#.*|$))*)", re.M)


def from_manifest(text: str, members: Iterable[str]) -> Iterator[tuple[int, str, str]]:
    """The cost, the name and any flag to add, for package.json's or composer.json's scripts.

    `members` are the manifests of the packages below, whose scripts these may start.
    """
    scripts = _scripts(text)
    fans_out = any(map(_FAN_OUT.search, scripts.values()))
    below = [_scripts(member) for member in members] if fans_out else []
    vague = {2: ["check"]} if _TYPE_CHECKER.search(scripts.get("check", "")) else {}
    for cost, names in NAMES.items():
        for name in (one for one in names + vague.get(cost, []) if scripts.get(one, "").strip()):
            *earlier, last = _commands(scripts, name, below)
            # A flag reaches only the last command of the script itself.
            if all(map(_is_fit, earlier)) and not _UNFIT.search(last):
                yield cost, name, _flag_that_ends(last)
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
            if _is_fit(body):
                yield cost, name
                break


def _made_first(rule: str) -> str:
    """A rule's prerequisites, and the lines that call make again."""
    first, *commands = rule.split("\n")
    return " ".join([first.partition("#")[0], *(one for one in commands if "make" in one.lower())])


def _scripts(text: str) -> Scripts:
    try:
        scripts = json.loads(text)["scripts"].items()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
    return {
        name: " && ".join(map(str, body)) if isinstance(body, list) else body
        for name, body in scripts
        if isinstance(body, str | list)
    }


def _commands(scripts: Scripts, name: str, below: list[Scripts]) -> list[str]:
    """Every command that a script leads to, with its own at the end."""
    commands: list[str] = []
    reached = [name]
    for script in reached:
        own = [command.strip() for command in re.split(r"&&|\|\||;", scripts[script])]
        words = re.findall(r"[\w:*.-]+", " ".join(filter(_CALLER.search, own)).replace("npm:", ""))
        called = {
            one
            for word in (*words, f"pre{script}", f"post{script}")
            for one in matching(scripts, word)
        }
        reached += called - set(reached)
        commands = own + commands
        for member in below if _FAN_OUT.search(scripts[script]) else []:
            for word in member.keys() & words:
                commands = _commands(member, word, []) + commands
    return commands


def _is_fit(command: str) -> bool:
    return not _UNFIT.search(command) and not _flag_that_ends(command)


def _flag_that_ends(command: str) -> str:
    return next((flag for regex, flag in _WATCHERS.items() if re.search(regex, command)), "")
