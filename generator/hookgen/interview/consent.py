"""Asks before fetching a template that only a repository's answers file names."""

from hookgen.bundle import source
from hookgen.bundle.source import Template, trust
from hookgen.install import lifecycle
from hookgen.install.scopes import Installation
from hookgen.terminal import ui
from hookgen.terminal.prompts import Prompts


def requested(url: str, *, dry_run: bool) -> Template:
    """The template that `--template` names, which later commands then trust too."""
    template = source.requested(url, dry_run=dry_run)
    if not dry_run:
        trust.remember(template.url)
    return template


def installed(target: Installation, prompts: Prompts, *, trusted: bool, dry_run: bool) -> Template:
    """The template at the version that is installed."""
    try:
        template = lifecycle.pinned(target, dry_run=dry_run, trusted=trusted)
    except trust.Untrusted as refusal:
        confirm(refusal, prompts)
        template, trusted = lifecycle.pinned(target, dry_run=dry_run, trusted=True), True
    if trusted and not dry_run:
        trust.remember(template.url)
    return template


def confirm(refusal: trust.Untrusted, prompts: Prompts) -> None:
    if prompts.silent:
        raise refusal
    ui.say(refusal.problem)
    if not prompts.confirm("Fetch it, and install its code?", default=False):
        raise refusal
