"""The tools that every PostgreSQL login has."""

import contextlib
import json

import pytest

import streams
from bounds import assert_peak_below
from clients import run_client
from harness import BUILT_INS, LEGACY, MODERN, SECRET
from identities import basic, bearer


class Agent:
    def __init__(self, server, role):
        self.server, self.role = server, role

    def run(self, sql, tool="execute_sql"):
        result = self.server.call(tool, {"sql": sql}, headers=basic(self.role))
        assert not result["isError"], result
        return result["structuredContent"]

    def error(self, sql, tool="execute_sql"):
        return self.server.tool_error(tool, {"sql": sql}, headers=basic(self.role))

    def schema(self, **arguments):
        return self.server.call("describe_schema", arguments, headers=basic(self.role))["content"][0]["text"]


@pytest.fixture
def alice(db, serve, shop):
    db.run(f"grant create on schema public to {shop[0]}")
    return Agent(serve({"auth.default": None, "auth.jwt_secret": SECRET}), shop[0])


def test_the_tools_are_offered_to_logins_alone(alice):
    server = alice.server
    hints = {
        name: tool["annotations"]["readOnlyHint"] for name, tool in server.tools(headers=basic(alice.role)).items()
    }
    assert hints == {"describe_schema": True, "execute_sql": False, "query_sql": True, "mine": True}
    assert not set(BUILT_INS) & (server.tools().keys() | server.tools(headers=bearer(sub="7")).keys())
    call = {"name": "execute_sql", "arguments": {"sql": "select 1"}}
    assert server.rpc("tools/call", call).status == 401
    assert server.rpc("tools/call", call, headers=bearer(sub="7")).json["error"]["code"] == -32602
    assert server.rpc("tools/call", {"name": "nope"}, headers=basic(alice.role)).json["error"]["code"] == -32602
    seen = run_client(
        "tools", server.url, MODERN, "execute_sql", '{"sql": "select 1 as n"}', basic(alice.role)["Authorization"]
    )
    assert seen["result"]["structuredContent"] == {"items": [{"n": 1}]}


def test_a_statement_runs_as_its_caller_with_their_grants(alice, shop):
    who = "select current_user, count(*) from orders"
    assert alice.run(who) == {"items": [{"current_user": shop[0], "count": 2}]}
    assert Agent(alice.server, shop[1]).run(who) == {"items": [{"current_user": shop[1], "count": 1}]}
    assert "42501" in alice.error(f"select set_config('role', '{shop[1]}', true)")
    assert alice.run("update orders set status = 'seen' where id = 1") == {"rows_affected": 1}
    assert "42501" in alice.error("drop table orders")


def test_rows_are_compact_and_use_the_one_encoder(db, alice):
    db.run("create type mood as enum ('up'); create type pair as (first_one mood, at timestamptz)")
    result = alice.server.call("execute_sql", {"sql": "select count(*) from orders"}, headers=basic(alice.role))
    assert result["content"] == [{"type": "text", "text": '{"items":[{"count":2}]}'}]
    assert (
        alice.run(
            """select '00000000-0000-0000-0000-00000000002a'::uuid u, '12:34:56'::time t, int4range(1, 5) r,
        9007199254740993 as big_one, 1, 2 as u, array[row('up', '2024-01-01Z')::pair] p"""
        )["items"]
        == [
            {
                "u": "00000000-0000-0000-0000-00000000002a",
                "t": "12:34:56",
                "r": "[1,5)",
                "big_one": 9007199254740993,
                "column5": 1,
                "column6": 2,
                "p": [{"first_one": "up", "at": "2024-01-01T00:00:00+00:00"}],
            }
        ]
    )


def test_any_one_statement_runs(db, alice):
    assert alice.run("create table notes (n int)") == {"command": "CREATE TABLE"}
    for sql in (
        "/* tidy */ vacuum notes",
        "create index concurrently on notes (n)",
        "do $$ begin insert into notes values (1); commit; end $$",
    ):
        assert "command" in alice.run(sql)
    assert alice.run("table notes") == {"items": [{"n": 1}]}
    assert alice.run("do $$ begin raise notice 'hello' using hint = 'there'; end $$")["notices"] == [
        {"severity": "NOTICE", "message": "hello", "hint": "there"}
    ]
    assert "multiple commands" in alice.error("select 1; select 2")
    assert "$1" in alice.error("select $1::int")
    assert '"sql"' in alice.server.tool_error("execute_sql", {"query": "select 1"}, headers=basic(alice.role))


def test_errors_are_postgresqls_own(alice):
    assert alice.error("select statu from orders") == (
        'column "statu" does not exist\nSQLSTATE: 42703\nPOSITION: 8\n'
        'HINT: Perhaps you meant to reference the column "orders.status".'
    )
    alice.run("create table once (n int primary key)")
    assert "DETAIL: Key (n)=(1) already exists." in alice.error("insert into once values (1), (1)")


def test_copy_with_the_client_is_refused_and_changes_nothing(alice):
    alice.run("create table notes as select 1 as n")
    for sql in "copy notes from stdin", "copy notes to stdout", "copy (delete from notes returning n) to stdout":
        assert "COPY to or from the client" in alice.error(sql)
    assert alice.run("table notes") == {"items": [{"n": 1}]}


def test_the_read_only_twin_cannot_be_made_to_write(db, alice):
    alice.run("create sequence counter")
    update = "update orders set status = 'lost'"
    attempts = [
        update,
        f"commit; {update}",
        "commit",
        "/**/ prepare transaction 'x'",
        f"explain analyze {update}",
        f"do $$ begin commit; {update}; end $$",
        f"do $$ begin set transaction read write; {update}; end $$",
        "select nextval('counter')",
    ]
    for sql in attempts:
        assert alice.error(sql, "query_sql")
    # Before PostgreSQL 16 this is a way out of READ ONLY, but not out of the rollback.
    alice.server.call(
        "query_sql", {"sql": f"do $$ begin reset transaction_read_only; {update}; end $$"}, headers=basic(alice.role)
    )
    calls = [
        {"jsonrpc": "2.0", "id": n, "method": "tools/call", "params": {"name": "query_sql", "arguments": {"sql": sql}}}
        for n, sql in enumerate(
            [
                "set default_transaction_read_only = off",
                "set app.x = 1",
                update,
                "select current_setting('app.x', true) as x",
            ]
        )
    ]
    results = [reply["result"] for reply in alice.server.post("/mcp", calls, basic(alice.role)).json]
    assert results[2]["isError"] and json.loads(results[3]["content"][0]["text"]) == {"items": [{"x": ""}]}
    assert db.run("select count(*) from orders where status = 'lost'") == 0
    assert alice.run("select nextval('counter') as n") == {"items": [{"n": 1}]}


def test_the_read_only_twin_refuses_no_harmless_read(alice):
    assert alice.run(
        "select percentile_cont(0.5) within group (order by g) p from generate_series(1, 4) g", "query_sql"
    ) == {"items": [{"p": 2.5}]}
    for sql in (
        "explain analyze select 1",
        "select mine()",
        "show timezone",
        "(values (random()))",
        "select 'commit' -- drop\n;",
    ):
        assert alice.run(sql, "query_sql")["items"]


def test_a_large_result_is_stopped_in_bounded_memory_and_a_write_rolled_back(db, alice):
    alice.run("create table notes (t text)")
    for sql in [
        "select repeat('z', 30000000)",
        "select generate_series(1, 1000000000) as a_long_name",
        "insert into notes select repeat('z', 1000) from generate_series(1, 11000) returning t",
    ]:
        error = alice.error(sql)
        assert "10 MiB" in error and "LIMIT" in error and "committed" not in error and len(error) < 200
    assert alice.run("select count(*) from notes") == {"items": [{"count": 0}]}
    assert_peak_below(alice.server, 128)
    assert len(alice.run("select repeat('z', 10400000) as z")["items"][0]["z"]) == 10400000


def test_the_cap_is_the_same_for_every_source(db, serve, shop):
    db.run("create table kept (n int); grant all on kept to public")
    db.define(
        "add()", "setof int", "insert into kept values (1); select generate_series(1, 500)", traits="language sql"
    )
    server = serve({"mcp.max_result_size": "1KiB"})
    assert "1 KiB" in Agent(server, shop[0]).error(
        "/* x */ with s as (select generate_series(1, 500) g) select * from s"
    )
    for headers in {}, {}, basic(shop[0]):
        before, error = db.run("select count(*) from kept"), server.tool_error("add", headers=headers)
        assert "1 KiB" in error and db.run("select count(*) from kept") - before == ("were committed." in error)


def test_describe_schema_shows_what_the_role_can_use(db, alice):
    db.run(
        f"""create table hidden (id int primary key); create type mood as enum ('up', 'down');
        create table customer (id serial primary key, m mood, secret text unique, h int references hidden);
        create table visit (customer int not null references customer);
        comment on table customer is 'Who buys.'; comment on column customer.m is 'Lately.';
        grant select (id, m, h) on customer to {alice.role}; grant select on visit to {alice.role}"""
    )
    assert alice.schema(filter="CUST") == (
        "public.customer -- Who buys.\n id integer not null default\n"
        " m mood (up|down) -- Lately.\n h integer\n PRIMARY KEY (id)"
    )
    assert "FOREIGN KEY (customer) REFERENCES customer(id)" in alice.schema() and "hidden" not in alice.schema()
    assert "no such table" in alice.schema(filter="%' or true --")


def test_describe_schema_copes_with_5000_tables(db, alice):
    db.run(f"alter default privileges grant select on tables to {alice.role}")
    for start in range(0, 5000, 500):
        db.run("".join(f"create table t{n} (id int);" for n in range(start, start + 500)))
    everything = alice.schema()
    assert everything.startswith("5001 tables") and len(everything) < 10000
    assert alice.schema(filter="t4999") == "public.t4999\n id integer"
    assert alice.schema(filter="t1").startswith("public.t1\n id integer\n1111 tables")


def test_a_routine_cannot_take_a_built_ins_name(db, check):
    db.define("execute_sql()", "int", "select 1", "@mcp Mine.")
    assert "built-in" in check()["faults"][0]["cause"]
    assert check({"plugins.agent": "off"})["faults"] == []


def test_an_error_is_bounded_and_everything_stays_utf8(alice):
    assert len(alice.error("select repeat('z', 20000000)::int")) < 300000
    assert "not UTF-8" in alice.error("select set_config('client_encoding', 'LATIN1', true), chr(233)")
    notices = alice.run("do $$ begin for n in 1..200 loop raise notice '%', n; end loop; end $$")["notices"]
    assert len(notices) == 101 and "left out" in notices[-1]["message"]


def test_a_read_only_role_stays_so(db, alice):
    db.admin(f"alter role {alice.role} set default_transaction_read_only = on")
    assert alice.error("do $$ begin commit; set transaction read write; update orders set status = 'lost'; end $$")
    assert db.run("select count(*) from orders where status = 'lost'") == 0


def test_a_statement_can_be_cancelled_and_one_role_cannot_take_every_login(db, serve, shop):
    server = serve({"auth.max_logins": 4})
    client = streams.Agent(server, LEGACY, headers=basic(shop[0]))
    nap = {"name": "execute_sql", "arguments": {"sql": "select pg_sleep(60)"}}
    with client.start("tools/call", nap) as events:
        db.wait_for_sleepers(1)
        client.tell(method="notifications/cancelled", params={"requestId": 1})
        assert events.rest() == []
    with contextlib.ExitStack() as stack:
        for _ in range(6):
            stack.enter_context(streams.Agent(server, MODERN, headers=basic(shop[0])).start("tools/call", nap))
        db.wait_for_sleepers(3)
        assert Agent(server, shop[1]).run("select 1 as n") == {"items": [{"n": 1}]}
