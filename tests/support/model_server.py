"""A scripted OpenAI-compatible endpoint on loopback.

with ModelServer() as server:
    server.script(typed(show=["sales.revenue"]), written("SELECT ..."))
    ...  # Talk to server.url, then look at server.requests or server.prompts.
"""

import json
import threading
import zlib
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pipeline.model.client import Endpoint


@dataclass(frozen=True)
class Failure:
    status: int = 500
    message: str = "the server broke"


@dataclass(frozen=True)
class CutOff:
    text: str


@dataclass(frozen=True)
class Raw:
    """A whole HTTP body, in place of a chat completion."""

    body: str


class Stall:
    """No reply until the server closes."""


def typed(**slots):
    return {"reply": {"action": "query", **slots}}


def written(sql, **fields):
    return {"reply": {"action": "sql", "sql": sql, **fields}}


class ModelServer:
    """A reply is a dict (sent as JSON), a string, one of the classes above, or a function from the request to one."""

    def __init__(self):
        self.requests = []
        self.embedded = []
        self.paths = []
        self.embeddings_fault = None
        self.embeddings_batch = 1000
        self.otherwise = Failure(400, "the script has no more replies")
        self._replies = deque()
        self._closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def script(self, *replies):
        self._replies.extend(replies)

    def endpoint(self, seconds=30, **options):
        return Endpoint(self.url, "scripted", "test-key", seconds, **options)

    @property
    def prompts(self):
        """All the text of each chat request."""
        return ["\n\n".join(message["content"] for message in request["messages"]) for request in self.requests]

    def _chat(self, request):
        self.requests.append(request)
        reply = self._replies.popleft() if self._replies else self.otherwise
        return self._response(reply(request) if callable(reply) else reply)

    def _response(self, reply):
        match reply:
            case Stall():
                self._closing.wait()
                return 503, "{}"
            case Failure(status, message):
                return status, json.dumps({"error": {"message": message}})
            case Raw(body):
                return 200, body
            case CutOff(text):
                return 200, _completion(text, "length")
            case str(text):
                return 200, _completion(text, "stop")
            case fields:
                return 200, _completion(json.dumps(fields, ensure_ascii=False), "stop")

    def _embeddings(self, request):
        if self.embeddings_fault or len(request["input"]) > self.embeddings_batch:
            return self._response(self.embeddings_fault or Failure(400, "too many texts"))
        self.embedded.extend(request["input"])
        data = [{"index": n, "embedding": _word_counts(text)} for n, text in enumerate(request["input"])]
        return 200, json.dumps({"object": "list", "data": data, "model": request["model"]})


def _completion(text, reason):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": reason}
    return json.dumps({"id": "1", "object": "chat.completion", "created": 0, "model": "scripted", "choices": [choice]})


def _word_counts(text):
    vector = [0.0] * 64
    for word in text.lower().split():
        vector[zlib.crc32(word.encode()) % len(vector)] += 1
    return vector


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        owner = self.server.owner
        owner.paths.append(self.path)
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, body = owner._embeddings(request) if self.path.endswith("/embeddings") else owner._chat(request)
        payload = body.encode()
        try:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(payload)))
            self.send_header("Retry-After-Ms", "1")
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(payload)
        except ConnectionError:
            pass  # The client has stopped waiting.

    def log_message(self, *_):
        pass
