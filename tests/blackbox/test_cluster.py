"""Two processes behind nginx, which sends each request to the other one than the last."""

import contextlib
import select

import pytest

from harness import LEGACY, MODERN, SECRET, Client
from identities import bearer
from neighbours import nginx
from server import eventually
from streams import Agent, Events, accept

SETTINGS = {"cluster.secret": SECRET[::-1], "auth.jwt_secret": SECRET, "server.trusted_proxies": "127.0.0.1"}


@pytest.fixture
def balanced(serve):
    with contextlib.ExitStack() as stack:

        def start():
            front = Client(stack.enter_context(nginx([serve(SETTINGS), serve(SETTINGS)])))
            assert len({front.get("/ready").headers["X-Upstream"] for _ in range(2)}) == 2
            return front

        yield start


def on_both(front, path, headers=None):
    return [front.get(path, headers) for _ in range(2)]


def test_reloads_invalidations_and_sign_outs_reach_both(db, balanced):
    db.run("create table price as select 1 as n")
    db.define("leave()", "void", "select", "HTTP POST\n@logout")
    front, token = balanced(), bearer(user_id="a", jti="1")
    db.define("price()", "int", "select n from price", "HTTP\n@cached")
    eventually(lambda: [reply.text for reply in on_both(front, "/api/price", token)] == ["1", "1"], "the reload")
    db.run("update price set n = 2")
    assert [reply.text for reply in on_both(front, "/api/price")] == ["1", "1"]
    db.run("notify howdah_cache, 'price'")
    eventually(lambda: [reply.text for reply in on_both(front, "/api/price")] == ["2", "2"], "the invalidation")
    front.post("/api/leave", headers=token)
    eventually(lambda: [reply.status for reply in on_both(front, "/api/price", token)] == [401, 401], "the sign-out")


def test_events_cross_over_sealed_and_only_once(db, balanced):
    db.define("say(words text)", "void", "begin raise info '%', words; end", "HTTP\n@sse", "language plpgsql")
    front, long = balanced(), "secret " * 5000
    with contextlib.closing(db.connect(db.url)) as spy, contextlib.ExitStack() as stack:
        spy.cursor().execute("listen howdah")
        streams = [stack.enter_context(Events(front, "GET", "/api/say/info")).opened() for _ in range(2)]
        for words in "secret", long:
            front.post("/api/say", {"words": words})
            assert [each.next() for each in streams] == [words, words]

        select.select([spy], [], [], 5)
        spy.poll()
        assert spy.notifies and "secret" not in str([each.payload for each in spy.notifies])
        for payload in "forged", *(each.payload for each in spy.notifies):
            db.run("select pg_notify('howdah', %s)", payload)
        front.post("/api/say", {"words": "end"})
        assert [each.next() for each in streams] == ["end", "end"]


@pytest.mark.parametrize("era", [LEGACY, MODERN])
def test_questions_are_answered_through_the_other_process(db, balanced, era):
    db.define(
        "size(note text)", "int", "select length(note)", "@mcp Measures.\n@mcp_ask note Say something.\n@mcp_confirm"
    )
    result = Agent(balanced(), era).call("size", answer=lambda _: accept(note="x" * 20000))["result"]
    assert result["structuredContent"] == {"value": 20000}


def test_cancellations_and_subscriptions_find_their_process(db, balanced):
    db.define("nap()", "void", "select pg_sleep(60)")
    db.define("one()", "int", "select 1", "@mcp_resource a://1")
    agent = Agent(balanced(), LEGACY)
    with agent.listen("a://1") as stream, agent.start("tools/call", {"name": "nap"}) as call:
        db.wait_for_sleepers(1)
        agent.tell(method="notifications/cancelled", params={"requestId": 1})
        assert call.rest() == []
        db.wait_for_sleepers(0)
        db.run("notify howdah_resource, 'a://1'")
        assert stream.message()["params"] == {"uri": "a://1"}
