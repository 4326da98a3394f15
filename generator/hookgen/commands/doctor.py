"""`hookgen doctor`."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    fix: Annotated[
        bool, typer.Option("--fix", help="Restore and rewire hookgen's own files first.")
    ] = False,
    live: Annotated[
        bool,
        typer.Option("--live", help="Try each recipe in the real Claude Code. Spends no tokens."),
    ] = False,
    run_hooks: Annotated[
        bool,
        typer.Option(
            "--run-hooks", help="Also run other people's hooks, here and as you, on sample events."
        ),
    ] = False,
    claude: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="The Claude Code to use. Default: claude on the PATH."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Find why a hook would not work, whoever wrote it."""
    from hookgen.doctor import examination, report
    from hookgen.terminal import ui

    result = examination.examine(Path.cwd(), claude, fix=fix, live=live, run_hooks=run_hooks)
    if as_json:
        for copy in result.copies:
            list(result.prove(copy))
        ui.print_json(report.as_json(result))
    else:
        report.show_hooks(result)
        for copy in result.copies:
            report.show_outcomes(copy, result.prove(copy), live=live)
        report.show_findings(result)
    raise typer.Exit(0 if result.ok else 1)
