import hashlib
import os
import pickle

import pytest

from hookgen.bundle import render
from hookgen.bundle.source.template import read_files
from tests.support.lifecycle import Upstream
from tests.support.project import Project


@pytest.fixture
def forked(monkeypatch, renders):
    """Makes `project.hookgen` fork, and render the same template and answers only once."""
    from tests.support.forked import hookgen

    run_copier = render._run_copier

    def remembered(template, answers_name, data):
        inputs = (sorted(read_files(template).items()), answers_name, data)
        file = renders.folder / hashlib.sha256(repr(inputs).encode()).hexdigest()
        if not file.exists():
            draft = file.with_suffix(f".{os.getpid()}")
            draft.write_bytes(pickle.dumps(run_copier(template, answers_name, data)))
            draft.replace(file)
        return pickle.loads(file.read_bytes())

    monkeypatch.setattr(render, "_run_copier", remembered)
    monkeypatch.setattr(Project, "hookgen", hookgen)


@pytest.fixture
def upstream(project):
    """With fixed dates, equal templates have equal commits, and so share their renders."""
    project.env |= dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-01-01T00:00:00Z")
    return Upstream(project)
