"""A real HTTP server on loopback that speaks OpenAI's chat API. Its replies are scripted, not a model's."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Received:
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


def completion(text, finish_reason="stop", tokens=20, model="scripted", **message):
    choice = {"index": 0, "message": {"role": "assistant", "content": text, **message}}
    usage = {"prompt_tokens": 100, "completion_tokens": tokens, "total_tokens": 100 + tokens}
    body = {"id": "1", "object": "chat.completion", "created": 1, "model": model, "usage": usage}
    return Response(body | {"choices": [choice | {"finish_reason": finish_reason}]})


def failure(status, message="it went wrong", **headers):
    return Response({"error": {"message": message}}, status, {k.replace("_", "-"): v for k, v in headers.items()})


class ScriptedServer(ThreadingHTTPServer):
    """`respond` maps a request to a text, a Response, or None to drop the connection."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.respond = lambda request: ""
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, *responses):
        """Answer with these in turn, and then with the last one."""
        waiting = list(responses)
        self.respond = lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]

    @property
    def overrides(self):
        return ["model=served", "model.name=scripted", f"model.api_base={self.url}"]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        try:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        except (ValueError, ConnectionError):
            return  # The client was killed while it was sending.
        request = Received(self.path, {key.lower(): value for key, value in self.headers.items()}, body)
        self.server.requests.append(request)
        response = self.server.respond(request)
        if response is not None:
            with suppress(ConnectionError):
                self._send(completion(response) if isinstance(response, str) else response)

    def do_HEAD(self):
        self._send(Response(b"", 403))

    def _send(self, response):
        data = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        headers = {"Content-Type": "application/json", "Content-Length": len(data), **response.headers}
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
