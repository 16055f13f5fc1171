"""Faults that servers of this kind are known for, each with the result that is right."""

import json
import re
from decimal import Decimal

import pytest

from bounds import assert_peak_below, within
from conftest import serving
from harness import LEGACY, run_command
from identities import basic
from server import eventually
from streams import Agent, Events


class Caller:
    def __init__(self, server, role):
        self.server, self.role, self.headers = server, role, basic(role)

    def run(self, sql, tool="execute_sql"):
        return self.server.call(tool, {"sql": sql}, headers=self.headers)

    def text(self, sql, tool="execute_sql"):
        return self.run(sql, tool)["content"][0]["text"]

    def row(self, sql, tool="execute_sql"):
        return self.run(sql, tool)["structuredContent"]["items"][0]


@pytest.fixture
def alice(shop, serve):
    return Caller(serve({"auth.default": None, "mcp.max_result_size": "1KiB"}), shop[0])


def refunded(db):
    return db.run("select count(*) from orders where status <> 'paid'")


def test_a_callers_identity_reaches_the_session_and_cannot_be_switched(alice, shop):
    who = "select current_user::text as who, count(*) as n from orders"
    assert [Caller(alice.server, role).row(who) for role in shop] == [
        {"who": shop[0], "n": 2},
        {"who": shop[1], "n": 1},
    ]
    assert "42501" in alice.text(f"select set_config('role', '{shop[1]}', true)")


def test_the_list_follows_the_grants(db, alice):
    assert "refund" not in alice.server.tools(headers=alice.headers)
    db.run(f"grant execute on function refund to {alice.role}")
    assert "refund" in alice.server.tools(headers=alice.headers)


def test_a_rule_holds_for_the_call_on_both_surfaces(db, alice):
    server, call = alice.server, {"name": "refund", "arguments": {"n": 1}}
    assert "42501" in server.tool_error("refund", {"n": 1}, headers=alice.headers)
    assert server.post("/api/refund", {"n": 1}, alice.headers).status == 403
    for reply in server.post("/api/refund", {"n": 1}), server.rpc("tools/call", call):
        assert reply.status == 401 and reply.headers["WWW-Authenticate"]
    assert refunded(db) == 0


def test_a_listener_is_on_loopback_unless_it_has_tls():
    done = run_command("check", {"server.listen": "0.0.0.0:8080"})
    assert done.returncode == 78 and "TLS" in done.stderr


def test_no_drivers_internals_show_in_a_result(alice):
    uuid = "00000000-0000-0000-0000-00000000002a"
    assert alice.row(f"select '{uuid}'::uuid u, '12:34:56'::time t, int4range(1, 5) r") == {
        "u": uuid,
        "t": "12:34:56",
        "r": "[1,5)",
    }


def test_defaults_are_computed_and_null_is_not_omission(db, serve):
    db.define(
        "due(d date default current_date, tag text default 'x')",
        "json",
        "select json_build_array(d = current_date, tag)",
    )
    server = serve()
    assert [server.value("due", given) for given in ({}, {"tag": None})] == [[True, "x"], [True, None]]
    assert "required" not in server.tools()["due"]["inputSchema"]


def test_the_cap_does_not_depend_on_how_the_sql_begins(db, alice):
    db.define("many()", "setof int", "select generate_series(1, 500)")
    eventually(lambda: "many" in alice.server.tools(headers=alice.headers), "the tool")
    assert "1 KiB" in alice.text("/* x */ with s as (select generate_series(1, 500) g) select * from s")
    assert "1 KiB" in alice.server.tool_error("many", headers=alice.headers)


def test_a_cancellation_stops_its_statement_and_not_anothers_of_the_same_id(db, alice, shop):
    one, other = (Agent(alice.server, LEGACY, headers=basic(role)) for role in shop)
    long, short = ({"name": "execute_sql", "arguments": {"sql": f"select pg_sleep({n})"}} for n in (60, 2))
    with one.start("tools/call", long), other.start("tools/call", short) as unaffected:
        db.wait_for_sleepers(2)
        with within(1):
            one.tell(method="notifications/cancelled", params={"requestId": 1})
            db.wait_for_sleepers(1)
        assert not unaffected.message()["result"]["isError"]
    assert alice.row("select 1 as n") == {"n": 1}


def test_submitted_sql_cannot_end_the_read_only_transaction(db, alice):
    update = "update orders set status = 'lost'"
    alice.run("set default_transaction_read_only = off", "query_sql")
    assert all(alice.run(sql, "query_sql")["isError"] for sql in ("commit; " + update, update)) and refunded(db) == 0


def test_no_harmless_read_is_refused(alice):
    median = "select percentile_cont(0.5) within group (order by g) as m from generate_series(1, 4) g"
    assert alice.row(median, "query_sql") == {"m": Decimal("2.5")}
    assert "Result" in alice.text("explain analyze select 1", "query_sql")
    assert alice.row("select mine()", "query_sql") == {"mine": [alice.role, 2]}


def test_grants_are_the_levels_between_read_only_and_everything(alice):
    assert '"rows_affected":1' in alice.text("update orders set status = 'sent' where id = 1")
    assert "42501" in alice.text("drop table orders")


@pytest.mark.parametrize(
    "sql", ["select repeat('z', 50000000)", "select repeat('z', 30) from generate_series(1, 500000)"]
)
def test_a_result_past_the_cap_is_a_short_error(shop, serve, sql):
    server = serve()
    text = Caller(server, shop[0]).text(sql)
    assert "10 MiB" in text and "HINT" in text and len(text) < 300
    assert_peak_below(server, 128)


def test_a_result_is_one_compact_block(alice):
    assert alice.run("select count(*) from orders")["content"] == [{"type": "text", "text": '{"items":[{"count":2}]}'}]


def test_a_misspelt_setting_stops_start_up(tmp_path):
    (tmp_path / "howdah.ini").write_text("[mcp]\nrequire_signin = on\n")
    done = run_command("serve", {}, config=tmp_path / "howdah.ini")
    assert done.returncode == 78 and "require_signin" in done.stderr


def test_only_a_read_is_advertised_as_one(db, shop, serve, tmp_path):
    db.define("lookup()", "text", "select current_setting('transaction_read_only')")
    (tmp_path / "undo.sql").write_text("-- @mcp Refunds.\nselect refund($1)")
    server = serve({"sqlfiles.path": tmp_path})
    tools = server.tools()
    assert [tools[name]["annotations"]["readOnlyHint"] for name in ("lookup", "refund", "undo")] == [True, False, False]
    assert server.value("lookup") == "on"


def test_an_abandoned_request_commits_nothing_frees_its_connection_and_is_logged(db, serve):
    db.run("create table t (n int)")
    db.define("slow(s int)", "void", "select pg_sleep(s); insert into t values (s)", traits="language sql")
    server = serve({"database.pool_size": 1})
    with Events(server, "POST", "/api/slow", '{"s": 10}'):
        db.wait_for_sleepers(1)
    assert server.post("/api/slow", {"s": 0}).status == 204 and db.run("select array_agg(n) from t") == [0]
    server.wait_for_log("a caller gave up")


def overload(db, signature, returns, comment):
    db.run(f"create function {signature} returns {returns} language sql stable as 'select 1'")
    db.comment(signature, comment)


def test_overloads_that_cannot_be_told_apart_are_a_fault_that_names_both(db, check):
    overload(db, "find(k int)", "setof int", "HTTP\n@mcp Finds.")
    overload(db, "find(k text)", "int", "HTTP\n@mcp Finds.")
    report = check()
    assert report["served"] == [] and len({fault["place"] for fault in report["faults"]}) == 2


def test_overloads_with_names_of_their_own_are_plain_tools(db, serve, check):
    overload(db, "pay(id int)", "int", "@mcp Pays.")
    overload(db, "pay(ref text)", "int", "@mcp Pays.")
    assert len(check()["faults"]) == 2
    db.comment("pay(text)", "@mcp Pays.\n@mcp_name pay_by_ref")
    schemas = {name: tool["inputSchema"] for name, tool in serve().tools().items()}
    assert {name: (schema["type"], *schema["properties"]) for name, schema in schemas.items()} == {
        "pay": ("object", "id"),
        "pay_by_ref": ("object", "ref"),
    }


@pytest.mark.parametrize("quote", ["", '"'])
def test_big_numbers_keep_every_digit(db, serve, quote):
    big, exact = "9007199254740993", "12345678901234567890.12"
    db.define(
        "echo(b bigint, n numeric, a bigint[], j jsonb)",
        "table (w bigint, x numeric, y bigint[], z jsonb)",
        "select b, n, a, j",
        "HTTP POST",
    )
    given = f'{{"b":{quote}{big}{quote},"n":{quote}{exact}{quote},"a":[{quote}{big}{quote}],"j":[{exact}]}}'
    wanted = f'[{{"w":{quote}{big}{quote},"x":{quote}{exact}{quote},"y":[{quote}{big}{quote}],"z":[{exact}]}}]'
    assert serve().post("/api/echo", given).text == wanted.replace(f'"{big}"', big).replace(f'"{exact}"', exact)
    assert not quote or serve({"json.big_numbers_as_strings": "on"}).post("/api/echo", given).text == wanted


def test_a_warning_a_detail_and_a_hint_reach_the_caller(db, serve):
    body = "begin raise warning 'low stock'; raise 'No.' using detail = 'None left.', hint = 'Wait.'; end"
    db.define("sell()", "void", body, traits="language plpgsql")
    server = serve()
    for text in server.post("/api/sell").text, server.tool_error("sell"):
        assert all(part in text for part in ("low stock", "P0001", "None left.", "Wait."))


def test_two_million_rows_wait_for_a_slow_reader_in_bounded_memory(db, serve):
    db.define("many()", "setof text", "select repeat('x', 30) from generate_series(1, 2000000)")
    server = serve({"server.client_timeout": "1s"})
    with Events(server, "GET", "/api/many") as stalled:
        assert stalled.response.status == 200
        server.wait_for_log("a caller gave up")
        with pytest.raises(ConnectionResetError):
            stalled.response.read()
    assert_peak_below(server, 64)


def test_a_new_routine_has_the_same_shape_before_and_after_a_restart(db, serve):
    server = serve()
    db.define("doc()", "jsonb", """select '{"a": [1]}'::jsonb""")
    first = eventually(lambda: (reply := server.get("/api/doc")).status == 200 and reply.text, "the routine")
    with serving(db) as restarted:
        assert restarted.get("/api/doc").text == first == '{"a": [1]}'


def test_a_typo_is_named_beside_the_valid_argument(db, serve):
    db.define("lookup(id int)", "int", "select id")
    assert re.search(r'"idd" is unknown.*: id\.', serve().tool_error("lookup", {"idd": 1}), re.S)


def test_awkward_elements_and_a_composite_of_one_field_are_valid_json(db, serve):
    db.run("create type one as (v int)")
    db.define("texts()", "text[]", r"""select array['a"b', 'c\d', E'e\nf', null, 'NULL']""")
    db.define("single()", "one", "select row(7)::one")
    server = serve()
    assert (server.get("/api/texts").json, server.get("/api/single").text) == (
        ['a"b', "c\\d", "e\nf", None, "NULL"],
        '{"v":7}',
    )


def test_strings_stand_for_numbers_and_arrays_but_text_is_never_parsed(db, serve):
    db.define("f(id int, tags int[], note text)", "json", "select json_build_array(id, tags, note)")
    server = serve()
    assert server.value("f", {"id": "7", "tags": "[1,2]", "note": "[1, 2]"}) == [7, [1, 2], "[1, 2]"]
    assert '"id"' in server.tool_error("f", {"id": "7x", "tags": [], "note": ""})


def test_long_names_stay_apart_and_draw_a_warning(db, check):
    for last in "ab":
        db.define("n" * 62 + last + "()", "int", "select 1", "@mcp A tool.")
    report = check()
    assert len({each["name"] for each in report["served"]}) == 2
    assert ["@mcp_name" in warning["fix"] for warning in report["warnings"]] == [True, True]


def test_input_schemas_are_what_every_client_accepts(db, serve):
    db.run("create type address as (street text, zip int)")
    db.define("ping()", "int", "select 1")
    db.define("f(a jsonb[], b int[], doc jsonb, tags text[] default null)", "int", "select 1")
    db.define("ship(src address[], dst address[], id bigint)", "int", "select 1")
    schemas = {name: tool["inputSchema"] for name, tool in serve().tools().items()}
    assert schemas["ping"] == {"type": "object", "properties": {}}
    assert schemas["f"]["required"] == ["a", "b", "doc"]
    for each in schemas["f"]["properties"].values():
        assert isinstance(each["type"], str) and (each["type"] != "array" or isinstance(each["items"], dict))
    assert list(schemas["ship"]["properties"]["dst"]["items"]["properties"]) == ["street", "zip"]
    assert not re.search(r"\$ref|\$defs|int64|true", json.dumps(schemas))
