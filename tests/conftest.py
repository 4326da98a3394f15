import hashlib
import os
import pickle
from unittest import mock

import copier
import pytest
from hypothesis import HealthCheck, settings

from hookgen import documents
from hookgen.bundle import template
from tests.support.project import Project
from tests.support.template import ROOT, Renders

_COVERAGE = "COVERAGE_PROCESS_CONFIG"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def quick_yaml():
    """Copier reads every manifest at each render. The C parser halves the time of a render."""
    run_copy = copier.run_copy

    def quick(*arguments, **options):
        with mock.patch("yaml.SafeLoader", documents.FAST_YAML):
            return run_copy(*arguments, **options)

    with mock.patch("copier.run_copy", quick):
        yield


@pytest.fixture(scope="session")
def renders(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    return Renders((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "renders")


@pytest.fixture
def new_project(tmp_path, renders):
    """Makes further repositories under the same scratch HOME."""

    def new_project(name="shop", git=True):
        project = Project(tmp_path, renders, name, git)
        # Under `coverage run`, this makes it measure the commands that a test starts.
        project.env |= {key: value for key, value in os.environ.items() if key == _COVERAGE}
        return project

    return new_project


@pytest.fixture
def project(new_project):
    return new_project()


@pytest.fixture
def forked(monkeypatch, renders):
    """Makes `project.hookgen` fork, and render the same template and answers only once."""
    from tests.support.forked import hookgen

    run_copier = template.run_copier

    def remembered(folder, answers_file, data):
        inputs = (sorted(template.read_files(folder).items()), answers_file.name, data)
        file = renders.folder / hashlib.sha256(repr(inputs).encode()).hexdigest()
        if not file.exists():
            draft = file.with_suffix(f".{os.getpid()}")
            draft.write_bytes(pickle.dumps(run_copier(folder, answers_file, data)))
            draft.replace(file)
        return pickle.loads(file.read_bytes())

    monkeypatch.setattr(template, "run_copier", remembered)
    monkeypatch.setattr(Project, "hookgen", hookgen)


def pytest_xdist_auto_num_workers():
    """Many tests wait on a timer or a client, so one more worker keeps the cores busy."""
    return (os.cpu_count() or 1) + 1


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(ROOT / "tests" / "live"):
            item.add_marker("live")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure in CI: {report.longrepr}"
    return report
