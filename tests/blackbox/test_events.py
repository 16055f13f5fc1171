"""The `@sse` family."""

import contextlib

import pytest

from bounds import assert_peak_below
from harness import SECRET
from identities import basic, bearer, make_login
from streams import Events

SAY = "begin raise info '%', words using hint = scope; raise notice 'another level'; end"


@pytest.fixture
def listen():
    with contextlib.ExitStack() as stack:
        yield lambda server, path, headers=None: stack.enter_context(
            Events(server, "GET", path, headers=headers)
        ).opened()


def speaker(db, name, comment):
    db.define(
        f"{name}(words text, scope text default '', room int default 0)", "void", SAY, comment, "language plpgsql"
    )


def heard(events):
    """Up to the word `end`."""
    return list(iter(lambda: events.next() or pytest.fail("the stream ended"), "end"))


def test_topics_are_kept_apart_and_lines_are_framed(db, serve, listen):
    for name in "ab":
        speaker(db, name, "HTTP\n@mcp Speaks.\n@sse")
    server = serve()
    a, b = listen(server, "/api/a/info"), listen(server, "/api/B/info/")
    server.post("/api/a", {"words": "one\r\n\nevent: two\rthree"})
    server.call("b", {"words": "from a tool"})
    for name in "ab":
        server.post(f"/api/{name}", {"words": "end"})
    assert (heard(a), heard(b)) == (["one\n\nevent: two\nthree"], ["from a tool"])


def test_an_event_arrives_while_the_routine_runs(db, serve, listen):
    db.define(
        "f()",
        "void",
        "begin raise warning 'now'; perform pg_sleep(60); end",
        "HTTP\nsse feed on warning",
        "language plpgsql",
    )
    server = serve()
    events = listen(server, "/api/f/feed")
    with Events(server, "POST", "/api/f"):
        assert events.next() == "now"


def test_a_stream_can_be_narrowed_by_its_path_or_an_execution_id(db, serve, listen):
    speaker(db, "say", "HTTP\n@sse_publish\n@sse_topic chat\n@param room default 1")
    db.define("feed(room int)", "void", "select", "HTTP /rooms/{room}\n@sse_subscribe events\n@sse_topic chat")
    server = serve()
    everything, mine = listen(server, "/rooms/01/events"), listen(server, "/rooms/1/events?x")
    for words, room, headers in (
        ("other room", 2, {}),
        ("x", 1, {"X-NpgsqlRest-ID": "x"}),
        ("y", 1, {"X-NpgsqlRest-ID": "y"}),
        ("end", 1, {}),
    ):
        server.post("/api/say", {"words": words, "room": room}, headers)
    assert (heard(everything), heard(mine)) == (["x", "y"], ["x"])


def test_streams_are_authorized_and_scopes_choose_the_audience(db, serve, listen):
    staff = make_login(db, "staff")
    speaker(db, "say", f"HTTP\n@sse_publish\n@authorize {staff}, boss")
    db.define("feed()", "void", "select", "HTTP\n@sse_subscribe")
    speaker(db, "closed", "HTTP\n@sse\n@authorize boss")
    speaker(db, "ungranted", "HTTP\n@sse")
    db.run("revoke execute on function ungranted from public")
    server = serve({"auth.jwt_secret": SECRET})
    boss, guest, login = bearer(user_id="boss", user_roles=["boss"]), bearer(user_id="guest"), basic(staff)
    assert [server.get("/api/closed/info", who).status for who in ({}, guest)] == [401, 403]
    assert server.get("/api/ungranted/info", login).status == 403

    streams = [listen(server, "/api/feed/info", who) for who in ({}, guest, login, boss)]
    for scope in "", "just a hint", "authorize", f"authorize {staff}", "caller":
        server.post("/api/say", {"words": f"<{scope}>".replace(staff, "staff"), "scope": scope}, boss)
    server.post("/api/say", {"words": "end", "scope": "all"}, boss)
    shared = ["<>", "<just a hint>", "<authorize>"]
    assert [heard(each) for each in streams] == [
        [],
        ["<authorize>"],
        [*shared, "<authorize staff>"],
        [*shared, "<caller>"],
    ]


def test_a_stream_outlasts_a_reload_unless_its_rule_changes(db, serve, listen):
    for name in "ab":
        speaker(db, name, "HTTP\n@sse")
    server = serve()
    a, b = listen(server, "/api/a/info"), listen(server, "/api/b/info")
    db.comment("a", "HTTP\n@sse\n@authorize")
    assert a.next() is None
    server.post("/api/b", {"words": "still here"})
    assert b.next() == "still here"


def test_a_slow_listener_is_dropped(db, serve, listen):
    db.define(
        "flood()",
        "void",
        "begin for n in 1..50 loop raise info '%', repeat('x', 10000); end loop; end",
        "HTTP\n@sse",
        "language plpgsql",
    )
    server = serve()
    slow, quick = listen(server, "/api/flood/info"), listen(server, "/api/flood/info")
    for _ in range(200):
        assert server.post("/api/flood").status == 204
        assert {len(quick.next()) for _ in range(50)} == {10000}
    assert_peak_below(server, 48)
    with pytest.raises(ConnectionResetError):
        while slow.next():
            pass


def test_a_stream_cannot_take_a_routes_path(db, check):
    speaker(db, "a", "HTTP\n@sse")
    db.define("b()", "int", "select 1", "HTTP GET /api/a/info")
    assert len(check()["faults"]) == 2


def test_a_stream_with_a_placeholder_cannot_hide_a_route(db, check):
    db.define("say(room text)", "void", "begin end", "HTTP POST /rooms/{room}\n@sse events", "language plpgsql")
    db.define("lobby()", "int", "select 1", "HTTP GET /rooms/lobby/events")
    assert len(check()["faults"]) == 2


def test_signing_out_ends_a_stream_and_a_burst_does_not(db, serve, listen):
    db.define(
        "f()",
        "void",
        "begin for n in 1..3 loop raise info '%', repeat('x', 1100000); end loop; end",
        "HTTP\n@sse",
        "language plpgsql",
    )
    db.define("leave()", "void", "select", "HTTP POST\n@logout")
    server, token = serve({"auth.jwt_secret": SECRET}), bearer(user_id="a")
    events = listen(server, "/api/f/info", token)
    server.post("/api/f")
    assert [len(events.next()) for _ in range(3)] == [1100000] * 3
    server.post("/api/leave", headers=token)
    assert events.next() is None


def test_a_stream_cannot_be_narrowed_by_a_value_that_only_postgresql_knows(db, check):
    speaker(db, "say", "HTTP\n@sse {room}/events")
    assert "SQL default" in str(check()["faults"])
