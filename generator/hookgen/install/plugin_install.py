"""A plugin install: the project has the configuration, and a plugin has the hooks.

An answer that sets an option is kept only in the configuration, and a recipe that is not chosen is
listed under `disable` there. The other answers are in .claude/hookgen.answers. The plugin's
manifests are not at hand, so hookgen's own say which answer sets which option.
"""

from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from hookgen import BUNDLE, documents, paths, schemas
from hookgen.agents import settings
from hookgen.bundle.catalogue import Catalogue
from hookgen.errors import HookgenError
from hookgen.install import merging, style
from hookgen.install.answers import FORMAT, Answers
from hookgen.install.plan import InstallPlan
from hookgen.install.published import Published
from hookgen.install.record import Damage, Record, digest
from hookgen.install.scopes import Installation, Project

# Longer than this, the configuration gets one line for each check or, failing that, each option.
MAX_CONFIG_LINES = 115
_HEADER = "# What hookgen remembers of `hookgen init --marketplace`. Options are in hookgen.json.\n"
_SCHEMA_FILE = "./hookgen/config.schema.json"
_STORED = ("hookgen_format", "marketplace", "languages", "detected", "json_style", "written_once")
_WAYS_OUT = (
    "Nothing was written. To use it, ship it in a plugin of your own with `hookgen plugin`, "
    "or put the hooks in the project: hookgen init --vendor"
)


class PluginInstall(Project):
    @classmethod
    def at(cls, root: Path) -> "PluginInstall":
        return cls(root, root / ".claude" / "hookgen", root / ".claude" / "hookgen.answers")

    @property
    def plugin(self) -> Published:
        return self._plugin_in(self.stored())

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue.bundled()

    def exists(self) -> bool:
        return self.answers_file.exists()

    def answers(self) -> Answers:
        if not self.exists():
            return Answers()
        return self.configured(self.plugin, self.stored(), self.plugin.recipes)

    def record(self) -> Record:
        return Record.of({"written_once": self.stored().written_once})

    def damage(self) -> dict[str, Damage]:
        return {}

    def configured(self, plugin: Published, answers: Answers, recipes: list[str]) -> Answers:
        """Return the plugin's answers, overridden by `answers` and then by the configuration."""
        self.check(self.config_file)
        config = documents.read_json(self.config_file)
        schema = documents.read_json(BUNDLE / "config.schema.json")
        schemas.require(schema, {"disable": config.get("disable")}, self.config_file)
        values = plugin.answers | answers.written()
        values["recipes"] = [name for name in recipes if name not in (config.get("disable") or ())]
        for answer, option in self.catalogue.options_by_answer.items():
            if (value := option.value_in(config)) is not None:
                schemas.require(schema, {option.recipe: {option.name: value}}, self.config_file)
                values[answer] = _without_nulls(merging.merged({}, value, values.get(answer, {})))
        return Answers.read(values, self.answers_file)

    def put_settings(self, plan: InstallPlan, answers: Answers | None) -> None:
        """Enable the plugin that `answers` name or, for None, disable the installed one."""
        path = self.root / self.settings_name
        file = settings.load(path, read=plan.read)
        if answers is None:
            text = self.plugin.disabled_in(file.exact)
        else:
            text = self._plugin_in(answers).enabled_in(file.exact, answers.json_style.unit)
        plan.put(path, file.encoded(text))

    def put_files(self, plan: InstallPlan, leaving: Installation | None) -> None:
        """Plan the files that give the plan's answers, in place of the installation `leaving`."""
        plugin = self._plugin_in(plan.answers)
        plugin.before = self._settings_before(plan, plugin)
        self._require_possible(plugin, plan.answers)
        written_once = dict((leaving or self).record().written_once)
        old = plan.read(self.config_file)
        is_unedited = old is None or digest(old) == written_once.get(self.config_file.name)
        self._put_config(plan, self._config(plugin, plan.answers), whole=is_unedited)
        if is_unedited:
            written_once[self.config_file.name] = digest(plan.read(self.config_file) or b"")
        reminders = self.config_file.with_name("reminders.md")
        if not self.exists() and not reminders.exists() and not reminders.is_symlink():
            starter = (BUNDLE / "templates" / "starters" / "reminders.md.jinja").read_bytes()
            plan.put(reminders, starter)
            written_once[reminders.name] = digest(starter)
        stored = plan.answers.written() | {"hookgen_format": FORMAT, "written_once": written_once}
        lines = [f"{name}: {_on_one_line(stored[name])}\n" for name in _STORED if name in stored]
        plan.put(self.answers_file, _HEADER + "".join(lines))

    def hand_over_config(self, plan: InstallPlan) -> None:
        """Take out of the configuration what the plan's generated folder now holds."""
        config, answered = documents.read_json(self.config_file), plan.answers.written()
        for answer, option in self.catalogue.options_by_answer.items():
            if answer in answered:
                option.set_in(config, None)
        off, in_plugin = config.pop("disable", None) or (), self.plugin.recipes
        if off := [name for name in off if name not in in_plugin]:
            config["disable"] = off
        config = {"$schema": _SCHEMA_FILE, **config}
        self._put_config(plan, config, whole=config.keys() <= {"$schema", "version"})

    def _plugin_in(self, answers: Answers) -> Published:
        if answers.marketplace is None:
            raise HookgenError(f"{self.answers_file} names no marketplace. Restore it from git.")
        return answers.marketplace

    def _settings_before(self, plan: InstallPlan, plugin: Published) -> settings.Skeleton:
        """Return what the settings held before `plugin`. Disable the plugin that it replaces."""
        if self.exists():
            if self.plugin.entries == plugin.entries:
                return self.plugin.before
            self.put_settings(plan, None)
        file = settings.load(self.root / self.settings_name, read=plan.read)
        return plugin.skeleton_of(file.exact)

    def _require_possible(self, plugin: Published, answers: Answers) -> None:
        if lacking := ", ".join(name for name in answers.recipes if name not in plugin.recipes):
            raise HookgenError(f"The plugin {plugin.id} does not have {lacking}. {_WAYS_OUT}")
        values, options = answers.written(), self.catalogue.options_by_answer
        for name, default in self.catalogue.default_answers.items():
            if name not in options and values.get(name, default) != default:
                cause = "because this project's hooks come from a plugin"
                raise HookgenError(f"{name} cannot be set here, {cause}. {_WAYS_OUT}")

    def _config(self, plugin: Published, answers: Answers) -> dict[str, Any]:
        """Return the present configuration, changed where it disagrees with `answers`."""
        config = documents.read_json(self.config_file) or {"version": 1}
        if config.get("$schema") == _SCHEMA_FILE:
            del config["$schema"]
        listed = dict.fromkeys([*(config.get("disable") or ()), *plugin.recipes])
        config["disable"] = [name for name in listed if name not in answers.recipes]
        if not config["disable"]:
            del config["disable"]
        defaults = self.catalogue.default_answers | plugin.answers
        present = defaults | self.configured(plugin, Answers(), []).written()
        wanted = present | answers.written()
        for answer, option in self.catalogue.options_by_answer.items():
            value = wanted[answer]
            if value != present[answer]:
                option.set_in(config, None if value == defaults[answer] else value)
        return config

    def _put_config(self, plan: InstallPlan, config: dict[str, Any], *, whole: bool) -> None:
        """Write the `whole` file afresh or, if a person has edited it, change only what differs."""
        old = documents.decode(plan.read(self.config_file), self.config_file)
        present = documents.parse_json(old, self.config_file)
        if present == config:
            return
        layout = plan.answers.json_style
        if present and not whole:
            text = style.rewritten(old, config)
        elif (text := layout.dump(config)).count("\n") > MAX_CONFIG_LINES:
            text = layout.compact(config, levels=3)
            if text.count("\n") > MAX_CONFIG_LINES:
                text = layout.compact(config, levels=2)
            name = paths.shown(self.config_file)
            plan.notes.append(f"{name} has long lines. Exclude it from a JSON formatter.")
        plan.put(self.config_file, text)


def _on_one_line(value: object) -> str:
    """Dump `value` in a list and strip the brackets, since YAML ends a bare value with `...`."""
    return yaml.safe_dump([value], default_flow_style=True, width=10_000)[1:-2]


def _without_nulls(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {key: _without_nulls(item) for key, item in value.items() if item is not None}
