"""`@rate_limiter`, `@validate` and `@retry_strategy`."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import SECRET, run_command
from identities import bearer
from server import eventually

BOTH = "HTTP GET\n@mcp A tool.\n"


def test_one_budget_for_each_caller_covers_the_endpoint_and_the_tool(db, serve):
    db.define("f()", "int", "select 1", BOTH + "@rate_limiter 2/1m")
    server = serve({"auth.jwt_secret": SECRET})
    assert (server.get("/api/f").status, server.value("f")) == (200, 1)
    db.define("added()", "int", "select 1")
    eventually(lambda: server.get("/api/added").status == 200, "a reload")
    refused = server.get("/api/f", {"X-Forwarded-For": "192.0.2.1"})
    assert refused.status == 429 and 40 < int(refused.headers["Retry-After"]) <= 60
    assert "Retry in" in server.tool_error("f")
    assert server.request("GET", "/api/f", source="127.0.0.2").status == 200
    assert [server.get("/api/f", bearer(user_id=name)).status for name in "aaab"] == [200, 200, 429, 200]


def test_a_policy_is_shared_and_its_window_ends(db, serve):
    for name in "ab":
        db.define(f"{name}()", "int", "select 1", BOTH + "rate_limiter Slow\n@cached")
    server = serve({"limits.slow.limit": "2/second"})
    assert [server.get(f"/api/{name}").status for name in "aab"] == [200, 200, 429]
    time.sleep(1)
    assert server.get("/api/b").status == 200


def test_a_policy_caps_calls_at_once(db, serve):
    db.define("nap(seconds int)", "void", "select pg_sleep(seconds)", BOTH + "@rate_limiter one")
    server = serve({"limits.one.concurrent": 1, "limits.one.per": "server"})
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(server.get, "/api/nap?seconds=1")
        db.wait_for_sleepers(1)
        assert server.request("GET", "/api/nap?seconds=0", source="127.0.0.2").status == 429
        assert first.result().status == server.get("/api/nap?seconds=0").status == 204


RULES = {
    "validate.code.pattern": "(a+)+b",
    "validate.code.message": "must end in b",
    "validate.code.status": 422,
    "validate.short.max_length": 2,
    "validate.short.allow_null": "on",
}


@pytest.mark.parametrize(
    "rule, good, bad",
    [
        ("not_null", [""], [None]),
        ("not_empty", [None, " "], [""]),
        ("required, email", ["a@b.co"], [None, "", "a@b", "a@b.co\n"]),
        ("short", [None, "éé"], ["abc"]),
        ("code", ["aab"], ["xab", "a" * 1_000_000]),
    ],
)
def test_validation_holds_on_both_surfaces_wherever_the_line_stands(db, serve, rule, good, bad):
    db.define(
        "f(_text text default '')",
        "int",
        "select 1",
        f"HTTP POST\n@mcp A tool.\n@validate _text using {rule}\n@param _text note",
    )
    server = serve(RULES)
    for arguments in [{}, *({"note": value} for value in good)]:
        assert (server.post("/api/f", arguments).json, server.value("f", arguments)) == (1, 1)
    for value in bad:
        reply = server.post("/api/f", {"note": value})
        assert reply.status == (422 if rule == "code" else 400) and '"note"' in reply.json["title"]
        assert '"note"' in server.tool_error("f", {"note": value})


@pytest.mark.parametrize(
    "line, plugin",
    [
        ("@validate n using emial", "validate"),
        ("validate m using email", "validate"),
        ("@rate_limiter 0/1m", "limits"),
        ("@retry_strategy eager", "retry"),
        ("@sse on debug", "events"),
    ],
)
def test_a_wrong_line_or_a_missing_plugin_serves_nothing(db, check, line, plugin):
    db.define("f(n int)", "int", "select 1", BOTH + line)
    assert check()["served"] == []
    assert "plugin is off" in str(check({f"plugins.{plugin}": "off"})["faults"])


@pytest.mark.parametrize(
    "key, value",
    [
        ("limits.a.limit", "often"),
        ("limits.a.limt", "1/s"),
        ("validate.a.pattern", "(?=a)"),
        ("retry.a.delays", "soon"),
        ("cache.a.expires_in", "never"),
        ("cluster.secret", "short"),
        ("database.pooler", "on"),
        ("database.replicas", "far"),
    ],
)
def test_a_bad_setting_stops_start_up(key, value):
    done = run_command("check", {key: value})
    assert done.returncode == 78 and key.split(".")[-1] in done.stderr


@pytest.fixture
def flaky(db):
    """Defines a routine that writes, and then fails its first runs."""
    db.run("create sequence runs; create table kept (run bigint)")

    def body(code, commit=""):
        return f"""begin insert into kept values (nextval('runs')); {commit}
            if currval('runs') <= failures then raise sqlstate '{code}'; end if; end"""

    return body


@pytest.mark.parametrize(
    "line, code, failures, runs",
    [
        ("", "40001", 2, 3),
        ("", "40P01", 9, 5),
        ("", "55P03", 1, 1),
        ("@retry none", "40001", 1, 1),
        ("@retry_strategy default", "55P03", 1, 2),
        ("@retry_strategy own", "P0001", 2, 3),
    ],
)
def test_a_strategy_decides_what_is_tried_again(db, serve, flaky, line, code, failures, runs):
    db.define("f(failures int)", "void", flaky(code), "HTTP POST\n" + line, "language plpgsql")
    status = (
        serve({"retry.own.delays": "0, 1ms", "retry.own.codes": "P0"}).post("/api/f", {"failures": failures}).status
    )
    assert db.run("select last_value from runs") == runs
    assert (status == 204, db.run("select count(*) from kept")) == (runs > failures, int(runs > failures))


def test_what_may_have_committed_is_never_tried_again(db, serve, flaky):
    db.run(f"create procedure p(failures int) language plpgsql as $${flaky('40001', 'commit;')}$$")
    db.run("comment on procedure p is E'HTTP\\n@retry default'")
    assert serve().post("/api/p", {"failures": 1}).status == 500
    assert db.run("select count(*) from kept") == 1


def test_real_deadlocks_are_outlasted(db, serve):
    db.admin(f"alter database {db.name} set deadlock_timeout = '50ms'")
    db.run("create table account as select n as id, 0 as total from generate_series(0, 1) n")
    add = "update account set total = total + 1 where id = "
    db.define(
        "both_ways(first int)", "void", f"{add} first; select pg_sleep(0.2); {add} 1 - first", traits="language sql"
    )
    server = serve()
    with ThreadPoolExecutor(2) as pool:
        assert not any(
            result["isError"] for result in pool.map(lambda n: server.call("both_ways", {"first": n}), (0, 1))
        )
    assert db.run("select array_agg(total) from account") == [2, 2]


def test_a_resolved_parameter_is_not_resolved_again(db, serve, flaky):
    db.run(
        "create table taken (n int);"
        "create function take() returns int language sql as 'insert into taken values (1) returning n'"
    )
    db.define(
        "f(failures int, ticket int)", "void", flaky("40001"), "HTTP POST\nticket = select take()", "language plpgsql"
    )
    assert serve().post("/api/f", {"failures": 2}).status == 204
    assert db.run("select count(*) from taken") == 1


def test_an_empty_array_is_empty(db, serve):
    db.define("f(ids int[])", "int", "select 1", "HTTP POST\n@validate ids using required")
    server = serve()
    assert [server.post("/api/f", {"ids": ids}).status for ids in ([], [1])] == [400, 200]
