"""Named connections, replicas, failover and a transaction pooler."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from cluster import Cluster, psql
from conftest import new_database, serving
from harness import MODERN, SECRET, Database
from identities import basic, bearer, make_login
from neighbours import pgbouncer
from server import eventually
from streams import Agent

WHERE = "select json_build_array(current_user, pg_is_in_recovery())"


def test_a_named_connection_has_its_own_types_files_and_logins(cluster, db, serve, tmp_path, check):
    with new_database(cluster) as far:
        for each in db, far:
            each.run("create type mood as enum ('calm', 'glad'); create type pair as (mood mood, place name)")
            each.define(
                "place(mood mood)", "pair", "select mood, current_database()", "HTTP\n@mcp Where.\n@connection Far"
            )
        far.run("create table only_there as select 'glad'::mood; grant select on only_there to public")
        (tmp_path / "there.sql").write_text(
            "-- HTTP GET\n-- @single\n-- connection = far\nselect *, current_user as who from only_there"
        )
        settings = {"connections.far": far.url, "sqlfiles.path": tmp_path}
        server, role = serve(settings), make_login(db, "agent")
        assert server.call("place", {"mood": "calm"})["structuredContent"] == {"mood": "calm", "place": far.name}
        assert server.get("/api/there").json == {"mood": "glad", "who": far.name}
        assert server.get("/api/there", basic(role)).json["who"] == role
        far.run(f"revoke connect on database {far.name} from public; alter table only_there add n int default 1")
        assert server.get("/api/there", basic(role)).status == 403
        assert server.get("/api/there").json["n"] == 1
        far.run("alter type mood rename to humour")
        assert "not the same" in str(check(settings)["faults"])
    assert "no connection Far" in str(check()["faults"])


def test_a_named_connection_that_is_down_holds_up_nothing_else(db, serve, tmp_path):
    db.define("near()", "int", "select 1")
    db.define("far()", "int", "select 1", "HTTP\n@connection far")
    server = serve({"connections.far": f"host={tmp_path}"})
    assert [server.get(f"/api/{name}").status for name in ("near", "far")] == [200, 503]


@contextlib.contextmanager
def replicated(standbys):
    with contextlib.ExitStack() as stack:
        primary = stack.enter_context(Cluster("fsync = off"))
        db = stack.enter_context(contextlib.closing(Database(primary, "app")))
        db.run("create table notes (n int)")
        db.define("usual()", "json", WHERE)
        db.define("spread()", "json", WHERE, "HTTP\n@mcp Where.\n@replica")
        db.define("port()", "int", "select inet_server_port()", "HTTP\n@replica")
        db.define("kept()", "json", WHERE, "HTTP\n@replica\n@cached")
        db.define("note(n int)", "int", "insert into notes values (n) returning n", traits="language sql")
        make_login(db, "agent")
        yield db, [stack.enter_context(Cluster(standby_of=primary)) for _ in range(standbys)]


def test_replicas_take_the_reads_that_opt_in_and_the_primary_steps_in():
    with replicated(2) as (db, standbys):
        urls = {f"connections.r{n}": each.url("app", "app", "pool-password") for n, each in enumerate(standbys)}
        with serving(db, urls | {"database.replicas": "r0, r1"}) as server:
            assert (server.value("usual"), server.value("spread")) == (["app", False], ["app", True])
            assert server.get("/api/spread", basic("app_agent")).json == ["app_agent", True]
            assert {server.get("/api/port").json for _ in range(4)} == {each.port for each in standbys}

            assert server.get("/api/kept").json == ["app", False]

            psql(standbys[0].admin_url(), "select pg_wal_replay_pause()")
            standbys[1].stop("immediate")
            db.define("fresh()", "json", WHERE, "HTTP\n@replica")
            eventually(lambda: server.get("/api/fresh").status != 404, "a reload")
            assert [server.get("/api/fresh").json for _ in range(4)] == [["app", False]] * 4
            assert {server.get("/api/port").json for _ in range(4)} == {standbys[0].port}

            db.comment("note", "HTTP\n@replica")
            server.wait_for_log("@replica is for read-only")


def test_writes_resume_after_a_standby_is_promoted():
    with replicated(1) as (db, (standby,)):
        url = f"postgresql://app:pool-password@127.0.0.1:{standby.port},127.0.0.1:{db.cluster.port}/app"
        with serving(db, {"database.url": url}) as server:
            assert server.post("/api/note", {"n": 1}).status == 200
            eventually(lambda: psql(standby.admin_url("app"), "table notes"), "the standby to catch up")
            db.cluster.stop("immediate")
            assert server.post("/api/note", {"n": 2}).status == 503
            standby.control("promote")
            eventually(lambda: server.post("/api/note", {"n": 3}).status == 200, "writes to resume")
            assert psql(standby.admin_url("app"), "select array_agg(n) from notes") == "{1,3}"
            assert server.get("/api/usual", basic("app_agent")).json == ["app_agent", False]
            psql(standby.admin_url("app"), "comment on function port is 'HTTP /moved'")
            eventually(lambda: server.get("/moved").status == 200, "a reload")


@pytest.fixture
def pooled(db, serve):
    with pgbouncer(db, size=2) as port:
        url = f"postgresql://{db.name}:pool-password@127.0.0.1:{port}/{db.name}"
        yield lambda settings=None: serve(
            {"database.url": url, "database.pooler": "on", "database.direct_url": db.url} | (settings or {})
        )


def test_behind_pgbouncer_values_are_exact_and_callers_stay_apart(db, pooled):
    roles = [make_login(db, name) for name in "ab"]
    db.admin(f"grant {', '.join(roles)} to {db.name}")
    state = "json_build_array(current_user, current_setting('request.user_id', true), "
    state += "nullif(current_setting('app.left', true), ''))"
    context = "HTTP POST\n@user_context"
    db.define(
        "formats(at timestamptz)",
        "table (at timestamptz, span interval, bytes bytea)",
        "select at, '1 day'::interval, 'a'::bytea",
    )
    db.define("reads()", "json", f"select {state}", context)
    db.define(
        "writes()",
        "json",
        f"with s as materialized (select {state} v) select v from s where set_config('app.left', v::text, false) > ''",
        context,
        "language sql",
    )
    db.define(
        "fails()",
        "json",
        "select set_config('app.left', 'x', false); select to_json(1 / (random() * 0)::int)",
        context,
        "language sql",
    )
    db.run(f"create procedure commits(out v json) language plpgsql as $$ begin commit; v := {state}; end $$")
    db.run("comment on procedure commits is %s", context)
    server = pooled(
        {"auth.jwt_secret": SECRET, "auth.claim_database_role": "role", "auth.database_roles": ",".join(roles)}
    )
    assert server.get("/api/formats?at=2026-01-02T03:04:05").json == [
        {"at": "2026-01-02T03:04:05+00:00", "span": "1 day", "bytes": "\\x61"}
    ]
    assert server.get("/api/formats?at=now", basic(roles[0])).status == 200

    def call(n):
        name, role = ("reads", "writes", "fails", "commits")[n % 4], roles[n // 4 % 2]
        reply = server.post(f"/api/{name}", headers=bearer(user_id=str(n), role=role))
        wanted = [role, str(n), None]
        return (
            reply.status == 400 if name == "fails" else reply.json == ({"v": wanted} if name == "commits" else wanted)
        )

    with ThreadPoolExecutor(12) as pool:
        assert all(pool.map(call, range(600)))


def test_behind_pgbouncer_calls_are_cancelled_and_notifications_heard(db, pooled):
    db.define("nap()", "void", "select pg_sleep(60)", "HTTP\n@timeout 300ms")
    db.define("one()", "int", "select 1", "@mcp_resource a://1")
    server = pooled()
    assert server.get("/api/nap").status == 504
    db.wait_for_sleepers(0)
    with Agent(server, MODERN).listen("a://1") as events:
        db.run("notify howdah_resource, 'a://1'")
        assert events.message()["params"]["uri"] == "a://1"
