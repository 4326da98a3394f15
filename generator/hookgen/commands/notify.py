"""`hookgen notify`"""

import sys
from pathlib import Path

import typer

from hookgen import BUNDLE
from hookgen.bundle import packed
from hookgen.install import installation
from hookgen.terminal import ui
from recipes._runtime import verbs


def command() -> None:
    """Send a test alert on each channel that is set up here, and say how it went."""
    from recipes.notify import delivery

    # Use hookgen's own schema. A clone could edit its copy so that `notify.command` is allowed.
    event = verbs.event_here(str(BUNDLE))
    job = delivery.plan(event, event.config["notify"], "test", "This is a test alert")
    failures = delivery.send(job)
    results = dict.fromkeys(("terminal", *delivery.CHANNELS), "not in use")
    results |= {name: f"failed: {cause}" if cause else "sent" for name, cause in failures.items()}
    if job.sequence and sys.stdout.isatty():
        print(job.sequence, end="", flush=True)
        results["terminal"] = "sent"
    elif job.sequence:
        results["terminal"] = "not sent: the output is not a terminal"
    ui.table(results.items())
    installed = installation.discover(Path.cwd())
    if "notify" in event.config.disabled:
        ui.note('The configuration has "notify" under "disable", so the hooks send no alerts.')
    elif not any(packed.has_recipe(found.folder, "notify") for found in installed):
        ui.note("Unless a plugin has it, notify is not installed here. Run: hookgen add notify")
    if event.config["notify"]["desktop"] == "auto" and len(failures) > 1:
        # The user did not ask for desktop alerts, and a server cannot show them.
        failures.pop("desktop", None)
    if any(failures.values()):
        raise typer.Exit(1)
