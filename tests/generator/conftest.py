import hashlib
import os
import pickle
import shutil

import pytest

from hookgen.bundle import render
from hookgen.bundle.catalogue import Recipe
from hookgen.bundle.source.template import read_files
from tests.support.lifecycle import Upstream
from tests.support.project import Project
from tests.support.template import ROOT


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
def whole_upstream(project):
    """With fixed dates, equal templates have equal commits, and so share their renders."""
    project.env |= dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-01-01T00:00:00Z")
    return Upstream(project)


@pytest.fixture
def upstream(whole_upstream):
    """With only a few recipes, it is much quicker to clone and to render."""
    kept = ["_runtime", "_languages", "context", "env", "notify", "reinject", "rewrite"]
    for name in kept:
        kept += {*Recipe.load(ROOT / "recipes" / name).manifest.get("requires", ())} - {*kept}
    for folder in (whole_upstream.root / "recipes").glob("*/"):
        if folder.name not in kept:
            shutil.rmtree(folder)
    whole_upstream.commit()
    return whole_upstream
