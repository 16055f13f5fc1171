"""A wire to the database that delays, fragments, stalls and cuts. Each case ends with a good call and a full pool."""

import collections
import http.client
import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from server import eventually
from wire import Wire

POOL = 4


@pytest.fixture
def wire(db):
    with Wire(db.cluster.port) as running:
        yield running


@pytest.fixture
def server(db, wire, serve):
    db.run("create table ledger (id int)")
    limit = "HTTP\n@timeout 1s"
    db.define("echo(word text)", "text", "select word", limit)
    db.define("enter(id int)", "int", "insert into ledger values (id) returning id", limit, "language sql")
    db.define("many()", "setof text", "select repeat('x', 100) from generate_series(1, 50000) union all select 'last'")
    db.define("nap()", "void", "select pg_sleep(0.3)", traits="language sql")
    running = serve(
        {"database.url": db.url.replace(f":{db.cluster.port}/", f":{wire.port}/"), "database.pool_size": POOL}
    )
    yield running

    wire.mischief = lambda *_: None
    eventually(lambda: running.get("/api/echo?word=well").text == "well", "a good request")
    eventually(lambda: "howdah_pool_busy_connections 0" in running.get("/metrics").text, "every connection to be back")
    with ThreadPoolExecutor(POOL) as pool:
        naps = [pool.submit(running.post, "/api/nap") for _ in range(POOL)]
        # One is kept in reserve for reads.
        db.wait_for_sleepers(POOL - 1)
    assert {each.result().status for each in naps} == {204}


def entries(db):
    return collections.Counter(db.run("select coalesce(array_agg(id), '{}') from ledger"))


@pytest.mark.parametrize("warm", [0, 5], ids=["preparing", "pipelined"])
@pytest.mark.parametrize("action", [Wire.CUT, Wire.CUT_AFTER])
def test_a_read_is_sent_again(server, wire, warm, action):
    for _ in range(warm):
        server.get("/api/echo?word=warm")
    wire.once(action, True, b"marker")
    assert server.get("/api/echo?word=marker").text == "marker" and wire.acted


def test_a_cut_while_connecting_is_a_503_with_retry_after(server, wire):
    wire.once(Wire.CUT, False, b"SCRAM")
    reply = server.get("/api/echo?word=a")
    assert (reply.status, reply.headers["Retry-After"], wire.acted) == (503, "1", True)


def test_a_write_that_has_not_been_told_to_commit_is_sent_again(db, server, wire):
    wire.once(Wire.CUT_AFTER, True, b"4242")
    assert server.post("/api/enter", {"id": 4242}).json == 4242 and wire.acted
    assert entries(db) == {4242: 1}


def test_a_write_whose_commit_is_not_heard_says_so_and_is_not_repeated(db, server, wire):
    wire.once(Wire.CUT, False, b"COMMIT")
    reply = server.post("/api/enter", {"id": 1})
    assert reply.status == 503 and "unknown whether" in reply.json["title"] and "Retry-After" not in reply.headers
    assert entries(db) == {1: 1}


@pytest.mark.parametrize("upstream", [True, False])
def test_a_stall_ends_at_the_timeout(db, server, wire, upstream):
    wire.once(Wire.STALL, upstream, b"4242")
    assert server.post("/api/enter", {"id": 4242}).status == 504
    assert entries(db) == {}


def test_a_result_that_is_cut_short_does_not_look_complete(server, wire):
    wire.once(Wire.CUT, False, b"last")
    with pytest.raises((http.client.IncompleteRead, ConnectionResetError)):
        server.get("/api/many")


def test_under_random_faults_no_write_is_lost_or_doubled_and_no_reply_goes_astray(db, server, wire):
    dice = random.Random(1)
    actions, weights = [None, Wire.CUT, Wire.CUT_AFTER, Wire.FRAGMENT, Wire.DELAY, Wire.STALL], [2000, 6, 6, 20, 4, 0.3]
    wire.mischief = lambda *_: dice.choices(actions, weights)[0]
    callers, calls = 16, 16000

    def work(first):
        connection, outcomes = server.connection(), {}
        for number in range(first, calls, callers):
            if number // callers % 2:
                connection.request("GET", f"/api/echo?word={number}")
            else:
                connection.request("POST", "/api/enter", json.dumps({"id": number}))
            response = connection.getresponse()
            text = response.read().decode()
            assert text == str(number) if response.status == 200 else response.status in (503, 504)
            if not number // callers % 2:
                done = response.status == 200 or "Its changes were committed" in text
                outcomes[number] = {1} if done else {0, 1} if "unknown whether" in text else {0}
        return outcomes

    with ThreadPoolExecutor(callers) as pool:
        allowed = {number: counts for outcomes in pool.map(work, range(callers)) for number, counts in outcomes.items()}
    written = entries(db)
    assert [number for number, counts in allowed.items() if written[number] not in counts] == []
    assert {1} in allowed.values() and {0, 1} in allowed.values()
