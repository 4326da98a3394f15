"""`hookgen verify`."""

from pathlib import Path
from typing import Annotated

import typer

from hookgen.terminal import options, ui


def command(
    allow_edits: options.AllowEdits = False,
    scope: options.WhichScope = None,
    trust_template: options.TrustTemplate = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Check that the hooks are on and as released. For CI: runs none of the project's code."""
    from hookgen.doctor import examination, report

    faults = examination.verify(Path.cwd(), scope, trusted=trust_template)
    if allow_edits:
        faults = [fault for fault in faults if fault.id not in examination.EDITS]
    if as_json:
        findings = [report.fault_json(fault) for fault in faults]
        ui.print_json({"version": report.FORMAT, "ok": not faults, "findings": findings})
    else:
        ui.say("Checked the generated code, the hook settings and the configuration.")
        report.show_findings(faults)
    raise typer.Exit(1 if faults else 0)
