"""Callers with a PostgreSQL login of their own."""

import concurrent.futures
import os
import random
import shutil

from cluster import Cluster, psql
from conftest import serving
from harness import BUILT_INS, LEGACY, MODERN, SECRET
from identities import basic, bearer, make_login, write_certificate
from server import eventually

CLOSED = {"auth.default": None}


def annotated(server, role):
    return [name for name in server.tools(headers=basic(role)) if name not in BUILT_INS]


def test_a_call_runs_as_its_caller_on_a_connection_of_its_own(db, serve, shop):
    alice, bob = shop
    db.define("nap()", "void", "select pg_sleep(0.5)")
    server = serve(CLOSED)
    assert server.get("/api/mine", basic(alice)).json == [alice, 2]
    assert server.value("mine", headers=basic(bob)) == [bob, 1]
    with concurrent.futures.ThreadPoolExecutor() as pool:
        pool.submit(server.get, "/api/nap", basic(alice))
        db.wait_for_sleepers(1)
        assert db.admin("select usename from pg_stat_activity where wait_event = 'PgSleep'") == alice
    eventually(lambda: db.admin("select count(*) from pg_stat_activity where usename = %s", alice) == 0, "it to close")
    assert db.cluster.log.read_text().count(f"connection authorized: user={alice} ") == 2


def test_grants_decide_the_list_and_the_call_from_the_next_request_on(db, serve, shop):
    alice, bob = shop
    server = serve(CLOSED)
    assert annotated(server, alice) == ["mine"]
    assert server.post("/api/refund", {"n": 1}, basic(alice)).json["title"] == "permission denied for function refund"
    assert "permission denied for function refund" in server.tool_error("refund", {"n": 1}, headers=basic(alice))
    assert server.post("/api/refund", {"n": 1}).status == server.rpc("tools/call", {"name": "refund"}).status == 401
    assert db.run("select count(*) from orders where status = 'refunded'") == 0
    db.run(f"grant execute on function refund to {alice}")
    assert annotated(server, alice) == ["mine", "refund"]
    assert server.value("refund", {"n": 1}, headers=basic(alice)) == 1
    db.run(f"revoke execute on function refund from {alice}")
    assert server.post("/api/refund", {"n": 2}, basic(alice)).status == 403
    db.admin(f"alter role {bob} password 'new: pass'")
    assert [server.get("/api/mine", basic(bob, password)).status for password in ("pw", "new: pass")] == [401, 200]


def test_postgresqls_errors_arrive_unchanged(db, serve, shop):
    alice, _ = shop
    db.define("broken()", "void", "begin perform abs('a'::text); end", traits="language plpgsql")
    server = serve(CLOSED)
    error = server.post("/api/broken", headers=basic(alice)).json
    assert (error["title"], error["hint"][:19]) == ("function abs(text) does not exist", "No function matches")
    wrong = f'password authentication failed for user "{alice}"'
    reply = server.get("/api/mine", basic(alice, "not-the-password"))
    assert (reply.status, reply.json["title"], reply.headers["WWW-Authenticate"][:5]) == (401, wrong, "Basic")
    assert server.rpc("tools/list", headers=basic(alice, "not-the-password")).json["error"]["message"] == wrong
    assert "not-the-password" not in server.log()


def test_memberships_are_roles_and_cannot_be_forged(db, serve):
    clerk, other = make_login(db, "clerk"), make_login(db, "other")
    db.admin(f'create role "{db.name}_Staff"; create role {db.name}_desk in role "{db.name}_Staff" role {clerk}')
    db.admin(
        f"""create schema own authorization {other}; alter role {other} set search_path = own, pg_catalog;
        create view own.pg_roles as select oid, '{db.name}_staff' as rolname from pg_roles;
        grant select on own.pg_roles to public"""
    )
    db.define("desk()", "int", "select 1", f"HTTP\n@mcp Desk.\n@authorize {db.name}_staff")
    server = serve()
    assert [server.get("/api/desk", basic(role)).status for role in (clerk, other)] == [200, 403]
    assert [annotated(server, role) for role in (clerk, other)] == [["desk"], []]


def test_superusers_and_logins_follow_their_settings(db, serve):
    boss = make_login(db, "boss", "superuser")
    db.define("f()", "int", "select 1")
    assert serve().get("/api/f", basic(boss)).status == 403
    assert serve({"auth.allow_superusers": "on"}).get("/api/f", basic(boss)).status == 200
    assert serve({"auth.database_logins": "off"}).get("/api/f", basic(db.name, "pool-password")).status == 401


def test_a_login_counts_only_if_postgresql_checked_its_password(tmp_path):
    long_name = "x" * 63
    with Cluster("fsync = off") as cluster:
        url = cluster.create_database("app", "app", "pw")
        psql(
            cluster.admin_url("app"),
            "create function f() returns name return current_user; comment on function f is 'HTTP GET';"
            + "".join(
                f"create role {role} login password 'pw';"
                for role in ("trusted", "plain", "certified", "fallback", long_name)
            ),
        )
        own, pools = write_certificate(cluster.data, "server"), write_certificate(tmp_path, "pool", "certified")
        shutil.chown(own[1], cluster.data.stat().st_uid)
        shutil.copy(pools[0], cluster.data / "clients.crt")
        psql(cluster.admin_url(), "alter system set ssl = on; alter system set ssl_ca_file = 'clients.crt';")
        (cluster.data / "pg_hba.conf").write_text(
            """local all all trust
            host all trusted 127.0.0.1/32 trust
            hostssl all certified 127.0.0.1/32 scram-sha-256 clientcert=verify-full
            hostnossl all certified 127.0.0.1/32 reject
            hostnossl all fallback 127.0.0.1/32 trust
            host all all 127.0.0.1/32 scram-sha-256\n"""
        )
        cluster.stop()
        cluster.start()
        (tmp_path / "pgpass").write_text("*:*:*:*:pw\n")
        os.chmod(tmp_path / "pgpass", 0o600)
        environment = {
            "PGPASSWORD": "pw",
            "PGUSER": "plain",
            "PGPASSFILE": str(tmp_path / "pgpass"),
            "PGSSLCERT": str(pools[0]),
            "PGSSLKEY": str(pools[1]),
        }
        with serving(None, {"database.url": url} | CLOSED, environment=environment) as server:
            assert [server.get("/api/f", basic(role)).text for role in ("plain", long_name)] == ["plain", long_name]
            for user, password in [
                ("trusted", "pw"),
                ("plain", ""),
                ("", "pw"),
                (long_name + "y", "pw"),
                ("plain\0x", "pw"),
                ("plain", "pw\0x"),
                ("certified", "pw"),
                ("fallback", "wrong"),
                ("plain dbname=x", "pw"),
            ]:
                assert server.get("/api/f", basic(user, password)).status == 401, user
        with serving(None, {"database.url": cluster.admin_url("app")} | CLOSED) as server:
            assert server.get("/api/f", basic("plain")).status == 401


def test_concurrent_logins_are_bounded_and_block_nobody_else(db, serve):
    role = make_login(db, "busy", "connection limit 4")
    db.define("locked()", "int", "select 1 from pg_advisory_xact_lock_shared(7)")
    db.define("quick()", "int", "select 1")
    server = serve({"auth.max_logins": 2})
    db.run("select pg_advisory_lock(7)")
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        calls = [pool.submit(server.get, "/api/locked", basic(role)) for _ in range(8)]
        waiting = "select count(*) from pg_stat_activity where usename = %s and wait_event = 'advisory'"
        eventually(lambda: db.admin(waiting, role) == 2, "two logins")
        assert (server.get("/api/quick").text, db.admin(waiting, role)) == ("1", 2)
        db.run("select pg_advisory_unlock(7)")
    assert [call.result().status for call in calls] == [200] * 8


def test_guessing_is_slowed_without_locking_the_role_out(db, serve):
    role = make_login(db, "target")
    db.define("f()", "int", "select 1")
    server = serve({"auth.max_logins": 4})
    with concurrent.futures.ThreadPoolExecutor(60) as pool:
        guesses = [
            pool.submit(server.request, "GET", "/api/f", None, basic(role, f"guess{n}"), "127.0.0.2") for n in range(60)
        ]
        refused = next(
            guess.result() for guess in concurrent.futures.as_completed(guesses) if guess.result().status == 429
        )
        assert refused.headers["Retry-After"] and server.get("/api/f", basic(role)).status == 200
    assert sum(guess.result().status == 401 for guess in guesses) < 15
    assert server.request("GET", "/api/f", None, basic(role), "127.0.0.2").status == 200


def test_no_identity_setting_or_row_crosses_between_callers(db, serve, shop):
    alice, bob = shop
    db.admin(f"grant {alice}, {bob} to {db.name}")
    state = """json_build_array(current_user, nullif(current_setting('request.user_name', true), ''),
        nullif(current_setting('app.left', true), ''), (select count(*) from orders), n / (n % 17))"""
    leave = "perform set_config('app.left', current_user, false);"
    comment = "HTTP GET\n@mcp State.\n@user_context"
    for name in "stable", "volatile":
        db.define(
            f"{name}_state(n int)",
            "json",
            f"declare seen json := {state}; begin {leave} return seen; end",
            comment,
            f"language plpgsql {name}",
        )
    db.run(
        f"create procedure proc_state(n int, out value json) language plpgsql "
        f"as $$ begin commit; value := {state}; {leave} end $$"
    )
    db.run("comment on procedure proc_state is %s", comment)
    server = serve(
        {
            "database.pool_size": 2,
            "auth.jwt_secret": SECRET,
            "auth.claim_database_role": "role",
            "auth.database_roles": f"{alice}, {bob}",
        }
    )
    callers = [
        ({}, [db.name, None, None, 3]),
        (basic(alice), [alice, alice, None, 2]),
        (basic(bob), [bob, bob, None, 1]),
    ]
    for n, (role, orders) in enumerate([(alice, 2), (bob, 1)] * 4):
        token = bearer(role=role, user_name=f"user{n}" if n < 6 else None)
        cookie = {"Cookie": "howdah_session=" + token["Authorization"][7:]}
        callers.append((cookie if n % 3 == 0 else token, [role, f"user{n}" if n < 6 else None, None, orders]))

    def call(n):
        chance = random.Random(n)
        (headers, wanted), name = chance.choice(callers), chance.choice(["stable"] * 3 + ["volatile", "proc"])
        if era := chance.choice([None, None, LEGACY, MODERN]):
            seen = server.call(f"{name}_state", {"n": n}, era, headers).get("structuredContent", {}).get("value")
        else:
            reply = server.get(f"/api/{name}-state?n={n}", headers)
            seen = None if reply.status == 400 else reply.json["value"] if name == "proc" else reply.json
        assert seen == (wanted + [n // (n % 17)] if n % 17 else None)

    with concurrent.futures.ThreadPoolExecutor(24) as pool:
        assert len(list(pool.map(call, range(2500)))) == 2500
