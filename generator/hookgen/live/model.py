"""A server on loopback that plays a script in place of a model."""

import json
import threading
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

from hookgen.agents.agent import Json


@dataclass(frozen=True)
class ToolCall:
    name: str
    input: Json
    # The input of a tool that takes text and not JSON, such as Codex's apply_patch.
    text: str = ""
    # The size of the context that the model reports with this call.
    tokens: int = 10

    @property
    def arguments(self) -> str:
        return self.text or json.dumps(self.input)


Reply = str | ToolCall
# A reply, or a function that makes one from the request.
ScriptedTurn = Reply | Callable[[Json], Reply]
NextReply = Callable[[], Reply]
# The events to stream, one whole answer, or None for a path that the API does not serve.
Answer = list[Json] | Json | None
# A model's API, which is given a request's path and body.
Api = Callable[[str, Json, NextReply], Answer]


def call(tool: str, **arguments: object) -> ToolCall:
    return ToolCall(tool, arguments)


def messages_api(path: str, request: Json, next_reply: NextReply) -> Answer:
    """Answer as Anthropic's API does."""
    if path != "/v1/messages":
        return None
    reply, model = next_reply(), request["model"]
    serial = uuid.uuid4().hex[:24]
    opening: Json
    if isinstance(reply, str):
        opening = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": reply}
    else:
        opening = {"type": "tool_use", "id": f"toolu_{serial}", "name": reply.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": reply.arguments}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{serial}", "type": "message", "role": "assistant", "model": model}
    ending = {"stop_reason": "end_turn" if isinstance(reply, str) else "tool_use"}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": opening},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": usage},
        {"type": "message_stop"},
    ]


class ScriptedModel(ThreadingHTTPServer):
    """Answers each request that offers tools with the next turn, and then with "done".

    `aside` answers a request that offers no tools, such as a `prompt` hook's. An HTTP hook can
    post to `hook_url`, and `posts` has the headers and body of each such post.
    """

    def __init__(
        self,
        turns: Iterable[ScriptedTurn] = (),
        aside: Callable[[Json], str] | None = None,
        api: Api = messages_api,
    ) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.hook_url = f"{self.url}/hook"
        self.requests: list[Json] = []
        self.asides: list[Json] = []
        self.posts: list[str] = []
        self._turns = iter(turns)
        self._aside = aside or (lambda request: "done")
        self._api = api

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.shutdown()
        self.server_close()

    def answer(self, path: str, headers: str, body: str) -> Answer:
        if path.startswith("/hook"):
            self.posts.append(headers + body)
            return {}
        request = json.loads(body)
        return self._api(path.partition("?")[0], request, lambda: self._reply(request))

    def _reply(self, request: Json) -> Reply:
        if not request.get("tools"):
            self.asides.append(request)
            return self._aside(request)
        self.requests.append(request)
        turn = next(self._turns, "done")
        return turn(request) if callable(turn) else turn


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        answer = self.server.answer(self.path, str(self.headers), body)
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


def _event(fields: Json) -> str:
    name = f"event: {fields['type']}\n" if "type" in fields else ""
    return f"{name}data: {json.dumps(fields)}\n\n"
