"""Plans for a thin installation, and for the moves between it and a generated folder."""

import copy
from collections.abc import Callable
from typing import Any

import yaml

from hookgen import BUNDLE, documents, paths
from hookgen.agents import enabling, settings
from hookgen.agents.published import Published
from hookgen.bundle.catalogue import Answers, Catalogue
from hookgen.bundle.source import Template
from hookgen.errors import HookgenError
from hookgen.install import ignores, lifecycle, removal, style
from hookgen.install.answers import FORMAT
from hookgen.install.plan import InstallPlan
from hookgen.install.record import digest
from hookgen.install.scopes import Installation
from hookgen.install.thin import Thin

# Longer than this, the configuration gets one line for each check or, failing that, each option.
MAX_CONFIG_LINES = 115
_HEADER = "# What hookgen remembers of `hookgen init --marketplace`. Options are in hookgen.json.\n"
_SCHEMA_FILE = "./hookgen/config.schema.json"
_STORED = ("marketplace", "languages", "detected", "json_style")
_WAYS_OUT = (
    "Do without it, ship it in a plugin of your own with `hookgen plugin`, or keep the hooks in "
    "the project with: hookgen init --vendor"
)


def about(published: Published, plugin: str) -> Answers:
    """The answer `marketplace`, with the plugin's answers where they are not the usual ones."""
    differing = {}
    for answer, (recipe, option) in Catalogue.bundled().options_by_answer.items():
        for layer in (published.defaults, published.defaults.get("shipped", {})):
            value = layer.get(recipe, {}).get(option)
            if isinstance(value, str | bool) and value != _default(answer, {}):
                differing[answer] = value
    return {
        "name": published.name,
        "plugin": plugin,
        "source": published.source,
        "recipes": sorted({*published.defaults["recipes"], *published.own}),
        "answers": differing,
        "before": {},
    }


def plan(thin: Thin, answers: Answers, leaving: Installation | None = None) -> InstallPlan:
    """What it takes to reach these answers, in place of the generated folder of `leaving`."""
    answers = copy.deepcopy(answers)
    _require_possible(answers, leaving)
    result, stored = InstallPlan(thin, answers), thin.stored()
    changes, written_once = result.changes, dict((leaving or thin).record().written_once)
    # Filled in last but written first, so that the next run can finish a killed one.
    changes.put(thin.answers_file, None)
    old = changes.read(thin.config_file)
    is_unedited = old is None or digest(old) == written_once.get(thin.config_file.name)
    _put_config(result, thin, _config(thin, answers), whole=is_unedited)
    if is_unedited:
        written_once[thin.config_file.name] = digest(changes.read(thin.config_file) or b"")
    reminders = thin.config_file.with_name("reminders.md")
    if not stored and not reminders.exists() and not reminders.is_symlink():
        starter = (BUNDLE / "templates" / "starters" / "reminders.md.jinja").read_bytes()
        changes.put(reminders, starter)
        written_once[reminders.name] = digest(starter)
    ignores.keep_private(thin, changes)
    if leaving:
        result.wire(leaving, leaving.answers(), None)
        removal.delete_generated(result, leaving)
    _edit_settings(result, thin, lambda text: _enabled(text, answers, stored))
    changes.put(thin.answers_file, _answers_text(answers, written_once))
    return result


def vendoring(
    thin: Thin, project: Installation, template: Template, answers: Answers
) -> InstallPlan:
    """What it takes to put a generated folder in the plugin's place."""
    before = thin.answers()
    result = lifecycle.plan(project, template, answers)
    plugin = before["marketplace"]
    _edit_settings(result, thin, lambda text: enabling.disabled(text, plugin, keep_hooks=True))
    config = documents.read_json(thin.config_file)
    for answer, (recipe, option) in Catalogue.bundled().options_by_answer.items():
        if answer in answers and isinstance(config.get(recipe), dict):
            _set(config, recipe, option, None)
    off = config.pop("disable", None) or ()
    if off := [name for name in off if name not in before["marketplace"]["recipes"]]:
        config["disable"] = off
    config = {"$schema": _SCHEMA_FILE, **config}
    _put_config(result, thin, config, whole=config.keys() <= {"$schema", "version"})
    result.changes.put(thin.answers_file, None)
    return result


def _answers_text(answers: Answers, written_once: dict[str, str]) -> str:
    """One line for each answer. YAML writes a bare value on one line only inside a list."""
    stored = {name: answers[name] for name in _STORED if name in answers}
    return _HEADER + "".join(
        f"{name}: {yaml.safe_dump([value], default_flow_style=True, width=10_000)[1:-2]}\n"
        for name, value in {
            "hookgen_format": FORMAT,
            **stored,
            "written_once": written_once,
        }.items()
    )


def _require_possible(answers: Answers, leaving: Installation | None) -> None:
    plugin = answers["marketplace"]
    wanted = [
        *answers["recipes"],
        *(recipe.name for recipe in (leaving.own_recipes() if leaving else ())),
    ]
    if lacking := [name for name in wanted if name not in plugin["recipes"]]:
        raise HookgenError(
            f"The plugin {enabling.plugin_id(plugin)} does not have {', '.join(lacking)}. "
            f"Nothing was written. {_WAYS_OUT}"
        )
    for name in Catalogue.bundled().questions.keys() - Catalogue.bundled().options_by_answer.keys():
        if answers.get(name, _default(name, {})) != _default(name, {}):
            raise HookgenError(
                f"{name} cannot be set here, because this project's hooks come from a plugin. "
                f"Nothing was written. {_WAYS_OUT}"
            )


def _config(thin: Thin, answers: Answers) -> dict[str, Any]:
    """The configuration that is there, changed where it does not give these answers."""
    plugin = answers["marketplace"]
    config = documents.read_json(thin.config_file) or {"version": 1}
    if config.get("$schema") == _SCHEMA_FILE:
        del config["$schema"]
    off = [name for name in config.get("disable") or () if name not in answers["recipes"]]
    off += [name for name in plugin["recipes"] if name not in (*answers["recipes"], *off)]
    config = config | {"disable": off} if off else _without(config, "disable")
    present = thin.configured({"recipes": []})
    for answer, (recipe, option) in Catalogue.bundled().options_by_answer.items():
        default = _default(answer, plugin["answers"])
        if answer in answers and answers[answer] != present.get(answer, default):
            _set(config, recipe, option, None if answers[answer] == default else answers[answer])
    return config


def _default(answer: str, of_plugin: Answers) -> Any:
    return of_plugin.get(answer, Catalogue.bundled().questions[answer].get("default"))


def _set(config: dict[str, Any], recipe: str, option: str, value: object) -> None:
    section = config[recipe] if isinstance(config.get(recipe), dict) else {}
    config[recipe] = _without(section, option) if value is None else {**section, option: value}
    if not config[recipe]:
        del config[recipe]


def _without(value: dict[str, Any], key: str) -> dict[str, Any]:
    return {name: item for name, item in value.items() if name != key}


def _put_config(result: InstallPlan, thin: Thin, config: dict[str, Any], *, whole: bool) -> None:
    """Lay the file out anew or, if a person has worked on it, change only what differs."""
    old = documents.decode(result.changes.read(thin.config_file), thin.config_file)
    present = documents.parse_json(old, thin.config_file)
    if present == config:
        return
    if present and not whole:
        text = style.rewritten(old, config)
    elif (text := style.layout(config, result.answers)).count("\n") > MAX_CONFIG_LINES:
        text = style.compact(config, result.answers, levels=3)
        if text.count("\n") > MAX_CONFIG_LINES:
            text = style.compact(config, result.answers, levels=2)
        name = paths.shown(thin.config_file)
        result.notes.append(f"{name} has long lines. Exclude it from a JSON formatter.")
    result.changes.put(thin.config_file, text)


def _enabled(text: str | None, answers: Answers, stored: Answers) -> str | None:
    """Also completes the answer `marketplace` with what the settings held before."""
    new, old = answers["marketplace"], stored.get("marketplace")
    if old and all(old[key] == new[key] for key in ("name", "plugin", "source")):
        new["before"] = old["before"]
    else:
        text = enabling.disabled(text, old) if old else text
        new["before"] = enabling.before(text, new)
    return enabling.enabled(text, new, style.indent(answers))


def _edit_settings(
    result: InstallPlan, thin: Thin, edit: Callable[[str | None], str | None]
) -> None:
    """Edit the settings as the plan has them so far, in the encoding that they have."""
    content, file = result.changes.read(thin.settings_file), settings.load(thin.settings_file)
    text = None if content is None else content.decode(file.encoding, "surrogateescape")
    result.changes.put(thin.settings_file, file.encoded(edit(text)))
