"""`hookgen log`."""

import time
from argparse import ArgumentTypeError
from dataclasses import asdict
from typing import Annotated

import typer

from hookgen import paths
from hookgen.errors import UsageError
from hookgen.history import totals, views
from hookgen.history.runs import DECISIONS, LoggedRun, Reader
from hookgen.history.selection import RunFilter
from hookgen.terminal import ui
from recipes._runtime import arguments

TABLE_ROWS = 40
POLL_SECONDS = 0.2
# While following, a run that ends within this time is shown once, not first as running.
SLOW_SECONDS = 2


def command(
    event: Annotated[str | None, typer.Option(metavar="NAME", help="Only this event.")] = None,
    recipe: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this recipe or traced hook.")
    ] = None,
    file: Annotated[
        str | None, typer.Option(metavar="PATH", help="Only this file, folder or pattern.")
    ] = None,
    decision: Annotated[
        str | None,
        typer.Option(metavar="WORD", help=f"Only {', '.join(DECISIONS)}. block includes deny."),
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="AGE", help="Only newer runs, as in 12h, 30d or 2w.")
    ] = None,
    everywhere: Annotated[
        bool, typer.Option("--all", help="Every project, not only this repository.")
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option("--limit", "-n", min=0, metavar="N", help="The last N runs (40 in a table)."),
    ] = None,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Wait for more runs.")] = False,
    stats: Annotated[bool, typer.Option("--stats", help="What the hooks did, in totals.")] = False,
    unseen: Annotated[
        bool, typer.Option("--unseen", help="List the changed files that no hook saw.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print JSON; with --follow, a run on each line.")
    ] = False,
) -> None:
    """Show which hooks ran, what they decided and how long they took."""
    if follow + stats + unseen > 1:
        raise UsageError("Give only one of --follow, --stats and --unseen.")
    if decision not in (None, *DECISIONS):
        raise UsageError(f"--decision takes one of: {', '.join(DECISIONS)}.")
    wanted = RunFilter(everywhere, event, recipe, file, decision, _cutoff(since))
    reader = Reader()
    logged = reader.read()
    matching = [run for run in logged if wanted.takes(run)]
    if limit is None:
        limit = len(matching) if as_json or stats else TABLE_ROWS
    runs = matching[max(len(matching) - limit, 0) :]
    every_total = totals.by_recipe(runs, logged) if stats else []
    rows = [row for row in every_total if recipe in (None, row.recipe)]
    if unseen:
        _print_unseen(wanted.unseen(matching), as_json)
    elif follow:
        _follow(reader, wanted, runs, as_json)
    elif as_json:
        ui.print_json([asdict(row) for row in (rows if stats else runs)])
    elif not matching:
        _explain_silence(logged, wanted)
    elif stats and runs:
        views.print_totals(runs, rows)
    else:
        _print_table(runs, len(matching), everywhere)


def _cutoff(age: str | None) -> float:
    try:
        return 0 if age is None else arguments.since(age)
    except ArgumentTypeError as error:
        raise UsageError(f"--since: {error}") from None


def _print_table(runs: list[LoggedRun], total: int, everywhere: bool) -> None:
    table = views.Table(everywhere)
    for run in runs:
        table.add(run)
    if total > len(runs):
        ui.say(f"The last {len(runs)} of {total} runs. For all, add: --limit {total}", "dim")


def _follow(reader: Reader, wanted: RunFilter, runs: list[LoggedRun], as_json: bool) -> None:
    show = views.print_json_line if as_json else views.Table(wanted.everywhere).add
    ui.say("Waiting for hooks to run. Ctrl-C stops.", "dim", stderr=True)
    shown_running: set[str] = set()
    while True:
        for run in runs:
            if run.decision != "running":
                show(run)
            elif run.id not in shown_running and time.time() - run.time > SLOW_SECONDS:
                shown_running.add(run.id)
                show(run)
        time.sleep(POLL_SECONDS)
        runs = [run for run in reader.read() if wanted.takes(run)]


def _print_unseen(files: list[str], as_json: bool) -> None:
    if as_json:
        ui.print_json(files)
    elif files:
        ui.say("Changed files that no hook in the log saw:")
        ui.table([file] for file in files)
    else:
        ui.say("There is no changed file that the hooks did not see.")


def _explain_silence(logged: list[LoggedRun], wanted: RunFilter) -> None:
    here = [run for run in logged if wanted.is_here(run)]
    if here:
        events = ", ".join(sorted({run.event for run in here if run.event}))
        ui.say(f"No run matches. The log has {len(here)}, for these events: {events}")
        return
    where = "" if wanted.everywhere else f" in {paths.shown(wanted.top)}"
    ui.say(f"The log shows no hook called{where}.")
    ui.say("If an agent has worked here since init, find out why with: hookgen doctor")
    ui.say("To log a hook that hookgen did not write, start it as: hookgen trace -- COMMAND")
    if logged:
        ui.say("To see other projects, run: hookgen log --all")
