"""The process that `inquiry` starts, with the arguments CODE FOLDER MODULE PROJECT TRUST.

CODE may be a fork of any version, so this uses only what the runtime has always had.
"""

import json
import os
import shutil
import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any


class Forbidden(BaseException):
    """Not an Exception, which a recipe would take for a broken tool."""


def main(code: str, folder: str, module: str, project: str, trust: str) -> object:
    sys.path.append(code)
    config, runtime = import_module("recipes._runtime.config"), import_module("recipes._runtime")
    event = runtime.Event("", {"cwd": project}, folder)
    event.config = config.layered(config.defaults(folder, []), folder, event.project, [])
    # An older installation lacks the newer options.
    for name, section in config.read(f"{code}/config.schema.json").get("properties", {}).items():
        if "properties" in section:
            config.completed(code, name, event.config.setdefault(name, {}))
    if trust != "trusted":
        sys.addaudithook(partial(_vet, trust))
    try:
        options = event.config.get(module.partition(".")[0], {})
        return import_module(f"recipes.{module}").report(event, options)
    except Forbidden as refused:
        return {"refused": str(refused)}


def _vet(repository: str, event: str, details: tuple[Any, ...]) -> None:
    """Refuse to start a file of the repository's, or to hand one to any program but git."""
    if event != "subprocess.Popen":
        return
    _, arguments, cwd, env = details
    words = [arguments] if isinstance(arguments, str) else list(map(os.fsdecode, arguments))
    words = words[:1] if words[:1] == ["git"] else [*words, *" ".join(words).split()]
    path = (env or os.environ).get("PATH")
    for word in words:
        file = Path(cwd or "", shutil.which(word, path=path) or word)
        places = (file.absolute(), Path(os.path.realpath(file)))
        if os.path.isfile(file) and any(place.is_relative_to(repository) for place in places):  # noqa: PTH113
            raise Forbidden(word)


if __name__ == "__main__":
    answer, sys.stdout = sys.stdout, sys.stderr
    json.dump(main(*sys.argv[1:]), answer)
