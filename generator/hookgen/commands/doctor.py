"""`hookgen doctor`."""

from pathlib import Path
from typing import Annotated

import typer

from hookgen.terminal import options, ui


def command(
    fix: Annotated[
        bool, typer.Option("--fix", help="First restore hookgen's files and handlers.")
    ] = False,
    live: Annotated[
        bool,
        typer.Option(
            "--live",
            help="Try each recipe in the real agents. Runs the project's code; spends no tokens.",
        ),
    ] = False,
    run_hooks: Annotated[
        bool,
        typer.Option(
            "--run-hooks",
            help="Run the project's code: its hooks, here and as you, on sample events.",
        ),
    ] = False,
    claude: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="The Claude Code to use. Default: claude on the PATH."),
    ] = None,
    allow_edits: options.AllowEdits = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Find why a hook would not work, whoever wrote it. By default it runs none of them."""
    from hookgen.doctor import examination, report

    if live or run_hooks:
        flag = "--run-hooks" if run_hooks else "--live"
        ui.say(f"{flag} runs this project's hooks, with your permissions.", "yellow", stderr=True)
    result = examination.Examination(Path.cwd(), claude, fix=fix, live=live, run_hooks=run_hooks)
    if allow_edits:
        result.accepted.append("file-edited")
    if as_json:
        list(result.try_recipes())
        ui.print_json(report.as_json(result))
    else:
        report.show_hooks(result)
        report.show_outcomes(result)
        report.show_findings(result.findings)
    raise typer.Exit(0 if result.ok else 1)
