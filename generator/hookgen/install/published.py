"""A plugin that a marketplace publishes: what it holds, and the settings that enable it."""

import json
import shlex
from typing import Any

from pydantic import Field

from hookgen.agents import launcher, settings
from hookgen.agents.agent import group
from hookgen.errors import HookgenError
from hookgen.models import Model, PlainName

# The client's own records do not say whether it will load a plugin, so this watches for the
# conversation's id in hookgen's log. The plugin's hook starts at the same moment as this one.
_UNLESS_PLUGIN_RUNS = (
    """id=$(sed -n 's/.*"session_id": *"\\([^"]*\\)".*/\\1/p'); tries=0; """
    """while [ $((tries += 1)) -le 40 ]; do """
    """grep -qsF -e "$id" "${XDG_STATE_HOME:-$HOME/.local/state}/hookgen/log.jsonl" && exit; """
    """sleep 0.1; done; """
)


class Published(Model):
    """The answer `marketplace`. `name` is the marketplace's."""

    name: PlainName
    plugin: PlainName
    # Where the marketplace is, as Claude Code's settings spell it.
    source: dict[str, str] = Field(min_length=2)
    recipes: list[str]
    # The plugin's answers, where they differ from the defaults.
    answers: dict[str, Any]
    before: settings.Skeleton = settings.Skeleton()

    @property
    def id(self) -> str:
        return f"{self.plugin}@{self.name}"

    @property
    def address(self) -> str:
        """What `claude plugin marketplace add` takes, in the project's top folder."""
        return self.source.get("repo") or self.source.get("url") or self.source.get("path", "")

    @property
    def install_command(self) -> str:
        install = f"claude plugin install {self.id} --scope project"
        return f"claude plugin marketplace add {shlex.quote(self.address)} && {install}"

    @property
    def entries(self) -> dict[tuple[str, str], object]:
        """The settings that offer the plugin to everyone who opens the project."""
        return {
            ("extraKnownMarketplaces", self.name): {"source": self.source},
            ("enabledPlugins", self.id): True,
        }

    def skeleton_of(self, text: str | None) -> settings.Skeleton:
        """Return `before` for settings that do not enable the plugin yet."""
        editor, before = settings.Editor(text), settings.skeleton(text)
        places = [*((section,) for section, _ in self.entries), *self.entries]
        before.keys = [place[-1] for place in places if editor.get(place) is not None]
        return before

    def enabled_in(self, text: str | None, indent: str) -> str | None:
        editor = settings.Editor(text, indent=indent)
        for (section, key), wanted in self.entries.items():
            if not isinstance(editor.get(()).get(section, {}), dict):
                problem = f"In the settings, {section} must be an object."
                raise HookgenError(f"{problem} Nothing was written.")
            if editor.get((section, key)) is None:
                editor.create((section, key), wanted)
            elif wanted is True:
                editor.document.replace((section, key), wanted)
            elif editor.get((section, key, "source")) != self.source:
                raise HookgenError(
                    f"The settings have a marketplace named {key} from another source. "
                    f"Name that source, or remove it from {section}. Nothing was written."
                )
        message = f"hookgen: this project's hooks are off. To install them: {self.install_command}"
        answer = shlex.quote(json.dumps({"systemMessage": message}))
        notice = {
            "type": "command",
            "command": f"{_UNLESS_PLUGIN_RUNS}printf %s {answer}",
            "timeout": 15,
            "statusMessage": f"{launcher.STATUS_MARK}looking for the plugin",
        }
        editor.put_hooks({"SessionStart": [group("startup", notice)]})
        editor.deny_writes([settings.TEAM_CONFIG])
        return editor.result()

    def disabled_in(self, text: str | None) -> str | None:
        editor = settings.Editor(text, self.before)
        editor.put_hooks({})
        editor.deny_writes(())
        for section, key in self.entries:
            if editor.get((section, key)) is not None and key not in self.before.keys:
                editor.remove((section, key))
        return editor.result()
