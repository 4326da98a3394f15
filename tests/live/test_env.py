import time

import pytest

from hookgen.live.model import call
from tests.support.tools import need
from tests.support.waiting import until

pytestmark = pytest.mark.slow

SHOW = call("Bash", command='echo "[$NOTE] [${VIRTUAL_ENV##*/shop}]"')


def test_commands_get_the_environment_of_their_folder_as_it_changes(project):
    project.link("direnv", need("direnv"))
    project.install("env").write(
        {".envrc": "source_env note", "note": "export NOTE='a $b'", "api/.venv/pyvenv.cfg": ""}
    )
    project.run("direnv", "allow")

    def written(event, text):
        files = project.home.glob(f".claude/session-env/*/{event}-hook-*.sh")
        return any(text in file.read_text() for file in files)

    def edit_the_note():
        # The client's watcher starts in its own time, and ignores a file that keeps changing.
        project.write({"note": "export NOTE=edited"})
        time.sleep(1.5)
        return written("filechanged", "edited")

    # The client does not wait for these two events, so the model does.
    run = project.client.run(
        [
            SHOW,
            lambda request: until(edit_the_note) and SHOW,
            call("Bash", command="cd api"),
            lambda request: until(lambda: written("cwdchanged", ".venv")) and SHOW,
        ]
    )

    shown = [line for line in run.shown().splitlines() if line.startswith("[")]
    assert shown == ["[a $b] []", "[edited] []", "[edited] [/api/.venv]"]
