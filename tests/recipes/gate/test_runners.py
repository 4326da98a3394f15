"""With real test runners: a failure is known by its test and its reason, which Claude is shown."""

from pathlib import Path

import pytest

from tests.support.tools import need

PYTEST = "from app import total\ndef test_sum():\n    assert total == 9\n"
NODE = "const test = require('node:test'), assert = require('assert'), total = require('./app')\n"
EXPECT = "test('sums', () => expect(total).toBe(9))\n"
CARGO = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[lib]\npath = "app.rs"\n'
GO = 'package shop\nimport "testing"\nfunc TestSum(t *testing.T) { t.Errorf("got %d", total) }\n'
JS = ("app.js", "module.exports = {}\n")
# The programs, the command, the source with its text, and the tests.
RUNNERS = {
    "pytest": (
        "pytest",
        "pytest -q --color=yes",
        ("app.py", "total = {}\n"),
        {"test_app.py": PYTEST},
    ),
    "node": (
        "node",
        "node --test",
        JS,
        {"a.test.js": NODE + "test('sums', () => assert.strictEqual(total, 9))\n"},
    ),
    "mocha": (
        "node npm mocha",
        "npm test",
        JS,
        {
            "package.json": {"scripts": {"test": "mocha --bail"}},
            "test/a.js": "it('old', () => require('assert').fail('no'))\n"
            "it('sums', () => require('assert').strictEqual(require('../app'), 9))\n",
        },
    ),
    "ava": (
        "node ava",
        "ava",
        JS,
        {
            "package.json": {},
            "test.mjs": "import test from 'ava'\nimport total from './app.js'\n"
            "test('sums', t => t.is(total, 9))\n",
        },
    ),
    "jest": (
        "node jest",
        "jest",
        JS,
        {"package.json": {}, "a.test.js": f"const total = require('./app')\n{EXPECT}"},
    ),
    "vitest": (
        "node vitest",
        "vitest run --globals",
        ("app.js", "export default {}\n"),
        {"a.test.js": f"import total from './app'\n{EXPECT}"},
    ),
    "go": (
        "go",
        "go test -v ./...",
        ("app.go", "package shop\nconst total = {}\n"),
        {"go.mod": "module shop\n", "app_test.go": GO},
    ),
    "cargo": (
        "cargo rustc rustdoc",
        "cargo test --offline",
        ("app.rs", "#[test]\nfn sums() {{ assert_eq!({}, 9) }}\n"),
        {"Cargo.toml": CARGO},
    ),
}


def provide(project, programs):
    for name in programs.split():
        project.link(name, Path(need(name)).resolve())
    project.env.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", npm_config_update_notifier="false")
    project.write({".gitignore": "node_modules\ntarget\nCargo.lock\n"})
    if name == "ava":
        (project.root / "node_modules").symlink_to(Path(need("ava")).parents[1])


@pytest.mark.parametrize(
    "runner",
    [pytest.param(name, marks=[] if name == "pytest" else pytest.mark.ci_only) for name in RUNNERS],
)
def test_a_test_that_fails_for_another_reason_is_new(project, gate, runner):
    programs, command, (source, text), tests = RUNNERS[runner]
    provide(project, programs)
    project.write({source: text.format(4111), **tests})
    gate.checks({"usual": False}, tests={"run": command})
    answer = gate.turn({source: "\n" + text.format(4111)})
    assert not answer.context and "already failing" in answer.message

    shown = gate.turn({source: text.format(4222)}).context
    assert "4222" in shown and len(shown) < 900 and "[0m" not in shown


@pytest.mark.ci_only
@pytest.mark.parametrize("reporter", ["tap", "spec"])
def test_two_node_tests_of_one_name_are_two(project, gate, reporter):
    provide(project, "node")
    tests = "test('sums', () => assert(false))\ntest('sums', () => assert(total))\n"
    project.write({"app.js": "module.exports = 1", "a.test.js": NODE + tests})
    gate.checks({"usual": False}, tests={"run": f"node --test --test-reporter={reporter}"})
    assert gate.turn({"app.js": "module.exports = 0"}).context


@pytest.mark.slow
def test_a_report_that_the_command_writes_is_read(project, gate):
    case = '<testsuite><testcase classname="Shop" name="sum"><failure message="got $(cat app.py)"/>'
    project.write({"test.sh": f"cat > TEST-a.xml <<END\n{case}</testcase></testsuite>\nEND\nfalse"})
    gate.checks(tests={"run": "sh test.sh", "report": "TEST-*.xml"})
    assert "FAILED Shop::sum\n    got bad" in gate.turn({"app.py": "bad"}).context


@pytest.mark.slow
def test_what_tests_print_is_no_failure_beside_a_report(project, gate):
    provide(project, "pytest")
    project.write({"app.py": "total = 1\n", "test_app.py": PYTEST})
    gate.checks({"usual": False}, tests={"run": "pytest -qs"})
    answer = gate.turn({"test_log.py": "def test_log():\n    print('\\nerror: as expected')\n"})
    assert not answer.context and "already failing" in answer.message
