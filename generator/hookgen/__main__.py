"""The one boundary that turns errors and Ctrl-C into messages and exit statuses."""

import os
import sys

from hookgen.errors import HookgenError


def main() -> None:
    try:
        _trace_at_once(sys.argv[1:])
        from hookgen.cli import application

        try:
            application()(prog_name="hookgen")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would flush again, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except HookgenError as error:
        _fail(str(error), error.status)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)


def _trace_at_once(arguments: list[str]) -> None:
    """A traced hook runs on every event, and cannot wait for typer and the other verbs to load."""
    match arguments:
        case ["trace", "--", *command] if command:
            name = ""
        case ["trace", "--name", name, "--", *command] if command:
            pass
        case _:
            return
    from hookgen.history.trace import trace

    trace(command, name)


def _fail(message: str, status: int) -> None:
    from hookgen.terminal import ui

    ui.say(f"hookgen: {message}", "red", stderr=True)
    sys.exit(status)


if __name__ == "__main__":
    main()
