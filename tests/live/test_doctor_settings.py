"""The real client drops the settings files that doctor says it drops, and no others."""

import re

import pytest

from hookgen.agents.events import EVENTS, UNDOCUMENTED_EVENTS
from hookgen.doctor.known import settings_schema
from hookgen.schemas import violations
from tests.support.doctor import DROPPED, LOADED, SETTINGS, on


@pytest.mark.parametrize("name", [*DROPPED, *LOADED])
def test_whole_files(project, name):
    project.write({SETTINGS: {**DROPPED, **LOADED}[name]}).client.command("--init-only")
    assert (project.root / "loaded").exists() == (name in LOADED)


@pytest.mark.parametrize("value", [1, "text", True, None, ["text"], {}], ids=str)
def test_every_key_with_every_type_of_value(project, value):
    settings = {key: value for key in settings_schema()["properties"] if key != "hooks"}

    complaints = project.write({SETTINGS: settings}).client.command("doctor").stdout

    about_keys = re.findall(r"settings\.json › ([$\w]+)\S*: (.*)", complaints)
    rejected = {key for key, text in about_keys if "ignored" not in text}
    assert {fault.key[0] for fault in violations(settings_schema(), settings)} == rejected


def test_the_events_are_the_clients(project):
    complaints = project.write({SETTINGS: on("Unheard")}).client.command("doctor").stdout
    listed = re.search(r"Valid events: (.*)", complaints)[1].split(", ")
    assert set(listed) == {*EVENTS, *UNDOCUMENTED_EVENTS}
