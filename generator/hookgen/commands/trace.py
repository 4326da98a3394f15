"""`hookgen trace`. For speed, `__main__` handles `trace [--name NAME] -- COMMAND` itself."""

from typing import Annotated

import typer


def command(
    words: Annotated[list[str], typer.Argument(metavar="COMMAND", help="The hook to run.")],
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="Its name in the log.", show_default=False)
    ] = "",
) -> None:
    """Run any hook unchanged, and record it in the log.

    Put -- before the hook's own words: hookgen trace -- python3 check.py --strict
    """
    from hookgen.history.trace import trace

    trace(words, name)
