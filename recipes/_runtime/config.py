"""Reads the four layers of configuration."""

from __future__ import annotations

import json
import os
from collections.abc import Callable

from recipes._runtime import text, worktree
from recipes._runtime.terms import BadInput, Json

VERSION = 1
MAX_BYTES = 1_000_000
# A damaged defaults.json must not switch the guard off.
_GUARD = {"recipe": "guard", "timeout": 30, "every_copy": True, "on_failure": "ask"}


class Config(Json):
    """Each recipe's options by its name. An option with a default in its manifest has a value.

    untrusted: why the repository may only add protection. Empty if it is trusted.
    weakened: the options in which the repository weakens the user's own guard.
    personal: the options with a path that the user set, which may lead out of the project.
    unclear: the mistakes that may have cost the guard one of its rules.
    """

    def __init__(self, values: Json) -> None:
        super().__init__(values)
        self.untrusted = ""
        self.weakened: list[str] = []
        self.personal: set[str] = set()
        self.unclear: list[str] = []

    @property
    def scope(self) -> str:
        """Where the running hooks are installed: project, local, user or plugin."""
        return "plugin" if is_plugin() else str(self.get("scope", ""))

    @property
    def installed(self) -> list[str]:
        return list(self.get("recipes", ()))

    @property
    def disabled(self) -> list[str]:
        return list(self.get("disable", ()))

    def needing(self, need: str) -> set[str]:
        """Return the recipes that are on, and whose manifests list this under `needs`."""
        listed = self.get("needs", {}).get(need, ())
        return set(listed).intersection(self.installed).difference(self.disabled)


def read(path: str, parse: Callable[[bytes], object] = json.loads) -> Json:
    """Return the JSON object in a file. A missing or empty file is an empty object."""
    try:
        with open(path, "rb") as file:
            raw = file.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            raise BadInput(f"{path} is larger than {MAX_BYTES:,} bytes")
        value = parse(raw) if text.decode(raw).strip() else {}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text") from None
    except ValueError as error:
        line, cause = getattr(error, "lineno", 1), getattr(error, "msg", error)
        raise BadInput(f"{path}, line {line}: not JSON ({cause})") from None
    except (OSError, RecursionError) as error:
        raise BadInput(f"{path} cannot be read ({error})") from None
    if not isinstance(value, dict):
        raise BadInput(f"{path} does not hold a JSON object")
    return value


def parse_layer(raw: bytes, repairs: list[str]) -> object:
    """Parse a file that a person typed: allow comments, trailing commas and repeated keys."""
    from recipes._runtime.merge import with_repeats

    try:
        return json.loads(raw, object_pairs_hook=with_repeats)
    except json.JSONDecodeError as error:
        from recipes._runtime import jsontext

        repairs.append(f"line {error.lineno}: JSON allows no comment or trailing comma")
        plain = jsontext.without_comments(jsontext.without_trailing_commas(error.doc))
        return json.loads(plain, object_pairs_hook=with_repeats)


def defaults(folder: str, problems: list[str]) -> Json:
    """Return the first layer, which also says which recipes each event runs."""
    path = os.path.join(folder, "defaults.json")
    try:
        found = read(path)
        if not isinstance(found.get("dispatch"), dict):
            raise BadInput(f"{path} is missing or incomplete")
    except BadInput as error:
        problems.append(f"{error}. Only the guard is on. Run: hookgen doctor --fix")
        from recipes._runtime import data

        has_guard = data.exists("guard/__init__.py")
        return {"recipes": ["guard"], "dispatch": {"PreToolUse": [_GUARD]} if has_guard else {}}
    return found


def user_folder() -> str:
    """Return Claude Code's own configuration folder."""
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser(os.path.join("~", ".claude"))


def local_file(project: str) -> str:
    local = os.path.join(project, ".claude", "hookgen.local.json")
    if not os.path.exists(local) and worktree.is_linked(project):
        # Git does not copy an ignored file into a linked worktree.
        local = os.path.join(worktree.main_tree(project), ".claude", "hookgen.local.json")
    return local


def layer_files(project: str) -> dict[str, bool]:
    """Return the files that override the defaults, in order, and whether each is personal."""
    files = {os.path.join(user_folder(), "hookgen.json"): True}
    files.setdefault(os.path.join(project, ".claude", "hookgen.json"), False)
    files[local_file(project)] = True
    return files


def layered(base: Json, folder: str, project: str, problems: list[str]) -> Config:
    """Return the defaults with the user's, the team's and the local file over them."""
    layers = _Layers(base, folder, problems)
    config = layers.config
    user_file, *project_files = layer_files(project)
    # A plugin can carry the configuration of the project that it was made in.
    layers.add(os.path.join(folder, "defaults.json"), config.pop("shipped", {}), lambda: False)
    users = layers.read(user_file)
    layers.add(user_file, users, lambda: True)
    is_portable = config.scope not in ("project", "local")
    if is_portable:
        from recipes._runtime import trust

        config.untrusted = trust.refusal(project, config.get("trusted_folders"))
    watch = "guard" in users or (is_portable and not _is_teams_plugin(folder, project))
    for path in project_files:
        layers.add_from_project(path, watch=watch)
    _fill(config, layers.schema)
    return config


def alone(path: str, folder: str, problems: list[str]) -> Config:
    """Return one file's options, checked and with their defaults, under no other layer."""
    layers = _Layers({}, folder, problems)
    layers.add(path, layers.read(path), lambda: False)
    _fill(layers.config, layers.schema)
    return layers.config


def is_plugin() -> bool:
    return bool(os.environ.get("CLAUDE_PLUGIN_ROOT"))


def _is_teams_plugin(folder: str, project: str) -> bool:
    """A plugin that the repository's settings enable is the team's guard, not the user's."""
    try:
        settings = read(os.path.join(project, ".claude", "settings.json")) if is_plugin() else {}
        if not isinstance(settings.get("enabledPlugins"), dict):
            return False
        name = read(os.path.join(folder, ".claude-plugin", "plugin.json")).get("name")
    except BadInput:
        return False
    return any(on and key.startswith(f"{name}@") for key, on in settings["enabledPlugins"].items())


class _Layers:
    """Lays files over `config`, and adds their mistakes to `problems`."""

    def __init__(self, base: Json, folder: str, problems: list[str]) -> None:
        self.config = Config(base)
        self.schema = _schema(folder, problems)
        self.problems = problems

    def read(self, path: str) -> Json:
        repairs: list[str] = []
        try:
            layer = read(path, lambda raw: parse_layer(raw, repairs))
            self.problems += [f"{path}, {repair}. The rest applies." for repair in repairs]
            layer.pop("$schema", None)
            if layer.pop("version", VERSION) not in (VERSION, str(VERSION), None):
                raise BadInput(f"{path} is not version {VERSION}, the one that these hooks read")
        except BadInput as error:
            self.problems.append(f"{error}. The file is ignored until that is fixed.")
            self.config.unclear.append(str(error))
            return {}
        return layer if self.schema else {}

    def add(self, path: str, layer: Json, is_personal: Callable[[], bool]) -> None:
        if layer:
            merged = self._merged(self.config, path, layer, is_personal, self.config.personal)
            self.config.clear()
            self.config.update(merged)

    def _merged(
        self,
        base: Json,
        path: str,
        layer: Json,
        is_personal: Callable[[], bool],
        personal: set[str],
    ) -> Json:
        from recipes._runtime.merge import Merger, is_guards

        merger = Merger(is_personal, personal)
        merged: Json = merger.merge(base, layer, self.schema, "")
        self.problems += [f"{path}: {repair}." for repair in merger.repairs]
        for place, fault in merger.faults:
            self.problems.append(f"{path}: {place} {fault}, so it is ignored.")
            if is_guards(place):
                self.config.unclear.append(f"{path}: {place} {fault}")
        return merged

    def add_from_project(self, path: str, *, watch: bool) -> None:
        """With `watch`, note where a file that came with the repository weakens the guard."""
        layer, before = self.read(path), dict(self.config)
        if not layer:
            return
        if "trusted_folders" in layer:
            self.problems.append(f"{path}: trusted_folders counts only in {user_folder()}.")
            del layer["trusted_folders"]

        def is_personal() -> bool:
            from recipes._runtime import trust

            return path.endswith(".local.json") and trust.is_personal(path)

        if not (self.config.untrusted or watch):
            self.add(path, layer, is_personal)
            return
        from recipes._runtime import protection

        if self.config.untrusted:
            cleaned = self._merged({}, path, layer, lambda: False, set())
            layer = protection.added(cleaned, before, self.schema)
        self.add(path, layer, is_personal)
        weakened = protection.removed(before, self.config, self.schema)
        if weakened and not is_personal():
            self.config.weakened += weakened


def completed(folder: str, recipe: str, options: Json) -> Json:
    """Fill in the manifest's defaults in options that did not come from the configuration."""
    _fill(options, _schema(folder, []).get("properties", {}).get(recipe, {}))
    return options


def _schema(folder: str, problems: list[str]) -> Json:
    path = os.path.join(folder, "config.schema.json")
    try:
        schema = read(path)
        if not isinstance(schema.get("properties"), dict):
            raise BadInput(f"{path} is missing or incomplete")
    except BadInput as error:
        problems.append(f"{error}. Your configuration is ignored. Run: hookgen doctor --fix")
        return {}
    return schema


def _fill(value: object, schema: object) -> None:
    """Give a value, at every depth, the defaults that its schema has and it lacks."""
    if not isinstance(schema, dict):
        return
    if isinstance(value, list):
        for item in value:
            _fill(item, schema.get("items"))
    elif isinstance(value, dict):
        known = schema.get("properties", {})
        for key, inner in known.items():
            if "default" in inner:
                value.setdefault(key, inner["default"])
        for key, item in value.items():
            _fill(item, known.get(key, schema.get("additionalProperties")))
