"""`--rules FILE`: house rules to try with `explain` or `replay` before they are adopted."""

from __future__ import annotations

import argparse
import os
import sys

from recipes._runtime import BadInput, Event, Options, config


def add_argument(parser: argparse.ArgumentParser) -> None:
    about = "try the house rules in this file, which is laid out like hookgen.json"
    parser.add_argument("--rules", metavar="FILE", help=about)


def applied(given: argparse.Namespace, event: Event, options: Options) -> Options:
    """Return the guard's options, with any file's rules in place of the configured ones."""
    if given.rules is None:
        return options
    path = os.path.join(event.cwd, given.rules)
    problems: list[str] = []
    draft = config.alone(path, event.folder, problems)
    for problem in problems:
        print(f"hookgen: {problem}", file=sys.stderr)
    if problems or not draft.get("guard", {}).get("rules"):
        raise BadInput(f'{given.rules} must be valid, and hold {{"guard": {{"rules": [...]}}}}.')
    event.config["guard"] = {**options, "rules": draft["guard"]["rules"]}
    return {**event.config["guard"]}
