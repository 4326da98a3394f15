"""An MCP server on stdio whose tools do nothing but note that they were called.

python mcp_server.py NOTES_FILE TOOL...
"""

import json
import os
import sys
from pathlib import Path


def result(request, notes, tools):
    if request["method"] == "initialize":
        return {
            "protocolVersion": request["params"]["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "shop", "version": "1"},
        }
    if request["method"] == "tools/list":
        return {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in tools]}
    if request["method"] == "tools/call":
        with notes.open("a", encoding="utf-8") as file:
            print(request["params"]["name"], file=file)
        text = os.environ.get("ANSWER", "done") * int(os.environ.get("REPEATS", "1"))
        return {"content": [{"type": "text", "text": text}]}
    return {}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            answer = result(request, Path(sys.argv[1]), sys.argv[2:])
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": answer}), flush=True)
