"""Each stated limit serves what is just inside it, and at once refuses what is just past it."""

import json

import pytest

from bounds import assert_peak_below, within
from conftest import new_database, serving
from harness import LEGACY, MODERN, parse, run_command
from identities import basic
from streams import Agent, Stdio

MIB = 1 << 20


@pytest.fixture(scope="module")
def server(cluster):
    with new_database(cluster) as db:
        db.define("size(v text)", "int", "select length(v)", "HTTP POST\n@body_parameter_name v")
        db.define("doc(v json)", "int", "select 1", "HTTP POST\n@mcp A document.")
        db.define("grid(v int[])", "int", "select array_ndims(v)", "HTTP POST")
        db.define("filler(n int)", "text", "select repeat('x', n)")
        db.define("page(name text)", "text", "select name", "@mcp_resource page://{name}")
        with serving(db, {"mcp.max_streams": 3}) as running:
            running.db = db
            yield running


def nested(depth):
    return "[" * depth + "1" + "]" * depth


def head(server, size):
    start, end = b"GET /health HTTP/1.1\r\nHost: x\r\nConnection: close\r\nX: ", b"\r\n\r\n"
    return server.raw(start + b"y" * (size - len(start + end)) + end).decode()


def body(server, size):
    return server.post("/api/size", b"x" * size).text


def chunked_body(server, size):
    return server.post("/api/size", iter([b"x" * (size - 1), b"x"])).text


def json_depth(server, depth):
    return server.post("/api/doc", '{"v":%s}' % nested(depth - 1)).text


def message_depth(server, depth):
    call = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"doc","arguments":{"v":%s}}}'
    return server.post("/mcp", call % nested(depth - 3)).text


def dimensions(server, count):
    return server.post("/api/grid", '{"v":%s}' % nested(count)).text


def tool_result(server, size):
    return server.call("filler", {"n": size - len('""')})["content"][0]["text"][:200]


def batch(server, count):
    return server.post("/mcp", [{"jsonrpc": "2.0", "id": number, "method": "ping"} for number in range(count)]).text


def subscribed_uri(server, size):
    return json.dumps(Agent(server, LEGACY).ask("resources/subscribe", {"uri": "page://".ljust(size, "x")}))


def subscriptions(server, count):
    agent = Agent(server, LEGACY)
    return json.dumps([agent.ask("resources/subscribe", {"uri": f"page://{number}"}) for number in range(count)][-1])


def user_name(server, size):
    return server.post("/api/size", b"x", basic("u" * size)).text


def password(server, size):
    done = run_command("hash-password", {}, stdin="p" * size)
    return done.stdout + done.stderr


def stdio_line(server, size):
    with Stdio(server.db.url) as client:
        client.write('{"jsonrpc":"2.0","id":1,"method":"ping"}'.ljust(size))
        return str(client.message())


@pytest.mark.parametrize(
    "send, limit, served, refused",
    [
        (head, 65536, "200 OK", "max_header_size"),
        (body, 16 * MIB, str(16 * MIB), "max_body_size"),
        (chunked_body, 16 * MIB, str(16 * MIB), "max_body_size"),
        (json_depth, 256, "1", "more than 256 deep"),
        (message_depth, 256, '"isError":false', "more than 256 deep"),
        (dimensions, 6, "6", "6 dimensions"),
        (tool_result, 10 * MIB, "xxx", "10 MiB"),
        (batch, 100, '"id":99', "1 to 100 messages"),
        (subscribed_uri, 2048, '"result"', "2048"),
        (subscriptions, 256, '"result"', "256"),
        (user_name, 63, "password authentication failed", "1 to 63 bytes"),
        (password, 511, "$y$", "1 to 511 bytes"),
        (stdio_line, 16 * MIB, "'result'", "longer than 16 MiB"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_limit_holds_to_the_unit(server, send, limit, served, refused):
    inside = send(server, limit)
    assert served in inside and refused not in inside
    with within(2):
        assert refused in send(server, limit + 1)
    assert_peak_below(server, 200)


def test_streams_past_the_limit_are_refused(server):
    agent = Agent(server, MODERN)
    with agent.listen(), agent.listen(), agent.listen():
        with agent.start("subscriptions/listen", {"notifications": {}}) as refused:
            assert refused.response.status == 503 and "streams" in parse(refused.next())["error"]["message"]


def test_event_streams_past_the_limit_are_refused(db, serve):
    db.define("work()", "void", "begin end", "HTTP POST\n@sse /told", "language plpgsql")
    server = serve({"events.max_streams": 0})
    assert server.get("/api/work/told").status == 503
