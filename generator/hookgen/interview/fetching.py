"""Gets a command's template, and asks first about one that only a repository's answers name."""

from dataclasses import dataclass

from hookgen import BUNDLE
from hookgen.bundle import address, source
from hookgen.bundle.template import Template
from hookgen.install import release
from hookgen.install.plugin_install import PluginInstall
from hookgen.install.scopes import Installation
from hookgen.terminal import ui
from hookgen.terminal.prompts import Prompts


@dataclass(frozen=True)
class Fetcher:
    prompts: Prompts
    # Whether the user passed --trust-template.
    trusted: bool
    dry_run: bool

    def requested(self, url: str) -> Template:
        """Return the template that `--template` names, which later commands then trust too."""
        template = source.requested(url, dry_run=self.dry_run)
        self._remember(template.url)
        return template

    def installed(self, target: Installation) -> Template:
        """Return the template at the version that is installed, or else hookgen's own."""
        if isinstance(target, PluginInstall):
            # It renders no template, and only reads this one's manifests.
            return Template(BUNDLE)
        if not target.answers():
            return source.bundled(dry_run=self.dry_run)
        trusted = self.trusted
        try:
            template = release.pinned(target, dry_run=self.dry_run, trusted=trusted)
        except source.Untrusted as refusal:
            self._confirm(refusal)
            template, trusted = release.pinned(target, dry_run=self.dry_run, trusted=True), True
        if trusted:
            self._remember(template.url)
        return template

    def newest(self, target: Installation | None, *, fetch_unasked: bool = False) -> Template:
        """Return the newest version of the template that `target` came from.

        With `fetch_unasked`, a remote one is fetched where no question can be asked.
        """
        if target is None or not (answers := target.answers()).template_url:
            return source.bundled(dry_run=self.dry_run)
        url = answers.template_url
        if not release.is_trusted(target):
            if self.trusted:
                self._remember(url)
            elif not (fetch_unasked and self.prompts.silent) or address.local_path(url):
                self._confirm(source.Untrusted(url, target.answers_file))
                self._remember(url)
            ui.say(f"Fetching the template that the answers name: {address.public(url)}")
        template = source.newest(url, answers.commit, dry_run=self.dry_run)
        if template.note:
            ui.note(template.note)
        return template

    def _confirm(self, refusal: source.Untrusted) -> None:
        if self.prompts.silent:
            raise refusal
        ui.say(refusal.problem)
        if not self.prompts.confirm("Fetch it, and install its code?", default=False):
            raise refusal

    def _remember(self, url: str) -> None:
        if not self.dry_run:
            source.remember(url)
