"""What Claude Code is known to accept: its settings, its handlers and its tools."""

from functools import cache
from pathlib import Path
from typing import Any

from hookgen import documents


@cache
def client_schemas() -> dict[str, Any]:
    return documents.read_yaml(Path(__file__).with_name("client.yml"), documents.FAST_YAML)


@cache
def settings_schema() -> dict[str, Any]:
    schemas = client_schemas()
    plain = {key: kind["schema"] for kind in schemas["plain_settings"] for key in kind["keys"]}
    return {"properties": {**plain, **schemas["settings"]}}
