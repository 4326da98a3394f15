"""A server on loopback that plays a script in place of a model."""

import json
import threading
import uuid
from collections.abc import Callable, Iterable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

from hookgen.agents.agent import Json

# A final text, a tool call made by `call`, or a function from the request to either.
Turn = str | Json | Callable[[Json], "str | Json"]

# A model's API: from a request's path and body, and a way to get the next reply, to the events to
# stream, or to one whole answer. None is for a path that it does not serve.
Api = Callable[[str, Json, Callable[[], "str | Json"]], "list[Json] | Json | None"]


def call(tool: str, **arguments: object) -> Json:
    return {"name": tool, "input": arguments}


def messages_api(
    path: str, request: Json, next_reply: Callable[[], str | Json]
) -> list[Json] | None:
    """Anthropic's."""
    if path != "/v1/messages":
        return None
    reply, model = next_reply(), request["model"]
    serial = uuid.uuid4().hex[:24]
    opening: Json
    if isinstance(reply, str):
        opening = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": reply}
    else:
        opening = {"type": "tool_use", "id": f"toolu_{serial}", "name": reply["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply["input"])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{serial}", "type": "message", "role": "assistant", "model": model}
    ending = {"stop_reason": "end_turn" if isinstance(reply, str) else "tool_use"}
    events: dict[str, Json] = {
        "message_start": {"message": {**message, "content": [], "usage": usage}},
        "content_block_start": {"index": 0, "content_block": opening},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": ending, "usage": usage},
        "message_stop": {},
    }
    return [{"type": kind, **fields} for kind, fields in events.items()]


class ScriptedModel:
    """Answers each request that offers tools with the next turn, and then with "done".

    A request with no tools, such as a `prompt` hook's, goes to `aside`.
    """

    def __init__(
        self,
        turns: Iterable[Turn],
        aside: Callable[[Json], str] | None = None,
        api: Api = messages_api,
    ) -> None:
        self.requests: list[Json] = []
        self.asides: list[Json] = []
        self._turns = iter(turns)
        self._aside = aside or (lambda request: "done")
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                answer = api(self.path.split("?")[0], request, lambda: model._reply(request))
                if answer is None:
                    self.send_error(404)
                    return
                kind, text = "application/json", json.dumps(answer)
                if isinstance(answer, list):
                    kind, text = "text/event-stream", "".join(map(_event, answer))
                self.send_response(200)
                self.send_header("Content-Type", kind)
                self.end_headers()
                self.wfile.write(text.encode())

            def log_message(self, format: str, *args: object) -> None:
                """The default prints each request to stderr."""

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def _reply(self, request: Json) -> str | Json:
        if not request.get("tools"):
            self.asides.append(request)
            return self._aside(request)
        self.requests.append(request)
        turn = next(self._turns, "done")
        return turn(request) if callable(turn) else turn


def _event(fields: Json) -> str:
    name = f"event: {fields['type']}\n" if "type" in fields else ""
    return f"{name}data: {json.dumps(fields)}\n\n"
