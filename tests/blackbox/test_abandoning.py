"""A call that nobody wants any more stops, and a call that turns slow holds up nobody."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from bounds import SLACK, within
from harness import LEGACY, MODERN
from server import eventually
from streams import Agent, Events, Stdio

CALL = {"name": "slow", "arguments": {"seconds": 60}}


def by_hanging_up(db, server):
    with Events(server, "GET", "/api/slow?seconds=60"):
        yield
    yield


def by_hanging_up_on_modern_mcp(db, server):
    with Agent(server, MODERN).start("tools/call", CALL):
        yield
    yield


def by_a_notification_on_legacy_mcp(db, server):
    agent = Agent(server, LEGACY)
    with agent.start("tools/call", CALL):
        yield
        agent.tell(method="notifications/cancelled", params={"requestId": 1})
        yield


def by_a_notification_on_stdio(db, server):
    with Stdio(db.url, MODERN) as client:
        client.request("tools/call", CALL)
        yield
        client.tell(method="notifications/cancelled", params={"requestId": 1})
        yield


@pytest.mark.parametrize("handler", ["", "exception when query_canceled then"], ids=["plain", "catching the cancel"])
@pytest.mark.parametrize(
    "way", [by_hanging_up, by_hanging_up_on_modern_mcp, by_a_notification_on_legacy_mcp, by_a_notification_on_stdio]
)
def test_an_abandoned_call_is_cancelled_within_1_s_and_commits_nothing(db, serve, way, handler, record_property):
    db.run("create table t (seconds float8)")
    body = f"begin begin perform pg_sleep(seconds); {handler} end; insert into t values (seconds); end"
    db.define("slow(seconds float8)", "void", body, "HTTP GET\n@mcp Slow.", "language plpgsql")
    server = serve({"database.pool_size": 1})
    assert server.get("/api/slow?seconds=0.02").status == 204
    steps = way(db, server)
    next(steps)
    db.wait_for_sleepers(1)
    started = time.monotonic()
    with within(1):
        next(steps)
        db.wait_for_sleepers(0)
    record_property(f"Seconds to cancel {way.__name__}", round(time.monotonic() - started, 2))
    assert list(steps) == [] and server.get("/api/slow?seconds=0").status == 204
    assert db.run("select array_agg(seconds) from t") == [0.02, 0]
    eventually(lambda: "howdah_pool_busy_connections 0" in server.get("/metrics").text, "a full pool")


@pytest.mark.parametrize(
    "handler",
    ["", "exception when query_canceled then perform pg_sleep(seconds);"],
    ids=["plain", "catching the cancel"],
)
def test_a_quick_routine_that_turns_slow_delays_its_neighbours_by_under_250_ms(db, serve, handler, record_property):
    body = f"begin begin perform pg_sleep(seconds); {handler} end; return 1; end"
    db.define("moody(seconds int)", "int", body, traits="language plpgsql stable")
    db.define("quick()", "int", "select 1")
    server, over = serve(), threading.Event()

    def neighbour(_):
        connection, waits = server.connection(), []
        while not over.is_set():
            started = time.monotonic()
            connection.request("GET", "/api/quick")
            assert connection.getresponse().read() == b"1"
            waits.append((started, time.monotonic() - started))
        return waits

    with ThreadPoolExecutor(16) as pool:
        results = pool.map(neighbour, range(16))
        try:
            for _ in range(100):
                server.get("/api/moody?seconds=0")
            turned = time.monotonic()
            assert server.get("/api/moody?seconds=2").text == "1"
        finally:
            over.set()
    longest = max(wait for waits in results for started, wait in waits if started + wait > turned)
    record_property("Longest wait of a neighbour, in seconds", round(longest, 2))
    assert longest < 0.25 * SLACK


def test_a_lone_call_that_turns_slow_does_not_set_the_pace_of_those_after_it(db, serve):
    db.define("locked(n int)", "int", "select n from pg_advisory_xact_lock_shared(n)")
    db.define("quick()", "int", "select 1")
    server = serve({"server.threads": 1})
    for _ in range(20):
        assert server.get("/api/locked?n=1").text == server.get("/api/quick").text == "1"
    db.run("select pg_advisory_lock(7)")
    with Events(server, "GET", "/api/locked?n=7"), within(2):
        # A tick of the slow call's clock for each would make 4 s.
        assert {server.get("/api/quick").text for _ in range(200)} == {"1"}
