"""Reads the jobs that GitHub Actions and GitLab CI run on a proposed change."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from string import Template
from typing import Any

import yaml

from hookgen.detection import fitness
from hookgen.detection.statements import UNRESOLVED, inside
from hookgen.detection.taskfiles import listed, texts
from hookgen.detection.tree import Tree

# A part of a CI file, as YAML gives it.
Mapping = dict[str, Any]
MAX_MATRIX_ROWS = 64
# A condition that holds only on another system, after a failure, or for a release.
_NOT_FOR_A_CHANGE = (
    r"(?i)(?:(?<!!)=|(?<!!)(?:startsWith|contains)\([^,]*,) *"
    r"['\"](?:win|mac|nightly|refs/tags|release|schedule|workflow_dispatch)"
    r"|(?<!\|\| )failure\(\)|^false$|^\$CI_COMMIT_TAG"
)
# Tests pass without these, which only serve to report or to cache.
_SECRET = r"\bsecrets\.(?!GITHUB_TOKEN|CODECOV|COVERALLS|TURBO|NX_)"


@dataclass(frozen=True)
class CiStep:
    run: str
    folder: str
    env: dict[str, str]
    has_secrets: bool = False


@dataclass(frozen=True)
class CiJob:
    file: str
    has_services: bool
    steps: list[CiStep]

    @property
    def has_secrets(self) -> bool:
        return any(step.has_secrets for step in self.steps)


class _Loader(yaml.BaseLoader):
    """Keeps each value as text, so that `on` and `3.10` stay as written."""


# GitLab's `!reference [.job, script]` becomes a tuple.
_Loader.add_constructor("!reference", lambda _, node: tuple(key.value for key in node.value))


def jobs(tree: Tree) -> list[CiJob]:
    """Return each job once."""
    found: list[CiJob] = []
    for file in tree.glob("", ".github/workflows/*.y*ml"):
        with tree.parsing(file):
            if _runs_on_changes(_load(tree, file).get("on")):
                found += _github_jobs(tree, file, {})
    for file in tree.glob("", ".gitlab-ci.yml"):
        with tree.parsing(file):
            found += _gitlab_jobs(tree, file)
    return [job for index, job in enumerate(found) if job not in found[:index]]


def _load(tree: Tree, file: str) -> Mapping:
    return dict(yaml.load(tree.text(file), _Loader) or {})


def _runs_on_changes(events: Any) -> bool:
    events = events if isinstance(events, dict) else dict.fromkeys(listed(events))
    filters = events.get("push") or {}
    only_tags = "tags" in filters and "branches" not in filters
    return (
        "pull_request" in events or "merge_group" in events or ("push" in events and not only_tags)
    )


def _is_optional(entry: Mapping) -> bool:
    """Whether a job or step may fail, deploys, or does not run on Linux for an ordinary change."""
    return (
        "true" in (entry.get("continue-on-error"), entry.get("allow_failure"))
        or "environment" in entry
        or entry.get("when") in ("manual", "never", "on_failure")
        or entry.get("shell") in ("pwsh", "powershell", "cmd", "python")
        or bool(re.search(_NOT_FOR_A_CHANGE, entry.get("if", "")))
    )


def _github_jobs(tree: Tree, file: str, given: Mapping) -> Iterator[CiJob]:
    """Yield each job once for each row of its matrix. `given` are a calling workflow's inputs."""
    workflow = _load(tree, file)
    events = workflow["on"] if isinstance(workflow.get("on"), dict) else {}
    inputs = _inputs(events.get("workflow_call") or {}, given)
    for written in workflow.get("jobs", {}).values():
        for row in _matrix_rows(_table(written, "strategy", "matrix")):
            values = {"matrix": row, "inputs": inputs}
            values["env"] = _filled(_table(workflow, "env") | _table(written, "env"), values)
            job = _filled(written, values)
            is_nightly = re.search(r"toolchain(?:@|': ')nightly", str(job))
            if _is_optional(job) or is_nightly or "windows" in str(job.get("runs-on")):
                continue
            if job.get("uses", "").startswith("./"):
                yield from _github_jobs(tree, job["uses"][2:], _table(job, "with"))
                continue
            defaults = _table(workflow, "defaults", "run") | _table(job, "defaults", "run")
            steps = [defaults | step for step in job.get("steps", ())]
            used = [f"uses:{step.get('uses', '')}" for step in steps]
            has_services = "services" in job or fitness.starts_service(used)
            yield CiJob(file, has_services, list(_github_steps(tree, steps, values["env"])))


def _github_steps(tree: Tree, steps: list[Mapping], outer: Mapping) -> Iterator[CiStep]:
    for step in itertools.filterfalse(_is_optional, steps):
        env, given = outer | _table(step, "env"), _table(step, "with")
        action, run = step.get("uses", "").partition("@")[0], step.get("run", "")
        if action == "actions/checkout" and "path" not in given and _is_foreign(given):
            return
        if action.startswith("./"):
            for file in tree.glob(inside("", action), "action.y*ml"):
                composite = _load(tree, file)
                composite = _filled(composite, {"inputs": _inputs(composite, given)})
                yield from _github_steps(tree, _table(composite, "runs").get("steps", []), env)
        elif action in fitness.TABLE.actions:
            run = _action_command(action, given)
        folder = given.get("working-directory", "") if action else step.get("working-directory", "")
        has_secrets = bool(re.search(_SECRET, f"{run} {env}"))
        run = re.sub(r"\$\{\{.*?\}\}", UNRESOLVED, run)
        yield CiStep(run, inside("", folder), _literal(env), has_secrets)


def _action_command(action: str, given: Mapping) -> str:
    inputs = defaultdict(str, fitness.TABLE.action_defaults.get(action, {}) | given)
    command = Template(fitness.TABLE.actions[action]).substitute(inputs).strip()
    for name in fitness.TABLE.action_flags.get(action, ()):
        if name in given:
            command += f" --{name} {given[name]}"
    return command


def _is_foreign(checkout: Mapping) -> bool:
    """Whether a checkout names another repository, whose checks the later steps then run."""
    return not re.search(r"github\.|^$", checkout.get("repository", ""))


def _inputs(declared: Mapping, given: Mapping) -> Mapping:
    defaults = {name: item.get("default", "") for name, item in _table(declared, "inputs").items()}
    return defaults | given


def _matrix_rows(matrix: Mapping) -> list[Mapping]:
    """Return the combinations of the matrix's values. Each `include` changes the first one."""
    axes = {key: listed(matrix[key]) for key in matrix if key not in ("include", "exclude")}
    combinations = itertools.islice(itertools.product(*axes.values()), MAX_MATRIX_ROWS)
    rows = [dict(zip(axes, values, strict=True)) for values in combinations]
    included = [rows[0] | row for row in listed(matrix.get("include")) if isinstance(row, dict)]
    return rows + included if axes else included or rows


def _filled(value: Any, contexts: Mapping) -> Any:
    """Fill in plain expressions, such as `${{ matrix.folder }}`, at any depth."""

    def look_up(expression: re.Match[str]) -> str:
        context, *path, name = expression[1].split(".")
        if expression[1] == "github.workspace":
            return "."
        found = _table(contexts, context, *path).get(name, "" if context == "matrix" else None)
        return found if isinstance(found, str) else expression[0]

    if isinstance(value, dict):
        return {key: _filled(item, contexts) for key, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, contexts) for item in value]
    return re.sub(r"\$\{\{ *([\w-]+\.[\w.-]+) *\}\}", look_up, value)


def _gitlab_jobs(tree: Tree, file: str) -> Iterator[CiJob]:
    document = _load(tree, file)
    for included in texts(document.get("include"), "local"):
        for other in tree.glob("", inside("", included.lstrip("/"))):
            document = _load(tree, other) | document
    defaults = {key: document[key] for key in ("before_script", "services") if key in document}
    for name, entry in document.items():
        if name.startswith(".") or name == "variables" or not isinstance(entry, dict):
            continue
        job = defaults | _table(document, "default") | _extended(document, entry)
        rule: object = next(iter(job.get("rules", ())), {})
        is_for_tags = isinstance(rule, dict) and "when" not in rule and _is_optional(rule)
        if _is_optional(job) or is_for_tags or job.get("only") == ["tags"]:
            continue
        lines = _script(document, [job.get("before_script", []), job.get("script", [])])
        run = re.sub(r"\$\{?CI_PROJECT_DIR\}?", ".", "\n".join(lines))
        has_secrets = bool(job.keys() & {"secrets", "id_tokens"})
        variables = _table(document, "variables") | _table(job, "variables")
        matrices = listed(_table(job, "parallel").get("matrix", {}))
        rows = [row for axes in matrices if isinstance(axes, dict) for row in _matrix_rows(axes)]
        steps = [CiStep(run, "", _literal(variables | row), has_secrets) for row in rows or [{}]]
        yield CiJob(file, bool(job.get("services")), steps)


def _extended(document: Mapping, job: Mapping) -> Mapping:
    """Return a job with what it takes from others, by `extends` or YAML's `<<`."""
    bases = [document.get(name, {}) for name in texts(job.get("extends"))]
    layers = [_extended(document, base) for base in bases + listed(job.get("<<", []))]
    merged: Mapping = {}
    for layer in [*layers, job]:
        merged |= layer | {"variables": _table(merged, "variables") | _table(layer, "variables")}
    return merged


def _script(document: Mapping, lines: Any) -> list[str]:
    if isinstance(lines, tuple):
        return _script(document, _table(document, *lines[:-1]).get(lines[-1], []))
    if isinstance(lines, list):
        return [line for item in lines for line in _script(document, item)]
    return list(texts(lines))


def _table(mapping: Mapping, *path: str) -> Mapping:
    """Return the mapping under these keys, or an empty one if the value is no mapping."""
    for key in path:
        mapping = mapping[key] if isinstance(mapping.get(key), dict) else {}
    return mapping


def _literal(env: Mapping) -> dict[str, str]:
    return {name: text for name, text in env.items() if isinstance(text, str) and "$" not in text}
