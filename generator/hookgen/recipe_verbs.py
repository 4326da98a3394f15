"""Runs a verb that a recipe implements: the bundled code, with only JSON from an installation."""

from pathlib import Path

from hookgen import BUNDLE
from hookgen.bundle import packed, store
from hookgen.doctor import caution, copies
from hookgen.doctor.setup import Setup
from hookgen.errors import HookgenError
from hookgen.install import installation
from hookgen.paths import shown
from hookgen.terminal import ui
from recipes._runtime import BadInput, Event, config, verbs


def run(name: str, arguments: list[str]) -> int:
    try:
        # `undo` must work where the installation, or the working folder itself, was deleted.
        event = (
            verbs.event_here(str(BUNDLE)) if name == "undo" else _configured_event(name, arguments)
        )
        return verbs.run(name, arguments, event)
    except BadInput as error:
        raise HookgenError(str(error)) from None
    finally:
        store.refresh()


def _configured_event(name: str, arguments: list[str]) -> Event:
    """Return an event with the nearest installation's configuration, or else the defaults."""
    cwd, recipe = Path.cwd(), verbs.VERBS[name].recipe
    # These two run the project's code on request. The others must start none of it.
    if name != "check" and "--run-hooks" not in arguments:
        caution.apply(cwd)
    folder = _folder_with(recipe, cwd)
    event = verbs.event_here(str(folder or BUNDLE))
    # An older installation lacks the newer options.
    event.config[recipe] = config.completed(str(BUNDLE), recipe, event.config.get(recipe, {}))
    if folder is None:
        event.config["recipes"] = []
    elif not copies.looks_bundled(folder):
        note = (
            f"Note: This is hookgen's {recipe}. The one in {shown(folder)} is edited, or from "
            "another version or a fork, and may answer otherwise."
        )
        ui.say(note, "yellow", stderr=True)
    return event


def _folder_with(recipe: str, cwd: Path) -> Path | None:
    """Return the folder of the nearest installation or enabled plugin that has the recipe."""
    folders = [found.folder for found in installation.discover(cwd)]
    folders += [found.folder for found in copies.find(Setup(cwd))]
    if installation.plugin_install(cwd):
        # A teammate may have yet to install the plugin that the project enables.
        folders.append(BUNDLE)
    for folder in folders:
        if packed.has_recipe(folder, recipe):
            return folder
    return None
