"""Clients for responses that arrive bit by bit: event streams, and MCP over them or over standard input and output."""

import contextlib
import json
import queue
import socket
import subprocess
import threading

from cluster import clean_environment
from harness import LEGACY, META, MODERN, parse, rpc_request
from server import command

ABLE = {"elicitation": {}, "sampling": {}, "roots": {}}


class Events:
    """One response, read event by event. A plain body is one event."""

    def __init__(self, server, method, target, body=None, headers=None):
        self.connection = server.connection()
        self.connection.request(method, target, body, headers or {})
        self.socket = self.connection.sock
        self._response = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    @property
    def response(self):
        self._response = self._response or self.connection.getresponse()
        return self._response

    def opened(self):
        assert (self.response.status, self.response.headers["Content-Type"]) == (200, "text/event-stream")
        return self

    def next(self):
        """None at the end."""
        if self.response.headers["Content-Type"] != "text/event-stream":
            return self.response.read().decode() or None
        lines = []
        while line := self.response.readline().decode():
            if line.startswith("data: "):
                lines.append(line[6:-1])
            elif line == "\n" and lines:
                return "\n".join(lines)
        return None

    def message(self):
        return parse(self.next())

    def rest(self):
        return [parse(text) for text in iter(self.next, None)]

    def close(self):
        with contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)
        self.connection.close()


class Agent:
    """An MCP client of either era, over HTTP."""

    def __init__(self, server, era, capabilities=ABLE, headers=None):
        self.server, self.era, self.capabilities, self.headers = server, era, capabilities, dict(headers or {})
        if era != MODERN:
            hello = {"protocolVersion": era, "capabilities": capabilities}
            reply = server.rpc("initialize", hello, headers=self.headers)
            self.headers["Mcp-Session-Id"] = reply.headers["Mcp-Session-Id"]

    def start(self, method, params=None, meta=None, request_id=1):
        meta = (meta or {}) | ({META + "clientCapabilities": self.capabilities} if self.era == MODERN else {})
        body, headers = rpc_request(method, (params or {}) | {"_meta": meta}, self.era, request_id)
        return Events(self.server, "POST", "/mcp", body, headers | self.headers)

    def tell(self, **message):
        reply = self.server.post("/mcp", {"jsonrpc": "2.0", **message}, self.headers)
        assert reply.status == 202, reply.text

    def ask(self, method, params=None, answer=None):
        """The response, after `answer` has had each question."""
        with self.start(method, params) as events:
            while "method" in (message := events.message()):
                if "id" in message:
                    self.tell(id=message["id"], result=answer(message))
        result = message.get("result", {})
        if result.get("resultType") != "input_required":
            return message
        answers = {key: answer(question) for key, question in result["inputRequests"].items()}
        return self.ask(method, params | {"inputResponses": answers, "requestState": result["requestState"]}, answer)

    def call(self, name, arguments=None, answer=None):
        return self.ask("tools/call", {"name": name, "arguments": arguments or {}}, answer)

    def listen(self, *uris):
        """A stream for every list, and for those resources."""
        if self.era == MODERN:
            wanted = {f"{name}ListChanged": True for name in ("tools", "prompts", "resources")}
            events = self.start("subscriptions/listen", {"notifications": wanted | {"resourceSubscriptions": uris}})
            assert events.message()["method"] == "notifications/subscriptions/acknowledged"
            return events
        for uri in uris:
            self.ask("resources/subscribe", {"uri": uri})
        return Events(self.server, "GET", "/mcp", headers=self.headers | {"Accept": "text/event-stream"}).opened()


class Stdio:
    def __init__(self, url, era=LEGACY, settings=None):
        self.era = era
        self.process = subprocess.Popen(
            command("stdio", {"database.url": url} | (settings or {})),
            env=clean_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._lines = queue.Queue()
        threading.Thread(target=lambda: [self._lines.put(line) for line in self.process.stdout], daemon=True).start()
        if era != MODERN:
            self.request("initialize", {"protocolVersion": era, "capabilities": ABLE}, 0)
            assert self.message()["result"]["protocolVersion"] == era
            self.tell(method="notifications/initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        try:
            assert self.process.wait(15) == 0
        finally:
            self.process.kill()

    def write(self, text):
        self.process.stdin.write(text.encode() + b"\n")
        self.process.stdin.flush()

    def request(self, method, params=None, request_id=1):
        self.write(rpc_request(method, params, self.era, request_id)[0])

    def tell(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **message}))

    def message(self):
        return parse(self._lines.get(timeout=15).decode())


def accept(**content):
    return {"action": "accept", "content": content}
