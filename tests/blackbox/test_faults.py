"""A wire to the database that delays, fragments, stalls and cuts. Each case ends with a good call and a full pool."""

import http.client
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import ledger
from bounds import LONG, within
from ledger import entries
from server import eventually
from streams import Events
from wire import Wire

POOL = 4


@pytest.fixture
def wire(db):
    with Wire(db.cluster.port) as running:
        yield running


@pytest.fixture
def server(db, wire, serve):
    ledger.define(db)
    db.define("many(n int default 50000)", "setof text", "select repeat('x', 100) from generate_series(0, n)")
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


@pytest.mark.parametrize("action", [Wire.CUT, Wire.STALL], ids=["cut", "stalled"])
def test_a_result_that_is_cut_short_does_not_look_complete(db, server, wire, action):
    db.comment("many", "HTTP\n@timeout 3s\n@path /many")
    eventually(lambda: server.get("/many?n=1").status == 200, "the new comment")
    # It is more than the buffers on the way can hold, so the rest has yet to cross the wire.
    with Events(server, "GET", "/many?n=500000") as started:
        assert started.response.status == 200
        wire.once(action, False, b"xxxx")
        with pytest.raises((http.client.IncompleteRead, ConnectionResetError)):
            started.response.read()
    assert wire.acted


def warm_up(server):
    for number in range(5):
        assert server.get("/api/echo?word=warm").status == server.post("/api/enter", {"id": -number}).status == 200


@pytest.mark.parametrize("action", [Wire.DELAY, Wire.FRAGMENT])
def test_a_wire_that_is_only_slow_changes_no_answer(db, server, wire, action):
    wire.mischief = lambda upstream, data: action if len(data) < 4096 else None
    warm_up(server)
    assert len(server.get("/api/many").json) == 50001 and len(entries(db)) == 5


@pytest.mark.parametrize("action", [Wire.CUT, Wire.CUT_AFTER, Wire.STALL], ids=["cut", "cut after", "stalled"])
@pytest.mark.parametrize(
    "upstream, marker",
    [
        (True, b"SCRAM"),
        (False, b"server_version"),
        (True, b"enter"),
        (False, b"4242"),
        (True, b"commit"),
        (False, b"COMMIT"),
    ],
    ids=["signing in", "starting", "preparing", "result", "asking to commit", "committed"],
)
def test_a_write_is_reported_truly_wherever_the_wire_fails(db, server, wire, upstream, marker, action):
    wire.once(action, upstream, marker)
    reply = server.post("/api/enter", {"id": 4242})
    assert wire.acted and entries(db)[4242] in ledger.outcome(reply.status, reply.text)


def test_a_stalled_pipeline_is_sent_again_elsewhere(server, wire):
    warm_up(server)
    wire.once(Wire.STALL, True, b"marker")
    words = [f"marker{number}" for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda word: server.get("/api/echo?word=" + word), words))
    # A call that was alone on its connection cannot be told from a slow one, and waits for its timeout.
    assert wire.acted and sum(reply.text != word for reply, word in zip(replies, words)) <= 1
    assert {reply.status for reply in replies} <= {200, 504}


@pytest.mark.parametrize("call", ["GET /api/echo?word=7", "POST /api/enter"])
def test_an_idle_connection_that_was_dropped_in_silence_fails_no_call(server, wire, call):
    warm_up(server)
    time.sleep(1.1)
    wire.silence()
    assert server.request(*call.split(), {"id": 7} if "POST" in call else None).text == "7"


def test_reloads_go_on_after_the_wire_has_fallen_silent(db, server, wire):
    wire.silence()
    db.define("later()", "int", "select 1")
    eventually(lambda: server.get("/api/later").text == "1", "the new routine", 10)


def test_a_database_that_has_fallen_silent_gives_503_within_3_s(server, wire):
    warm_up(server)
    time.sleep(1.1)
    wire.mischief = lambda *_: Wire.STALL
    with within(3):
        reply = server.get("/api/many")
    assert (reply.status, reply.headers["Retry-After"], server.get("/ready").status) == (503, "1", 503)


def test_under_random_faults_no_write_is_lost_or_doubled_and_no_reply_goes_astray(db, server, wire, record_property):
    dice = random.Random(1)
    actions, weights = [None, Wire.CUT, Wire.CUT_AFTER, Wire.FRAGMENT, Wire.DELAY, Wire.STALL], [2000, 6, 6, 20, 4, 0.3]
    wire.mischief = lambda *_: dice.choices(actions, weights)[0]
    calls = 100_000 if LONG else 10_000
    outcomes = ledger.audit(db, ledger.make_calls(server, lambda number: number < calls))
    assert outcomes[ledger.DONE] > calls / 4 and outcomes[ledger.UNKNOWN] > 0
    record_property(
        f"Of {calls} calls, writes done, unknown and refused",
        [outcomes[each] for each in (ledger.DONE, ledger.UNKNOWN, ledger.NOT_DONE)],
    )


def test_a_server_that_refuses_to_check_its_connections_is_served_without(server, wire):
    wire.mischief = lambda upstream, data: data.replace(b"check_interval=500", b"check_interval=bad")
    assert server.get("/api/echo?word=a").text == "a"
