"""Reads tox's environments as tasks. Asking tox itself would run the project's plugins."""

import configparser
import re
import shlex
import tomllib
from collections.abc import Iterator
from typing import Any

from hookgen.detection.statements import UNRESOLVED
from hookgen.detection.taskfiles import Task, Tasks, texts

# The task for an environment that has no settings of its own, such as `py312`.
BASE = "py"
# A substitution with no other inside it.
_SUBSTITUTION = r"(?<![$\\])\{([^{}]+)\}"
# The shell's braces in a result are hidden until the end, so that they do not look like tox's.
_HIDE_BRACES = str.maketrans("{}", "\1\2")
_SHOW_BRACES = str.maketrans("\1\2", "{}")


def ini(text: str) -> Tasks:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    sections = {name: dict(parser[name]) for name in parser.sections()}
    core = sections.get("tox", sections.get("tox:tox", {}))
    usual = _names(core.get("envlist", core.get("env_list", "")))
    own = {
        name: settings
        for header, settings in sections.items()
        if header.startswith("testenv:")
        for name in _names(header.removeprefix("testenv:"))
    }
    if not own and "testenv" not in sections:
        return {}

    def setting(name: str, *keys: str) -> list[str]:
        settings = sections.get("testenv", {}) | own.get(name, {})
        value = "\n".join(settings.get(key, "") for key in keys)
        value = re.sub(
            r"\{\[(.+?)\](\w+)\}", lambda to: sections.get(to[1], {}).get(to[2], ""), value
        )
        return list(_lines_for(name, value))

    tasks = {"": Task(first=usual or [BASE])}
    for name in (BASE, *usual, *own):
        pairs = [line.partition("=") for line in setting(name, "setenv", "set_env")]
        env = {key.strip(): value.strip() for key, _, value in pairs if value}
        folder = "".join(setting(name, "changedir", "change_dir"))
        tasks[name] = _task(setting(name, "commands"), folder, env)
    return tasks


def toml(text: str) -> Tasks:
    """Read tox.toml, or `tool.tox` in pyproject.toml."""
    document = tomllib.loads(text)
    core = document.get("tool", {}).get("tox", document)
    if "legacy_tox_ini" in core:
        return ini(core["legacy_tox_ini"])
    if not core.keys() & {"env", "env_run_base"}:
        return {}
    usual = list(texts(core.get("env_list")))
    tasks = {"": Task(first=usual or [BASE])}
    for name in (BASE, *usual, *core.get("env", {})):
        settings = core.get("env_run_base", {}) | core.get("env", {}).get(name, {})
        commands = [words for words in settings.get("commands", ()) if isinstance(words, list)]
        lines = [" ".join(map(_word, words)) for words in commands]
        env = {key: str(value) for key, value in settings.get("set_env", {}).items()}
        tasks[name] = _task(lines, settings.get("change_dir", ""), env)
    return tasks


def _word(word: str | dict[str, Any]) -> str:
    if isinstance(word, str):
        return word if "{" in word else shlex.quote(word)
    default = shlex.join(texts(word.get("default")))
    return f"{{posargs:{default}}}" if word.get("replace") == "posargs" else UNRESOLVED


def _task(lines: list[str], folder: str, env: dict[str, str]) -> Task:
    move = f"cd {_substituted(folder, '.')}\n" if folder else ""
    top = UNRESOLVED if folder else "."
    commands = [f"{line[1:]} || true" if line.startswith("-") else line for line in lines]
    env = {name: value for name, value in env.items() if "{" not in value}
    return Task([move + _substituted(command, top) for command in commands], env=env)


def _substituted(text: str, top: str) -> str:
    """Turn tox's substitutions into shell text, innermost first."""

    def value(substitution: str) -> str:
        name, _, rest = substitution.partition(":")
        if name == "posargs":
            return f"${{@:-{rest}}}"
        if name == "env" and ":" in rest:
            return rest.partition(":")[2]
        known = {"envpython": "python", "env_python": "python", "toxinidir": top, "tox_root": top}
        known |= {"/": "/", "tty": ""}
        return known.get(name, UNRESOLVED)

    text = text.replace("[]", "{posargs}")
    for _ in range(3):
        text = re.sub(_SUBSTITUTION, lambda found: value(found[1]).translate(_HIDE_BRACES), text)
    return text.translate(_SHOW_BRACES)


def _lines_for(name: str, value: str) -> Iterator[str]:
    """Yield the lines whose condition, such as `lint:` or `!pypy-cov:`, holds in an environment."""
    factors = name.split("-")

    def holds(condition: str) -> bool:
        return condition[1:] not in factors if condition.startswith("!") else condition in factors

    for line in re.sub(r"\s*\\\n\s*", " ", value).splitlines():
        if found := re.fullmatch(r"([\w!{},.-]+):\s+(.*)", line):
            if any(all(map(holds, choice.split("-"))) for choice in _names(found[1])):
                yield found[2]
        elif line:
            yield line


def _names(text: str) -> list[str]:
    """Expand a list such as `lint, py{311,312}-django`."""
    names = []
    # The first of a range such as `{310-314}` is enough.
    text = re.sub(r"\{(\d+)-\d*\}", r"\1", text)
    for item in re.findall(r"(?:[^\s,{]|\{[^}]*\})+", text):
        if braces := re.search(r"\{([^}]*)\}", item):
            choices = (item.replace(braces[0], word.strip(), 1) for word in braces[1].split(","))
            names += _names(",".join(choices))
        else:
            names.append(item)
    return names
