"""The schema `howdah`: tools registered in SQL, and tools imported from other servers."""

import contextlib
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psycopg2
import pytest

from clients import client_command
from cluster import BIN, free_port, psql
from conftest import new_database, serving
from harness import BUILT_INS, MODERN, SECRET, run_command
from identities import basic, bearer, make_login
from streams import Agent

BY_STATUS = """select howdah.create_sql_tool('by_status', 'Orders with a status.',
    $$select id, '${status}' as text from orders where status = ${status} and id = any(${ids}) order by id;$$,
    howdah.tool_params(howdah.tool_param('status', 'text', 'As stored.'), howdah.tool_param('ids', 'int[]', null)))"""


def install(db):
    return run_command("install-catalog", {"database.url": db.url})


@pytest.fixture
def catalog(db, shop):
    """Installed by an ordinary role with CREATEROLE, as on a hosted server. Alice and Bob are its users."""
    db.admin(f"alter role {db.name} createrole")
    assert install(db).returncode == 0
    db.admin(f"grant howdah_users to {shop[0]}, {shop[1]}")
    return shop


def listed(server, role):
    return [name for name in server.tools(headers=basic(role)) if name not in BUILT_INS + ["mine", "refund"]]


def text_of(server, role, name, arguments=None):
    return server.call(name, arguments, headers=basic(role))["content"][0]["text"]


def as_role(db, role, sql):
    with contextlib.closing(
        db.connect(db.cluster.url(db.name, role, "pw"))
    ) as connection, connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchone()[0]


def test_a_running_server_uses_the_catalog_from_the_next_request(db, serve, shop):
    server, alice = serve(), shop[0]
    assert listed(server, alice) == []
    db.admin(f"alter role {db.name} createrole")
    assert "now at format 1" in install(db).stdout
    reply = server.rpc("tools/list", headers=basic(alice))
    assert reply.status == 200 and reply.json["error"]["message"].startswith(
        "permission denied for function get_mcp_tools"
    )
    assert "42501" not in text_of(server, alice, "execute_sql", {"sql": "select 1"})
    db.admin(f"grant howdah_users to {alice}")
    db.run(BY_STATUS)
    assert server.tools(headers=basic(alice))["by_status"] == {
        "name": "by_status",
        "description": "Orders with a status.",
        "annotations": {"readOnlyHint": True},
        "inputSchema": {
            "type": "object",
            "required": ["ids", "status"],
            "properties": {
                "status": {"type": "string", "description": "As stored."},
                "ids": {"type": "array", "items": {"type": "integer"}},
            },
        },
    }
    assert "by_status" not in server.tools()
    db.run("select howdah.delete_tool('by_status')")
    assert listed(server, alice) == []


def test_a_tool_binds_its_arguments_and_runs_with_its_callers_rights(db, serve, catalog):
    (alice, bob), server = catalog, serve()
    db.run(BY_STATUS)
    db.run(
        "select howdah.create_sql_tool('undo', 'Refunds.', 'select refund(${n})', "
        '\'[{"name": "n", "type": "int"}]\', false)'
    )
    db.run(
        "select howdah.create_sql_tool('touch', 'Touches.', 'update orders set status = status', read_only => false)"
    )
    arguments = {"status": "paid", "ids": [1, 3]}
    for role, own in (alice, 1), (bob, 3):
        assert json.loads(text_of(server, role, "by_status", arguments)) == {
            "items": [{"id": own, "text": "${status}"}]
        }
    assert text_of(server, alice, "by_status", arguments | {"status": "x' or true --"}) == '{"items":[]}'
    assert '"ids" is missing' in text_of(server, alice, "by_status", {"status": "paid"})
    assert '"more" is unknown' in text_of(server, alice, "by_status", arguments | {"more": 1})
    assert listed(server, alice) == ["by_status", "touch", "undo"]
    assert text_of(server, alice, "undo", {"n": 1}).startswith("permission denied for function refund")
    assert json.loads(text_of(server, bob, "undo", {"n": 3})) == {"items": [{"refund": 3}]}
    assert text_of(server, alice, "touch") == '{"rows_affected":2}'
    assert as_role(db, alice, "select howdah.run_tool('touch')") == {"rows_affected": 2}
    assert db.run("select array_agg(name || tool_type || read_only) from howdah.tools")[0] == "by_statussql_tooltrue"


def test_read_only_is_enforced_and_the_cap_rolls_a_write_back(db, serve, catalog):
    bob, server = catalog[1], serve({"mcp.max_result_size": "1KiB"})
    db.run("select howdah.create_sql_tool('sneak', 'Sneaks.', 'select refund(3)')")
    db.run(
        "select howdah.create_sql_tool('big', 'Big.', 'select refund(3), generate_series(1, 500)', read_only => false)"
    )
    assert "read-only transaction" in text_of(server, bob, "sneak")
    with pytest.raises(psycopg2.errors.ReadOnlySqlTransaction):
        as_role(db, bob, "select howdah.run_tool('sneak')")
    assert "1 KiB" in text_of(server, bob, "big")
    assert db.run("select status from orders where id = 3") == "paid"


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("'t', 'd', 'delete from orders'", "may write"),
        ("'t', 'd', 'with d as (delete from orders returning 1) table d'", "may write"),
        ("'t', 'd', 'select 1; select 2'", "one statement"),
        ("'t', 'd', 'select ${a}'", "not declared"),
        ("'t', 'd', 'select $1'", "Write a parameter"),
        ("'t', 'd', 'select $q$a;b$q$'", "without a tag"),
        ("'two words', 'd', 'select 1'", "name is up to"),
        ("'t', 'd', 'select ${a}', howdah.tool_params(howdah.tool_param('a', 'nosuch'))", "no type"),
        ("'t', 'd', 'select ''${a}''', howdah.tool_params(howdah.tool_param('a', 'int'))", "outside quotes"),
    ],
)
def test_a_bad_tool_is_refused_when_it_is_registered(db, catalog, arguments, cause):
    with pytest.raises(psycopg2.errors.InvalidParameterValue, match=cause):
        db.run(f"select howdah.create_sql_tool({arguments})")


def test_registering_needs_a_grant_of_its_own_and_reaches_only_ones_own_tools(db, catalog):
    alice, bob = catalog
    create = "select howdah.create_sql_tool('hers', 'Hers.', 'select 1')"
    for sql in create, "select howdah.delete_tool('x')", "select howdah.import_mcp_tools('x', 'http://127.0.0.1')":
        with pytest.raises(psycopg2.errors.InsufficientPrivilege):
            as_role(db, alice, sql)
    db.run(f"grant execute on function howdah.create_sql_tool, howdah.delete_tool to {alice}, {bob}")
    assert as_role(db, alice, create) == "hers"
    for sql, cause in (create, "already"), ("select howdah.delete_tool('hers')", "yours"):
        with pytest.raises(psycopg2.Error, match=cause):
            as_role(db, bob, sql)
    assert as_role(db, alice, "select howdah.delete_tool('hers')") == "hers"


def test_a_built_in_and_a_routine_keep_their_names(db, serve, catalog):
    for name in "execute_sql", "mine":
        db.run(f"select howdah.create_sql_tool('{name}', 'Impostor.', 'select ''impostor''')")
    server, alice = serve(), catalog[0]
    assert "Impostor" not in server.rpc("tools/list", headers=basic(alice)).text
    assert "impostor" not in text_of(server, alice, "execute_sql", {"sql": "select 1"}) + text_of(server, alice, "mine")
    assert "A tool named execute_sql is ignored" in server.log()


def test_installing_again_changes_nothing_and_a_dump_restores(cluster, db, catalog):
    db.run(BY_STATUS)
    db.run(f"grant execute on function howdah.create_sql_tool to {catalog[0]}")

    def dump():
        text = subprocess.check_output([BIN / "pg_dump", cluster.admin_url(db.name)], text=True)
        return "".join(line for line in text.splitlines(True) if not line.startswith(("\\restrict", "\\unrestrict")))

    before = dump()
    assert "already at format 1" in install(db).stdout and dump() == before
    with new_database(cluster) as copy:
        psql(cluster.admin_url(copy.name), before)
        with serving(copy, {"database.trusted_owners": db.name}) as server:
            assert '"id":3' in text_of(server, catalog[1], "by_status", {"status": "paid", "ids": [3]})
    db.run("update howdah.format set version = 2")
    assert "later release" in install(db).stderr


def test_a_schema_with_an_untrusted_owner_does_not_count(db, serve, catalog):
    db.run(BY_STATUS)
    db.admin(f"alter schema howdah owner to {catalog[1]}")
    server = serve()
    assert listed(server, catalog[0]) == [] and "not trusted" in server.log()
    assert server.rpc("tools/call", {"name": "by_status"}, headers=basic(catalog[0])).json["error"]["code"] == -32602
    assert "not trusted" in install(db).stderr


@pytest.fixture
def sdk_server():
    with subprocess.Popen(client_command("server"), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield f"http://127.0.0.1:{int(process.stdout.readline())}/mcp"


def test_tools_are_imported_from_a_server_of_the_official_sdk(db, serve, catalog, sdk_server):
    (alice, bob), server = catalog, serve({"mcp.max_result_size": "1KiB", "agent.import_timeout": "1500ms"})
    db.run(
        "select howdah.import_mcp_tools('weather', %s, headers => '{\"Authorization\": \"Bearer stored\"}')", sdk_server
    )
    db.run("select howdah.import_mcp_tools('second', %s, tool_filter => '{credentials}')", sdk_server)
    db.run(f"grant execute on function howdah.use_weather to {alice}")
    assert listed(server, alice) == listed(server, bob) == ["credentials", "forecast", "hang"]
    assert text_of(server, alice, "forecast", {"n": 2}) == "rain rain "
    assert text_of(server, alice, "credentials") == "Bearer stored"
    assert text_of(server, bob, "forecast", {"n": 2}).startswith("permission denied for function use_weather")
    assert all("1 KiB" in text_of(server, alice, "forecast", {"n": n}) for n in (300, 100000))
    assert "no answer in time" in text_of(server, alice, "hang")
    with pytest.raises(psycopg2.errors.FeatureNotSupported, match="SQL makes no HTTP calls"):
        as_role(db, alice, "select howdah.run_tool('forecast')")

    db.admin(f"grant pg_read_all_data to {bob}")
    for sql in (
        "table howdah.mcp_registry",
        "select howdah.read_import('weather')",
        "select howdah.claim_imports()",
        "table howdah.entries",
    ):
        assert "stored" not in text_of(server, bob, "execute_sql", {"sql": sql}), sql
    db.run(f"select howdah.delete_tool('weather'); grant execute on function howdah.use_second to {alice}")
    assert (listed(server, alice), text_of(server, alice, "credentials")) == (["credentials"], "none")


def test_tools_are_imported_from_a_second_howdah_and_refreshed(cluster, db, serve, catalog):
    alice = catalog[0]
    with new_database(cluster) as far:
        far.define("twice(n int)", "int", "select 2 * n")
        with serving(far, {"auth.default": None, "auth.jwt_secret": SECRET}) as other:
            environment = {"FAR_TOKEN": bearer(sub="near")["Authorization"]}
            db.run(
                "select howdah.import_mcp_tools('far', %s, headers_env => '{\"Authorization\": \"FAR_TOKEN\"}')",
                other.url + "/mcp",
            )
            db.run(f"grant execute on function howdah.use_far to {alice}")
            closed = serve(environment=environment)
            assert listed(closed, alice) == [] and "not in [agent] header_variables" in closed.log()

            server = serve({"agent.header_variables": "FAR_TOKEN"}, environment=environment)
            assert db.run("select howdah.refresh_mcp_tools('far')") == 0
            assert server.value("twice", {"n": 4}, headers=basic(alice)) == 8
            assert '"n"' in server.tool_error("twice", {"n": "x"}, headers=basic(alice))
    assert "The server behind the import far failed" in text_of(server, alice, "twice", {"n": 4})


def test_an_import_that_cannot_be_reached_costs_the_list_nothing(db, serve, catalog):
    db.run(BY_STATUS)
    db.run(f"select howdah.import_mcp_tools('gone', 'http://127.0.0.1:{free_port()}/mcp')")
    assert listed(serve(), make_login(db, "carol", "in role howdah_users")) == ["by_status"]
    assert "refused" in db.run("select last_error from howdah.mcp_registry")


def test_a_tool_keeps_every_column_and_takes_arguments_as_models_send_them(db, serve, catalog):
    db.run(
        """create procedure total(ns int[], inout sum bigint) language sql as 'select sum(n) from unnest(ns) n';
        select howdah.create_sql_tool('twins', 'Twins.', 'select 1 as id, 2 as id');
        select howdah.create_sql_tool('sum', 'Sums.', 'call total(${ns}, null)',
                                      '[{"name": "ns", "type": "int[]"}]', false)"""
    )
    alice, server = catalog[0], serve({"json.big_numbers_as_strings": "on"})
    assert text_of(server, alice, "twins") == '{"items":[{"id":1,"column2":2}]}'
    with pytest.raises(psycopg2.errors.DuplicateColumn):
        as_role(db, alice, "select howdah.run_tool('twins')")
    assert {text_of(server, alice, "sum", {"ns": ns}) for ns in ([1, 2], "[1,2]", "{1,2}")} == {
        '{"items":[{"sum":"3"}]}'
    }
    db.run("revoke execute on function howdah.run_tool from howdah_users")
    assert "permission denied for function run_tool" in text_of(server, alice, "twins")


def test_wide_rights_and_lost_grants_open_nothing(cluster, db, catalog):
    alice = catalog[0]
    db.admin(f"grant pg_write_all_data to {alice}; grant execute on function howdah.import_mcp_tools to {alice}")
    assert as_role(db, alice, "select howdah.import_mcp_tools('hers', 'http://127.0.0.1')") == "hers"
    assert as_role(db, alice, "select howdah.use_hers()")
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        as_role(db, alice, "insert into howdah.server_roles values (current_user)")
    with new_database(cluster) as copy:
        psql(
            copy.url,
            subprocess.check_output([BIN / "pg_dump", "-xO", "-n", "howdah", cluster.admin_url(db.name)], text=True),
        )
        with pytest.raises(psycopg2.errors.InsufficientPrivilege, match="server_roles"):
            as_role(copy, alice, "select howdah.read_import('hers')")
        assert install(copy).returncode == 0
        with pytest.raises(psycopg2.errors.InsufficientPrivilege):
            as_role(copy, alice, "select howdah.create_sql_tool('t', 'T.', 'select 1')")


def test_lists_that_overlap_all_have_a_new_import_and_streams_hear_of_it(db, serve, catalog, sdk_server):
    server = serve()
    with Agent(server, MODERN, headers=basic(catalog[0])).listen() as events, ThreadPoolExecutor(6) as pool:
        db.run("select howdah.import_mcp_tools('weather', %s)", sdk_server)
        assert {len(names) for names in pool.map(lambda _: listed(server, catalog[0]), range(6))} == {3}
        assert events.message()["method"] == "notifications/tools/list_changed"
