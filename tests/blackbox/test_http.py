"""The wire: bad input gets a clear answer, and never stops the server."""

import json
import socket

import pytest

from conftest import new_database, serving

POST = b"POST /api/echo HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"


@pytest.fixture(scope="module")
def server(cluster):
    with new_database(cluster) as db:
        db.define("echo(v text)", "text", "select v", "HTTP POST")
        db.define("look(v text)", "text", "select v", "HTTP GET\nX-Whole: {v}\nX-Part: name={v}\nX-Env: {colour}{home}")
        db.define("doc(v json)", "int", "select length(v::text)", "HTTP POST")
        db.define("bytes(v bytea)", "bytea", "select v", "HTTP POST\n@body_parameter_name v")
        db.define("many(n int)", "setof int", "select generate_series(1, n)")
        settings = {"server.max_body_size": "1MiB", "server.client_timeout": "700ms", "rest.header_variables": "COLOUR"}
        with serving(db, settings, environment={"COLOUR": "red"}) as running:
            yield running


@pytest.mark.parametrize(
    "request_bytes, status",
    [
        (b"nonsense\r\n\r\n", 400),
        (b"\x16\x03\x01\x02\x00\x01\x00", 400),
        (b"GET /health HTTP/1.1\nHost: localhost\n\n", 400),
        (b"GET /health HTTP/1.1\r\n\r\n", 400),
        (b"GET /health HTTP/1.1\r\nHost: a\r\nHost: b\r\n\r\n", 400),
        (POST + b"Content-Length: -1\r\n\r\n", 400),
        (POST + b"Content-Length: 2\r\nContent-Length: 3\r\n\r\n{} ", 400),
        (POST + b"Content-Length: 2\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n", 400),
        (POST + b"Transfer-Encoding: gzip\r\n\r\n", 400),
        (POST + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n", 400),
        (POST + b"Content-Length: 1048577\r\n\r\n", 413),
        (POST + b"Content-Length: 2000000\r\n\r\n" + b"x" * 2000000, 413),
        (POST + b"Transfer-Encoding: chunked\r\n\r\n100001\r\n", 413),
        (POST + b"X: " + b"y" * 70000 + b"\r\n\r\n", 431),
        (POST + b"X: y\r\n" * 12000 + b"\r\n", 431),
        (POST + b"Content-Length: 10\r\n\r\n{", 408),
        (b"GET /hea", 408),
    ],
    ids=lambda value: repr(value)[-40:],
)
def test_a_bad_request_is_refused_with_a_problem(server, request_bytes, status):
    head, body = server.raw(request_bytes).split(b"\r\n\r\n", 1)
    assert head.startswith(b"HTTP/1.1 %d " % status) and json.loads(body)["status"] == status
    assert server.post("/api/echo", {"v": "alive"}).text == "alive"


@pytest.mark.parametrize(
    "body, cause",
    [
        (b'{"v":"\xff"}', "UTF-8"),
        (b'{"v":"\\ud800"}', "escape"),
        (b'{"v":"a\\u0000b"}', "NUL"),
        (b'{"v":01}', "JSON"),
        (b'{"v":1} x', "JSON"),
        (b'{"v":1,"v":2}', "more than once"),
        (b'{"idd":1}', "The parameters are: v"),
        (b'{"v":' + b"[" * 300 + b"]" * 300 + b"}", "256"),
        (b'{"v":' + b"[" * 500000, "JSON"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_body_is_refused_with_its_cause(server, body, cause):
    reply = server.post("/api/echo", body)
    assert (reply.status, reply.type) == (400, "application/problem+json") and cause in reply.text


@pytest.mark.parametrize("target", ["/api/look?v=%ff", "/api/look?v=%00", "/api/look?v=%zz", "/api/look?%ff=1", "/%zz"])
def test_a_bad_url_is_refused_in_valid_json(server, target):
    assert server.get(target).json["status"] == 400


def test_input_below_the_limits_is_served(server):
    assert server.post("/api/echo", {"v": "é" * 170000}).text == "é" * 170000
    assert server.post("/api/doc", '{"v":' + "[" * 250 + "]" * 250 + "}").text == "500"
    assert server.post("/api/echo", b'\xef\xbb\xbf{"v":"marked"}\r\n').text == "marked"
    assert server.post("/api/bytes", bytes(range(256))).body == bytes(range(256))
    assert server.get("/api/look?v=1", {"Cookie": "a=" + "b" * 40000}).text == "1"


def test_a_form_is_not_taken_for_json(server):
    assert server.post("/api/echo", '{"v":"x"}', {"Content-Type": "text/plain"}).status == 415


def test_requests_may_come_in_any_pieces(server):
    chunked = b"POST /api/echo HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"
    requests = (
        chunked + b'4\r\n{"v"\r\n7\r\n:"one"}\r\n0\r\nT: x\r\n\r\n' + POST + b'Content-Length: 9\r\n\r\n{"v":"2"}'
    )
    with server.socket() as client:
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for byte in requests:
            client.send(bytes([byte]))
        dripped = client.makefile("rb").read()
    for answer in dripped, server.raw(requests):
        assert b"\r\n\r\noneHTTP/1.1 200" in answer and answer.endswith(b"\r\n\r\n2")


def test_expect_continue_and_a_half_closed_client_are_answered(server):
    with server.socket() as client:
        client.sendall(POST + b"Expect: 100-continue\r\nContent-Length: 9\r\n\r\n")
        assert client.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        client.sendall(b'{"v":"x"}')
        client.shutdown(socket.SHUT_WR)
        assert client.makefile("rb").read().endswith(b"\r\n\r\nx")


def test_a_streamed_result_suits_http_1_0_and_head(server):
    head, body = server.raw(b"GET /api/many?n=100000 HTTP/1.0\r\n\r\n").split(b"\r\n\r\n", 1)
    assert b"chunked" not in head and len(json.loads(body)) == 100000
    assert server.raw(b"HEAD /api/many?n=100000 HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n").endswith(b"\r\n\r\n")


def test_text_in_a_response_header_stays_text(server):
    headers = server.get("/api/look?v=a%22;%20b=c%0d%0aSet-Cookie:%20x").headers
    assert headers["Set-Cookie"] is None
    assert headers["X-Whole"] == 'a"; b=c%0D%0ASet-Cookie: x'
    assert headers["X-Part"] == "name=a%22%3B b=c%0D%0ASet-Cookie: x"
    assert headers["X-Env"] == "red{home}"


def test_a_name_that_a_stranger_could_point_here_is_refused(server):
    assert server.get("/api/look?v=1", {"Host": "rebound.example.com"}).status == 403
    assert server.get("/health", {"Host": "rebound.example.com"}).status == 200


def test_a_line_end_after_a_body_does_not_start_a_request(server):
    with server.socket() as client:
        client.sendall(b'POST /api/echo HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{"v":"x"}\r\n')
        assert client.recv(1000).endswith(b"\r\n\r\nx")
        client.settimeout(1.3)
        with pytest.raises(TimeoutError):
            client.recv(1000)
