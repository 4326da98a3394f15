"""The one boundary that turns errors, bugs and Ctrl-C into messages and exit statuses."""

import io
import os
import sys

from hookgen.errors import HookgenError


def main() -> None:
    try:
        _trace_at_once(sys.argv[1:])
        _work_around_windows()
        from hookgen import cli

        try:
            cli.run(sys.argv[1:])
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
    except Exception as error:
        _fail(f"A bug stopped the command ({type(error).__name__}). {_log_traceback()}", 1)


def _trace_at_once(arguments: list[str]) -> None:
    """Run `trace` before typer is imported, since a traced hook runs on every event."""
    match arguments:
        case ["trace", "--", *command] if command:
            name = ""
        case ["trace", "--name", name, "--", *command] if command:
            pass
        case _:
            return
    from hookgen.history.trace import trace

    trace(command, name)


def _work_around_windows() -> None:
    """Write UTF-8 to pipes, and never run a program just because it is in the working folder."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    if sys.platform == "win32":
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"


def _log_traceback() -> str:
    """Save the current traceback, and return a sentence that says where it is."""
    import traceback

    from hookgen import paths
    from recipes._runtime import state

    file = paths.state_folder() / "crash.log"
    try:
        with os.fdopen(state.open_private(str(file), os.O_TRUNC), "wb") as log:
            log.write(f"Python {sys.version}\n{traceback.format_exc()}".encode(errors="replace"))
    except OSError:
        return f"{file} cannot be written, so here is the traceback:\n{traceback.format_exc()}"
    return f"The traceback is in {file}"


def _fail(message: str, status: int) -> None:
    from hookgen.terminal import ui

    ui.say(f"hookgen: {message}", "red", stderr=True)
    sys.exit(status)


if __name__ == "__main__":
    main()
