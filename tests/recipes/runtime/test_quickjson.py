import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes._runtime import quickjson
from tests.support.project import HOOK_PYTHON
from tests.support.template import ROOT

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
    max_leaves=12,
)


@given(values, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.sampled_from([None, 2]))
def test_it_writes_and_reads_as_json_does(value, encoding, indent):
    assert quickjson.dumps(value) == json.dumps(value)
    text = json.dumps(value, ensure_ascii=False, indent=indent) + "\r\n"
    assert quickjson.loads(text.encode(encoding)) == value


@given(st.text('{}[]",:01.e-\\ntrue \n', max_size=12))
def test_it_refuses_what_json_refuses(text):
    def outcome(loads):
        try:
            return loads(text.encode())
        except json.JSONDecodeError as error:
            return str(error)

    assert outcome(quickjson.loads) == outcome(json.loads)


@pytest.mark.parametrize(("text", "printed"), [('{"a": [1.5]}', '{"a": [1.5]} False'), ("{,", "")])
def test_it_needs_json_only_for_an_error(project, text, printed):
    code = (
        "import sys; sys.path.append(sys.argv[1]); from recipes._runtime.quickjson import *;"
        "print(dumps(loads(sys.argv[2].encode())), 'json' in sys.modules)"
    )
    done = project.run(HOOK_PYTHON, "-I", "-S", "-B", "-c", code, ROOT, text, check=False)
    assert (done.stdout.strip(), "JSONDecodeError" in done.stderr) == (printed, not printed)
