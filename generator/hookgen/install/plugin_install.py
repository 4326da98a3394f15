"""A plugin install: the project has the configuration, and a plugin has the hooks.

An answer that sets an option is kept in the configuration alone, and a recipe that is not chosen is
listed under `disable` there. The other answers are in .claude/hookgen.answers. The plugin's
manifests are not at hand, so hookgen's own say which answer sets which option.
"""

from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import yaml

from hookgen import BUNDLE, documents, paths, schemas
from hookgen.agents import settings
from hookgen.bundle.catalogue import Answers, Catalogue
from hookgen.errors import HookgenError
from hookgen.install import merging, style
from hookgen.install.answers import FORMAT
from hookgen.install.plan import InstallPlan
from hookgen.install.published import Published
from hookgen.install.record import Damage, Record, digest
from hookgen.install.scopes import Installation, Project

# Longer than this, the configuration gets one line for each check or, failing that, each option.
MAX_CONFIG_LINES = 115
_HEADER = "# What hookgen remembers of `hookgen init --marketplace`. Options are in hookgen.json.\n"
_SCHEMA_FILE = "./hookgen/config.schema.json"
_STORED = ("hookgen_format", "marketplace", "languages", "detected", "json_style", "written_once")


class PluginInstall(Project):
    @classmethod
    def at(cls, root: Path) -> "PluginInstall":
        return cls(root, root / ".claude" / "hookgen", root / ".claude" / "hookgen.answers")

    @property
    def plugin(self) -> Published:
        return _plugin_in(self.stored())

    def exists(self) -> bool:
        return self.answers_file.exists()

    def stored(self) -> Answers:
        stored = super().stored()
        if self.exists() and "marketplace" not in stored:
            raise HookgenError(f"{self.answers_file} names no marketplace. Restore it from git.")
        return stored

    def answers(self) -> Answers:
        if not (stored := self.stored()):
            return {}
        plugin = _plugin_in(stored)
        return self.configured({**plugin.answers, **stored, "recipes": plugin.recipes})

    def record(self) -> Record:
        return Record.of({"written_once": self.stored().get("written_once")})

    def damage(self) -> dict[str, Damage]:
        return {}

    def configured(self, answers: Answers) -> Answers:
        """Return the answers with the configuration laid over them, as the hooks would lay it."""
        self.check(self.config_file)
        config = documents.read_json(self.config_file)
        schema = documents.read_json(BUNDLE / "config.schema.json")
        schemas.require(schema, {"disable": config.get("disable")}, self.config_file)
        off = config.get("disable") or ()
        result = {**answers, "recipes": [name for name in answers["recipes"] if name not in off]}
        for answer, (recipe, option) in Catalogue.bundled().options_by_answer.items():
            section = config.get(recipe)
            if isinstance(section, dict) and section.get(option) is not None:
                value = section[option]
                schemas.require(schema, {recipe: {option: value}}, self.config_file)
                result[answer] = _without_nulls(merging.merged({}, value, answers.get(answer, {})))
        return result

    def put_settings(self, plan: InstallPlan, answers: Answers | None) -> None:
        """Enable the plugin that `answers` name or, for None, disable the installed one."""
        path = self.root / self.settings_name
        file = settings.load(path, read=plan.read)
        if answers is None:
            text = self.plugin.disabled_in(file.exact)
        else:
            text = _plugin_in(answers).enabled_in(file.exact, style.indent(answers))
        plan.put(path, file.encoded(text))

    def put_files(self, plan: InstallPlan, leaving: Installation | None) -> None:
        """Plan the files that give the plan's answers, in place of the installation `leaving`."""
        plugin = self._with_earlier_settings(plan, _plugin_in(plan.answers))
        _require_possible(plugin, plan.answers)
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
        plan.answers["marketplace"] = asdict(plugin)
        stored = plan.answers | {"hookgen_format": FORMAT, "written_once": written_once}
        lines = [f"{name}: {_on_one_line(stored[name])}\n" for name in _STORED if name in stored]
        plan.put(self.answers_file, _HEADER + "".join(lines))

    def hand_over_config(self, plan: InstallPlan) -> None:
        """Take out of the configuration what the plan's generated folder now holds."""
        config = documents.read_json(self.config_file)
        for answer, (recipe, option) in Catalogue.bundled().options_by_answer.items():
            if answer in plan.answers and isinstance(config.get(recipe), dict):
                _set(config, recipe, option, None)
        off, in_plugin = config.pop("disable", None) or (), self.plugin.recipes
        if off := [name for name in off if name not in in_plugin]:
            config["disable"] = off
        config = {"$schema": _SCHEMA_FILE, **config}
        self._put_config(plan, config, whole=config.keys() <= {"$schema", "version"})

    def _with_earlier_settings(self, plan: InstallPlan, plugin: Published) -> Published:
        """Return `plugin` with what the settings held before it. Another plugin is disabled."""
        if self.exists():
            if self.plugin.entries == plugin.entries:
                return replace(plugin, before=self.plugin.before)
            self.put_settings(plan, None)
        file = settings.load(self.root / self.settings_name, read=plan.read)
        return replace(plugin, before=plugin.found_in(file.exact))

    def _config(self, plugin: Published, answers: Answers) -> dict[str, Any]:
        """Return the configuration that is there, changed where it does not give `answers`."""
        config = documents.read_json(self.config_file) or {"version": 1}
        if config.get("$schema") == _SCHEMA_FILE:
            del config["$schema"]
        listed = dict.fromkeys([*(config.get("disable") or ()), *plugin.recipes])
        config["disable"] = [name for name in listed if name not in answers["recipes"]]
        if not config["disable"]:
            del config["disable"]
        defaults = Catalogue.bundled().default_answers | plugin.answers
        present = defaults | self.configured({"recipes": []})
        for answer, (recipe, option) in Catalogue.bundled().options_by_answer.items():
            wanted = answers.get(answer, present[answer])
            if wanted != present[answer]:
                _set(config, recipe, option, None if wanted == defaults[answer] else wanted)
        return config

    def _put_config(self, plan: InstallPlan, config: dict[str, Any], *, whole: bool) -> None:
        """Lay the file out anew or, if a person has worked on it, change only what differs."""
        old = documents.decode(plan.read(self.config_file), self.config_file)
        present = documents.parse_json(old, self.config_file)
        if present == config:
            return
        if present and not whole:
            text = style.rewritten(old, config)
        elif (text := style.layout(config, plan.answers)).count("\n") > MAX_CONFIG_LINES:
            text = style.compact(config, plan.answers, levels=3)
            if text.count("\n") > MAX_CONFIG_LINES:
                text = style.compact(config, plan.answers, levels=2)
            name = paths.shown(self.config_file)
            plan.notes.append(f"{name} has long lines. Exclude it from a JSON formatter.")
        plan.put(self.config_file, text)


def _plugin_in(answers: Answers) -> Published:
    return Published(*(answers["marketplace"][field.name] for field in fields(Published)))


def _require_possible(plugin: Published, answers: Answers) -> None:
    advice = (
        "Nothing was written. Do without it, ship it in a plugin of your own with "
        "`hookgen plugin`, or keep the hooks in the project with: hookgen init --vendor"
    )
    if lacking := [name for name in answers["recipes"] if name not in plugin.recipes]:
        raise HookgenError(f"The plugin {plugin.id} does not have {', '.join(lacking)}. {advice}")
    for name, default in Catalogue.bundled().default_answers.items():
        is_option = name in Catalogue.bundled().options_by_answer
        if not is_option and answers.get(name, default) != default:
            problem = f"{name} cannot be set here, because this project's hooks come from a plugin."
            raise HookgenError(f"{problem} {advice}")


def _on_one_line(value: object) -> str:
    """YAML writes a bare value on one line only inside a list."""
    return yaml.safe_dump([value], default_flow_style=True, width=10_000)[1:-2]


def _set(config: dict[str, Any], recipe: str, option: str, value: object) -> None:
    """Set an option or, for None, remove it."""
    if not isinstance(config.get(recipe), dict):
        config[recipe] = {}
    config[recipe][option] = value
    if value is None:
        del config[recipe][option]
    if not config[recipe]:
        del config[recipe]


def _without_nulls(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {key: _without_nulls(item) for key, item in value.items() if item is not None}
