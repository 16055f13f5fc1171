"""What the executor promises: callers are kept apart, every wait ends, and a write is reported truly."""

import concurrent.futures
import http.client
import json
import time

import pytest

from bounds import assert_peak_below
from server import eventually

PLPGSQL = "language plpgsql"
NAP = "select n from pg_sleep(seconds)"


def prove_quick(server, target):
    for _ in range(20):
        assert server.get(target).status == 200


def in_parallel(work, items, clients=32):
    with concurrent.futures.ThreadPoolExecutor(clients) as pool:
        return list(pool.map(work, items))


def send_and_keep(server, method, target):
    connection = server.connection()
    connection.request(method, target)
    return connection


def test_a_stable_routine_cannot_write_but_a_volatile_get_can(db, serve):
    db.run("create table t (n int)")
    db.define("writer()", "int", "insert into t values (1) returning n", "HTTP GET", "language sql")
    db.define("sneak()", "int", "select writer()")
    server = serve()
    assert server.get("/api/sneak").json["detail"] == "25006"
    assert server.get("/api/writer").text == "1"
    assert db.run("select count(*) from t") == 1


STATE = """select json_build_array(current_user = session_user, nullif(current_setting('app.x', true), ''),
    current_setting('TimeZone'), to_regclass('pg_temp.left_over'), (select count(*) from pg_cursors where name <> ''),
    (select count(*) from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()),
    (select count(*) from pg_listening_channels()))"""
READ_MESS = """perform set_config('app.x', 'left', false), set_config('TimeZone', 'Asia/Tokyo', false),
    pg_advisory_lock(1), set_config('role', 'pg_monitor', false);"""
WRITE_MESS = "create temp table left_over (n int); listen x; execute 'declare c cursor with hold for select 1';"


@pytest.mark.parametrize(
    "kind, fails", [(kind, fails) for kind in ("stable", "volatile", "procedure") for fails in (0, 1)]
)
def test_nothing_lingers_for_the_next_caller(db, serve, kind, fails):
    db.admin(f"grant pg_monitor to {db.name}")
    mess = READ_MESS if kind == "stable" else WRITE_MESS + READ_MESS
    body = f"begin {mess} {'commit;' if kind == 'procedure' else ''} perform 1 / (1 - fails); end"
    if kind == "procedure":
        db.run(
            f"create procedure mess(fails int) language plpgsql as $${body}$$; comment on procedure mess is 'HTTP GET'"
        )
    else:
        db.define("mess(fails int)", "void", body, "HTTP GET", f"{PLPGSQL} {kind}")
    db.define("state()", "json", STATE)
    server = serve({"database.pool_size": 1})
    for _ in range(8):
        assert server.get(f"/api/mess?fails={fails}").status == (400 if fails else 204)
        assert server.get("/api/state").json == [True, None, "UTC", None, 0, 0, 0]


def test_quick_calls_share_connections_and_get_their_own_answers(db, serve):
    db.define(
        "probe(n int)",
        "text",
        """declare seen text := current_setting('app.n', true);
        begin perform set_config('app.n', n::text, false); raise warning 'for %', n;
        return n + 0 / (n % 50) || ' ' || coalesce(seen, ''); end""",
        traits=f"{PLPGSQL} stable",
    )
    server = serve({"database.pool_size": 3})
    for n, reply in enumerate(in_parallel(lambda n: server.get(f"/api/probe?n={n}"), range(2000))):
        assert (
            reply.text == f"{n} "
            if n % 50
            else (reply.json["detail"], reply.json["warnings"]) == ("22012", [f"for {n}"])
        )


def test_a_call_that_stalls_does_not_hold_up_those_behind_it(db, serve):
    db.define("locked(n int)", "int", "select n from pg_advisory_xact_lock_shared(n)")
    db.define("quick(n int)", "int", "select n")
    server = serve({"database.pool_size": 4})
    prove_quick(server, "/api/locked?n=1")
    prove_quick(server, "/api/quick?n=1")
    db.run("select pg_advisory_lock(7)")
    stalled = [send_and_keep(server, "GET", "/api/locked?n=7") for _ in range(12)]
    # The stalled calls can never finish before these do, and outnumber the pool.
    assert in_parallel(lambda n: server.get(f"/api/quick?n={n}").json, range(300)) == list(range(300))
    db.run("select pg_advisory_unlock(7)")
    assert [connection.getresponse().read() for connection in stalled] == [b"7"] * 12


def test_a_quick_routine_that_turns_large_is_streamed(db, serve):
    db.define("wide(n int)", "setof text", "select repeat('x', 1000) from generate_series(1, n)")
    server = serve()
    prove_quick(server, "/api/wide?n=1")
    sizes = [1, 100000, 1, 1, 1, 3000, 1, 1]
    assert in_parallel(lambda n: len(server.get(f"/api/wide?n={n}").json), sizes) == sizes
    assert_peak_below(server, 64)


def test_300_mb_reach_a_slow_reader_in_bounded_memory(db, serve):
    db.define("huge()", "setof text", "select repeat('x', 997) from generate_series(1, 300000)", "HTTP\n@timeout 20s")
    server = serve()
    response = send_and_keep(server, "GET", "/api/huge").getresponse()
    time.sleep(1.5)
    size = 0
    while piece := response.read(1 << 20):
        size += len(piece)
        time.sleep(0.003)
    assert size == 300_000_001
    assert_peak_below(server, 64)


def test_a_stalled_reader_is_dropped_and_frees_its_connection(db, serve):
    db.define("huge()", "setof text", "select repeat('x', 997) from generate_series(1, 100000)")
    db.define("one()", "int", "select 1")
    server = serve({"database.pool_size": 1, "server.client_timeout": "300ms"})
    response = send_and_keep(server, "GET", "/api/huge").getresponse()
    assert server.get("/api/one").text == "1"
    with pytest.raises((OSError, http.client.IncompleteRead)):
        response.read()


@pytest.mark.parametrize("late", ["row", "commit"])
def test_a_late_error_cannot_look_like_success(db, serve, late):
    db.run("create table t (n int unique deferrable initially deferred)")
    rows = "select 1 / (500000 - g) from generate_series(1, 500000) g"
    if late == "row":
        db.define("late()", "setof int", rows, "HTTP GET")
    else:
        db.define(
            "late()",
            "setof int",
            "insert into t values (1), (1); select generate_series(1, 500000)",
            "HTTP GET",
            "language sql",
        )
    with pytest.raises((OSError, http.client.IncompleteRead)):
        serve().get("/api/late")


def test_buffer_rows_sends_rows_on_as_they_come(db, serve):
    db.define("few()", "setof int", "select generate_series(1, 3)", "HTTP\n@buffer_rows 1")
    assert (
        serve()
        .raw(b"GET /api/few HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n")
        .endswith(b"2\r\n[1\r\n2\r\n,2\r\n2\r\n,3\r\n1\r\n]\r\n0\r\n\r\n")
    )


def test_an_abandoned_write_is_cancelled_and_logged(db, serve):
    db.run("create table t (n int)")
    db.define(
        "slow(seconds int)",
        "void",
        "select pg_sleep(seconds); insert into t values (seconds)",
        "HTTP GET",
        "language sql",
    )
    server = serve({"database.pool_size": 1})
    server.get("/api/slow?seconds=0")
    connection = send_and_keep(server, "GET", "/api/slow?seconds=60")
    db.wait_for_sleepers(1)
    connection.close()
    db.wait_for_sleepers(0)
    assert server.get("/api/slow?seconds=0").status == 204
    assert db.run("select array_agg(n) from t") == [0, 0]
    assert "a caller gave up" in server.log()


def test_a_timeout_cancels_its_own_call_and_no_other(db, serve):
    db.define("nap(n int, seconds float8)", "int", NAP, "HTTP GET\n@timeout 150ms", "language sql")
    db.define("steady(n int, seconds float8)", "int", NAP, "HTTP GET", "language sql")
    server = serve({"database.pool_size": 1})
    for n in range(12):
        assert server.get(f"/api/nap?n={n}&seconds={0.14 + n * 0.003}").status in (200, 504)
        assert server.get(f"/api/steady?n={n}&seconds=0.02").text == str(n)
    assert server.get("/api/nap?n=1&seconds=60").status == 504
    db.wait_for_sleepers(0)


def test_a_routine_that_swallows_cancels_loses_its_connection(db, serve):
    db.define(
        "deaf()",
        "void",
        "begin loop begin perform pg_sleep(60); exception when query_canceled then end; end loop; end",
        "HTTP\n@timeout 100ms",
        PLPGSQL,
    )
    assert serve().post("/api/deaf").status == 504
    db.wait_for_sleepers(0)


def test_calls_past_the_queue_limit_are_refused_at_once(db, serve):
    db.define("locked()", "int", "select 1 from pg_advisory_xact_lock_shared(7)")
    server = serve({"database.pool_size": 1, "database.max_waiting": 2})
    db.run("select pg_advisory_lock(7)")
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        calls = [pool.submit(server.get, "/api/locked") for _ in range(4)]
        refused = next(concurrent.futures.as_completed(calls)).result()
        db.run("select pg_advisory_unlock(7)")
    assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
    assert sorted(call.result().status for call in calls) == [200, 200, 200, 503]


def end_backends(db, condition="true"):
    db.admin(
        "select count(pg_terminate_backend(pid, 5000)) from pg_stat_activity "
        f"where datname = %s and application_name = 'howdah' and {condition}",
        db.name,
    )


def test_a_dead_idle_connection_fails_no_call(db, serve):
    db.run("create table t (n int)")
    db.define("add()", "int", "insert into t values (1) returning n", traits="language sql")
    db.define("total()", "bigint", "select count(*) from t")
    server = serve()
    for n in range(1, 6):
        assert server.post("/api/add").text == "1"
        end_backends(db)
        assert server.get("/api/total").json == n
        end_backends(db)


def test_a_write_that_is_cut_off_while_committing_says_so_and_is_not_repeated(db, serve):
    db.run(
        """create table t (seconds int); create sequence runs;
        create function nap() returns trigger language plpgsql
            as 'begin perform pg_sleep(new.seconds); return null; end';
        create constraint trigger late after insert on t initially deferred for each row execute function nap()"""
    )
    db.define("add(s int)", "bigint", "insert into t values (s) returning nextval('runs')", traits="language sql")
    server = serve()
    with concurrent.futures.ThreadPoolExecutor() as pool:
        call = pool.submit(server.post, "/api/add", {"s": 60})
        db.wait_for_sleepers(1)
        end_backends(db, "wait_event = 'PgSleep'")
    assert call.result().status == 503 and "unknown whether" in call.result().json["title"]
    assert db.run("select last_value from runs") == 1


def test_a_procedure_may_commit(db, serve):
    db.run(
        """create table t (n int);
        create procedure steps(fail bool) language plpgsql as $$
        begin insert into t values (1); commit; insert into t values (2); assert not fail; end $$;
        comment on procedure steps is 'HTTP'"""
    )
    server = serve()
    assert [server.post("/api/steps", {"fail": fail}).status for fail in (True, False)] == [400, 204]
    assert db.run("select array_agg(n) from t") == [1, 1, 2]


def test_a_routine_that_drops_prepared_statements_harms_nobody(db, serve):
    db.run(
        """create procedure wipe() language plpgsql as $$ begin execute 'deallocate all'; end $$;
        comment on procedure wipe is 'HTTP'"""
    )
    db.define("one()", "int", "select 1")
    server = serve({"database.pool_size": 1})
    for _ in range(5):
        assert (server.get("/api/one").text, server.post("/api/wipe").status) == ("1", 204)


def test_optional_arguments_cannot_grow_the_statement_cache_without_end(db, serve):
    names = [f"p{i}" for i in range(9)]
    db.define(f"total({', '.join(name + ' int default 0' for name in names)})", "int", "select " + "+".join(names))
    db.define("cached()", "bigint", "select count(*) from pg_prepared_statements")
    server = serve({"database.pool_size": 1})
    for mask in range(512):
        query = "&".join(f"{name}={1 << i}" for i, name in enumerate(names) if mask >> i & 1)
        assert server.get("/api/total?" + query).json == mask
    assert server.get("/api/cached").json < 100


def test_an_error_brings_its_warnings_detail_and_hint(db, serve):
    db.define(
        "sell()",
        "void",
        "begin raise warning 'low stock'; raise 'No.' using detail = 'None left.', hint = 'Wait.'; end",
        traits=PLPGSQL,
    )
    server = serve()
    assert server.post("/api/sell").json == {
        "title": "No.",
        "status": 400,
        "detail": "P0001",
        "sqlDetail": "None left.",
        "hint": "Wait.",
        "warnings": ["low stock"],
    }
    assert server.tool_error("sell") == "No.\nSQLSTATE: P0001\nDETAIL: None left.\nHINT: Wait.\nWARNING: low stock"


def test_a_hidden_error_is_in_the_log_on_one_line_under_its_reference(db, serve):
    db.define("fail(t text)", "void", "begin raise '%', t using errcode = 'XX123'; end", traits=PLPGSQL)
    server = serve()
    reply = server.post("/api/fail", {"t": "secret\nforged"})
    assert "secret" not in reply.text
    assert eventually(lambda: f"secret\\nforged (reference {reply.json['reference']})" in server.log(), "the log line")


def test_an_error_policy_changes_the_answer(db, serve):
    db.run("create table t (n int unique)")
    db.define("twice()", "void", "insert into t values (1), (1)", "HTTP\n@error_code_policy Strict", "language sql")
    reply = serve({"error_policies.strict.23505": "422 That is taken"}).post("/api/twice")
    assert json.loads(reply.text) == {"title": "That is taken", "status": 422, "detail": "23505"}


def test_calls_in_one_batch_do_not_meet_each_others_advisory_locks(db, serve):
    db.define("grab(n int)", "bool", "select not pg_advisory_unlock(1) and pg_try_advisory_lock(1)")
    server = serve({"database.pool_size": 1})
    assert set(in_parallel(lambda n: server.get(f"/api/grab?n={n}").text, range(600))) == {"t"}


def test_a_hang_up_is_noticed_behind_further_bytes(db, serve):
    db.define("slow()", "void", "select pg_sleep(60)", traits="language sql")
    with serve().socket() as client:
        client.sendall(b"POST /api/slow HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\n{}\r\n")
        db.wait_for_sleepers(1)
        client.sendall(b"GET")
    db.wait_for_sleepers(0)
