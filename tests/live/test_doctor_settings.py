"""The real client drops the settings files that doctor says it drops, and no others."""

import re

import pytest

from hookgen.agents.events import EVENTS, UNDOCUMENTED_EVENTS
from hookgen.doctor import hooks
from hookgen.schemas import violations
from tests.support.doctor import DROPPED, LOADED, SETTINGS, on

pytestmark = pytest.mark.slow

FILES = {**DROPPED, **LOADED}


@pytest.mark.parametrize(
    "names", [[*FILES][at : at + 3] for at in range(0, len(FILES), 3)], ids=str
)
def test_whole_files(project, names):
    """The client reads three files at one start. Each gets a marker of its own."""
    files = [SETTINGS, ".claude/settings.local.json", project.home / SETTINGS]
    for number, (file, name) in enumerate(zip(files, names, strict=False)):
        content = (project.write({file: FILES[name]}).root / file).read_bytes()
        for encoding in ("utf-8", "utf-16-le"):
            content = content.replace("loaded".encode(encoding), f"file-{number}".encode(encoding))
        project.write({file: content})

    project.client.command("--init-only")

    loaded = [name for at, name in enumerate(names) if (project.root / f"file-{at}").exists()]
    assert loaded == [name for name in names if name in LOADED]
    assert not (project.root / "loaded").exists()


@pytest.mark.parametrize("value", [1, "text", True, None, ["text"], {}], ids=str)
def test_every_key_with_every_type_of_value(project, value):
    settings = {key: value for key in hooks.SETTINGS if key != "hooks"}

    complaints = project.write({SETTINGS: settings}).client.command("doctor").stdout

    about_keys = re.findall(r"settings\.json › ([$\w]+)\S*: (.*)", complaints)
    rejected = {key for key, text in about_keys if "ignored" not in text}
    assert {
        fault.key[0] for fault in violations({"properties": hooks.SETTINGS}, settings)
    } == rejected


def test_the_events_are_the_clients(project):
    complaints = project.write({SETTINGS: on("Unheard")}).client.command("doctor").stdout
    listed = re.search(r"Valid events: (.*)", complaints)[1].split(", ")
    assert set(listed) == {*EVENTS, *UNDOCUMENTED_EVENTS}
