"""`@cached`."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from bounds import assert_peak_below
from harness import SECRET
from identities import basic, bearer, make_login
from server import eventually

CACHED = "HTTP GET\n@mcp A tool.\n@cached"


@pytest.fixture
def counted(db):
    """Defines a function that gives the number of its run."""
    db.run("create sequence runs; grant all on runs to public")

    def define(signature, comment=CACHED, before=""):
        db.define(signature, "bigint", f"{before} select nextval('runs')", comment, "language sql")

    return define


def test_the_key_has_each_parameter_in_its_own_place(serve, counted):
    counted("f(low text default null, high text default null)", CACHED + "\n@query_null null")
    server = serve()
    queries = ["", "low=5", "high=5", "low=", "low=null", "low=1&high=1:1", "low=11:1&high=", "low=" + "x" * 600]
    for _ in range(2):
        assert [server.get(f"/api/f?{query}").json for query in queries] == list(range(1, len(queries) + 1))
    assert server.value("f", {"low": "5"}) == server.value("f", {"low": "5"})


def test_a_list_a_profile_and_a_lifetime(serve, counted, check):
    counted("listed(_order_id int, trace int)", CACHED + " orderId")
    counted("brief(id int, trace int)", "HTTP GET\n@cache_profile Brief")
    settings = {"cache.brief.expires_in": "1s", "cache.brief.parameters": "id"}
    server = serve(settings)
    assert [server.get(f"/api/listed?orderId={n // 2}&trace={n}").json for n in range(4)] == [1, 1, 2, 2]
    assert [server.get(f"/api/brief?id=1&trace={n}").json for n in range(2)] == [3, 3]
    time.sleep(1.1)
    assert server.get("/api/brief?id=1&trace=0").json == 4
    for line in "@cached nothing", "@cache_profile none", "@cached\n@cache_expires_in soon":
        counted("wrong(id int)", "HTTP\n" + line)
        assert len(check(settings)["faults"]) == 1
    assert check(settings | {"plugins.cache": "off"})["faults"] == []


def test_no_caller_gets_what_is_not_theirs(db, serve, counted):
    counted("open()", CACHED + "\n@authorize")
    counted("by_context()", CACHED + "\n@user_context")
    counted("by_parameter(n int default 0, _user_id text default null)", CACHED + " n\n@user_parameters")
    server, login = serve({"auth.jwt_secret": SECRET}), basic(make_login(db, "agent"))
    ann, bob = bearer(user_id="ann"), bearer(user_id="bob")
    assert [server.get("/api/open", who).json for who in (ann, bob, login, login, ann)] == [1, 1, 2, 3, 1]
    assert server.get("/api/open").status == 401
    for path in "/api/by-context", "/api/by-parameter":
        answers = [server.get(path, who).json for who in (ann, bob, {}, ann, bob, {})]
        assert answers[:3] == answers[3:] and len(set(answers)) == 3


def test_a_tokens_database_role_is_in_the_key(db, serve):
    roles = [make_login(db, name) for name in "ab"]
    db.admin(f"grant {', '.join(roles)} to {db.name}")
    db.define("who()", "name", "select current_user", CACHED)
    server = serve(
        {"auth.jwt_secret": SECRET, "auth.claim_database_role": "role", "auth.database_roles": ",".join(roles)}
    )
    assert [server.get("/api/who", bearer(role=role)).text for role in roles] == roles


def test_concurrent_misses_run_it_once_and_an_error_is_not_kept(db, serve, counted):
    counted("slow()", before="select pg_sleep(0.5);")
    db.define("flaky()", "bigint", "select 1 / (nextval('runs') - 2)", CACHED, "language sql")
    server = serve()
    with ThreadPoolExecutor(20) as pool:
        assert set(pool.map(lambda _: server.get("/api/slow").json, range(20))) == {1}
    assert [server.get("/api/flaky").status for _ in range(2)] == [400, 200]


def test_notify_and_reloads_drop_results_even_those_on_their_way(db, serve, counted):
    counted("one()")
    counted("other()")
    counted("slow()", before="select pg_sleep(1);")
    server = serve()
    assert [server.get(f"/api/{name}").json for name in ("one", "other")] == [1, 2]
    db.run("notify howdah_cache, 'public.one'")
    eventually(lambda: server.get("/api/one").json == 3, "the invalidation")
    assert server.get("/api/other").json == 2
    with ThreadPoolExecutor(1) as pool:
        stale = pool.submit(server.get, "/api/slow")
        db.wait_for_sleepers(1)
        db.run("notify howdah_cache")
        assert stale.result().json != server.get("/api/slow").json
    server.get("/api/one")
    db.define("one()", "bigint", "select -1", CACHED)
    eventually(lambda: server.get("/api/one").json == -1, "the reload")


def test_nothing_is_kept_while_an_invalidation_could_be_missed(db, serve, counted):
    counted("one()")
    server = serve()
    assert server.get("/api/one").json == 1
    db.admin(
        "select pg_terminate_backend(pid) from pg_stat_activity where datname = %s and query like 'listen%%'", db.name
    )
    eventually(lambda: server.get("/api/one").json > 1, "the cache to be dropped")
    eventually(lambda: server.get("/api/one").json == server.get("/api/one").json, "the cache to be back")


def test_an_entity_tag_spares_the_body(serve, counted):
    counted("one(n int)")
    server = serve()
    tag = server.get("/api/one?n=1").headers["ETag"]
    unchanged = server.get("/api/one?n=1", {"If-None-Match": f'"other", {tag}'})
    assert (unchanged.status, unchanged.body, unchanged.headers["ETag"]) == (304, b"", tag)
    assert server.get("/api/one?n=2", {"If-None-Match": tag}).status == 200


def test_memory_is_bounded_and_a_large_result_still_streams(db, serve):
    db.define("big(n int, rows int)", "setof text", "select repeat('x', 1000) from generate_series(1, rows)", CACHED)
    server = serve({"cache.max_size": "4MiB"})
    assert {len(server.get(f"/api/big?n={n}&rows=500").body) for n in range(300)} == {501501}
    assert [len(server.get("/api/big?n=0&rows=60000").body) for _ in range(2)] == [60180001] * 2
    assert_peak_below(server, 50)
