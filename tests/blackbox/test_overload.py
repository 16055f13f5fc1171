"""More calls, connections or bytes than the server can take, and clients that take their time."""

import asyncio
import contextlib
import resource
import socket
import statistics
import time
from dataclasses import dataclass

import pytest

from bounds import SLACK, assert_peak_below, within
from server import eventually, memory_mib

POST = b"POST /api/size HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n"


@pytest.fixture
def sockets():
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with contextlib.ExitStack() as stack:
        yield lambda server: stack.enter_context(server.socket())


@pytest.fixture(autouse=True)
def routines(db):
    db.define("nap(seconds float8)", "int", "select 1 from pg_sleep(seconds)", "HTTP GET", "language sql")
    db.define("size(v text)", "int", "select length(v)", "HTTP POST")
    db.define("huge()", "setof text", "select repeat('x', 997) from generate_series(1, 30000)")


@dataclass
class Answer:
    # Zero if the client gave up.
    status: int
    ended: float
    took: float


def offer(server, target, rate, seconds, patience):
    """Starts calls at a steady rate, whatever becomes of the earlier ones. Those still open at the end are left out."""
    answers = []

    async def call(start):
        started, status = time.monotonic(), 0
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        with contextlib.closing(writer), contextlib.suppress(TimeoutError):
            writer.write(f"GET {target} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
            head = await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), patience)
            status = int(head.split()[1])
            assert status != 503 or b"Retry-After" in head
        answers.append(Answer(status, time.monotonic() - start, time.monotonic() - started))

    async def run():
        start, calls = time.monotonic(), []
        for number in range(int(rate * seconds)):
            await asyncio.sleep(start + number / rate - time.monotonic())
            calls.append(asyncio.create_task(call(start)))
        for each in calls:
            if each.done():
                each.result()

    asyncio.run(run())
    return answers


@pytest.mark.parametrize(
    "length, timeout, patience",
    [(0.05, "30s", 30), (0.05, "30s", 1), (0.4, "2s", 30)],
    ids=["patient clients", "impatient clients", "slow calls"],
)
def test_at_ten_times_the_sustainable_rate_most_of_the_throughput_remains(
    serve, sockets, length, timeout, patience, record_property
):
    server = serve({"database.pool_size": 4, "database.timeout": timeout})
    # One connection is kept for quick reads, so no more than this can ever be served.
    peak, seconds = 3 / length, 10
    answers = offer(server, f"/api/nap?seconds={length}", 10 * peak, seconds, patience)
    share = sum(answer.status == 200 and answer.ended > 2 for answer in answers) / (seconds - 2) / peak
    refusals = [answer.took for answer in answers if answer.status == 503]
    record_property(
        f"Overload with calls of {length} s: share of the peak, median 503 in s",
        (round(share, 2), round(statistics.median(refusals), 4)),
    )
    assert share > 0.8 / SLACK and len(refusals) > 0.6 * len(answers)
    assert statistics.median(refusals) < (0.1 if timeout == "30s" else 1.1) * SLACK
    assert_peak_below(server, 64)
    eventually(lambda: server.get("/api/nap?seconds=0").status == 200, "a good request")


def test_a_burst_is_not_taken_for_overload(serve, sockets):
    server = serve({"database.pool_size": 4})
    clients = [sockets(server) for _ in range(200)]
    for client in clients:
        client.sendall(b"GET /api/nap?seconds=0.04 HTTP/1.1\r\nHost: x\r\n\r\n")
    assert {client.recv(12) for client in clients} == {b"HTTP/1.1 200"}


def test_ten_thousand_idle_connections_are_held(serve, sockets, record_property):
    server = serve()
    clients = [sockets(server) for _ in range(10000)]
    for _ in range(2):
        for client in clients:
            client.sendall(b"GET /health HTTP/1.1\r\nHost: x\r\n\r\n")
            assert client.recv(1000).endswith(b"ok")
        assert server.get("/api/nap?seconds=0").status == 200
    record_property("MiB with 10,000 connections", round(memory_mib(server.process.pid)))
    assert_peak_below(server, 128)


def test_slow_senders_time_out_and_hold_up_nobody(serve, sockets):
    server = serve({"server.client_timeout": "1s"})
    clients = [sockets(server) for _ in range(500)]
    for number, client in enumerate(clients):
        client.sendall(POST % 1000 if number % 2 else b"GET /health HTTP/1.1\r\nX: ")
    for _ in range(8):
        time.sleep(0.2)
        for client in clients:
            with contextlib.suppress(BrokenPipeError):
                client.sendall(b" ")
        with within(1):
            assert server.get("/api/nap?seconds=0").status == 200
    assert {client.recv(12) for client in clients} == {b"HTTP/1.1 408"}


def test_slow_readers_cannot_keep_the_pool_from_others(serve, sockets):
    server = serve({"database.pool_size": 4})
    for _ in range(3):
        client = sockets(server)
        client.sendall(b"GET /api/huge HTTP/1.1\r\nHost: x\r\n\r\n")
        assert client.recv(12) == b"HTTP/1.1 200"
    with within(3):
        assert server.get("/api/nap?seconds=0").status == 200


def test_a_steady_reader_is_not_taken_for_a_stalled_one(serve, sockets):
    server = serve({"database.pool_size": 1})
    reader, waiting = sockets(server), sockets(server)
    reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
    reader.sendall(b"GET /api/huge HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n")
    assert reader.recv(12) == b"HTTP/1.1 200"
    waiting.sendall(b"GET /api/nap?seconds=0 HTTP/1.1\r\nHost: x\r\n\r\n")
    for _ in range(35):
        time.sleep(0.1)
        reader.recv(30000)
    assert reader.makefile("rb").read().endswith(b"]\r\n0\r\n\r\n") and waiting.recv(12) == b"HTTP/1.1 200"


def test_large_requests_share_one_budget_which_spares_small_ones(serve, sockets):
    server = serve({"server.max_body_size": "1MiB"})
    body = b'{"v":"%s"}' % (b"x" * 1_000_000)
    holders = [sockets(server) for _ in range(16)]
    for client in holders:
        client.sendall(POST % len(body) + body[:-1])
    eventually(lambda: f"howdah_request_body_bytes {16 * (len(body) - 1)}" in server.get("/metrics").text, "the bodies")
    refused = server.post("/api/size", body)
    assert (refused.status, refused.headers["Retry-After"], server.post("/api/size", {"v": "x"}).text) == (
        503,
        "1",
        "1",
    )
    holders[0].close()
    eventually(lambda: server.post("/api/size", body).text == "1000000", "room for it")


def test_running_out_of_file_descriptors_is_survived(db, serve, sockets):
    server = serve(launcher=["prlimit", "--nofile=400"])
    busy = server.connection()
    busy.connect()
    for _ in range(500):
        sockets(server)
    server.wait_for_log("Too many open files")
    # The pool has no connection yet, so the server must have kept descriptors for one.
    busy.request("GET", "/api/nap?seconds=0")
    assert busy.getresponse().status == 200
    # Idle clients make way.
    with within(5):
        assert server.get("/api/nap?seconds=0").status == 200
